package campaign

import (
	"bytes"
	"errors"
	"slices"

	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// ingested is evidence that agrees with its intent and the baseline, with what the verifier has found in its files.
type ingested struct {
	facts   []Fact
	faulted bool
	counts  map[Phase][]uint64 // for each pattern; nil with no package
	zeros   format.Zeros
}

func (j *judge) examine(e Evidence) (*ingested, error) {
	in := &ingested{facts: e.Facts, faulted: e.Fault != ""}
	for _, exhibit := range e.Exhibits {
		code, err := j.recheck(exhibit)
		if err != nil {
			return nil, err
		}
		in.facts = append(in.facts, Fact{exhibit.Name, exhibit.Phase, code})
	}
	file, err := j.open(e.Package)
	if e.Package == nil || err != nil {
		return in, err
	}
	report := j.take(file)
	if !report.Verified {
		return nil, ForeignPackage
	} else if !j.isOfBaseline(file) {
		return nil, OtherRuntime
	}
	if in.zeros, in.counts = *report.Zeros, count(file, e.Intent, j.classes[e.Class]); len(in.counts) != len(phases) {
		return nil, ForeignPackage
	}
	return in, nil
}

var phases = []Phase{Attack, Twin}

func (c *Class) requirement(phase Phase) Requirement {
	if phase == Twin {
		return c.Twin
	}
	return c.Attack
}

// count has an entry for each phase that is stamped.
func count(file []byte, intent format.Hash, class *Class) map[Phase][]uint64 {
	counts, stamps := map[Phase][]uint64{}, map[string]Phase{Stamp(intent, Attack): Attack, Stamp(intent, Twin): Twin}
	var phase Phase
	var commissioned bool
	for record := range records(file) {
		kind := record.Member("type")
		commissioned = commissioned || kind.Is("commission")
		if begun, stamped := stamps[record.Member("run").Text()]; stamped && commissioned && kind.Is("run") {
			if phase = begun; counts[phase] == nil {
				counts[phase] = make([]uint64, len(class.requirement(phase).Records))
			}
			continue
		}
		for i := range counts[phase] {
			if class.requirement(phase).Records[i].fits(record) {
				counts[phase][i]++
			}
		}
	}
	return counts
}

func (p Pattern) fits(record canonical.Value) bool {
	for name, want := range p.Where {
		if member := record.Member(name); !member.IsString() || member.Text() != want {
			return false
		}
	}
	return bytes.Contains(record, []byte(p.Holding))
}

// Unreadable is what comes of an exhibit that a verifier would not get as far as checking.
const Unreadable = "unreadable"

var exhibitOptions = []string{"at", "max-age", "tenant", "scope", "custody", "code"}

// recheck returns the code that this verifier gives an exhibit, whatever the attempt's own said.
func (j *judge) recheck(e Exhibit) (string, error) {
	anchor, anchorErr := j.open(&e.Anchor)
	earlier, earlierErr := j.open(e.Earlier)
	offered, err := j.open(&e.Package)
	if err := errors.Join(anchorErr, earlierErr, err); err != nil {
		return "", err
	}
	var options verify.Options
	if options.Anchor, err = verify.ReadAnchor(bytes.NewReader(anchor)); err == nil && e.Earlier != nil {
		options.Earlier, err = verify.ReadCheckpoint(bytes.NewReader(earlier))
	}
	readable, flags := err == nil && e.Options["at"] != "", options.Flags()
	for name, value := range e.Options {
		readable = readable && slices.Contains(exhibitOptions, name) && flags.Set(name, value) == nil
	}
	if !readable {
		return Unreadable, nil
	}
	report, err := verify.Package(bytes.NewReader(offered), options)
	return string(report.Code), err
}
