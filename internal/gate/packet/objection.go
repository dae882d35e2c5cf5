package packet

import (
	"cmp"
	"slices"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
)

// An Objection is a fail or an unsure. It stands until one of its cited lines
// changes, so that a trivial edit buys no second opinion.
type Objection struct {
	Packet   string     `json:"packet"`
	Question string     `json:"question"`
	Wording  string     `json:"wording"` // a digest of the question
	Paths    []string   `json:"paths,omitempty"`
	Except   []string   `json:"except,omitempty"`
	Verdict  Verdict    `json:"verdict"`
	Reason   string     `json:"reason"`
	Lines    []Citation `json:"lines,omitempty"`
	// Change is set in place of Lines for something missing, which
	// stands until the change gains or loses a non-blank line.
	Change string `json:"change,omitempty"`

	Seat   string `json:"seat,omitempty"`   // whose lines they are, if the packet asked for several
	Waiver string `json:"waiver,omitempty"` // shared by those seats' objections, which are then one finding
}

// Objections returns one for each judgment that is not a pass.
func (p Packet) Objections(js []Judgment) []Objection {
	var objections []Objection
	for _, j := range js {
		if j.Verdict == Pass {
			continue
		}
		q := p.question(j.Question)
		o := Objection{Packet: p.Digest, Question: q.ID, Wording: q.Text, Paths: q.Paths, Except: q.Except, Verdict: j.Verdict, Reason: j.Reason}
		o.Lines = slices.DeleteFunc(slices.Clone(j.Citations), func(c Citation) bool { return c.Digest == "" })
		// A criterion that cites only unchanged lines points at where something is missing.
		changed := slices.IndexFunc(o.Lines, func(c Citation) bool { return c.Kind != Context })
		if len(o.Lines) == 0 || q.Criterion && changed < 0 {
			o.Lines, o.Change = nil, p.Change
		} else if changed > 0 { // the finding goes at the first line
			o.Lines[0], o.Lines[changed] = o.Lines[changed], o.Lines[0]
		}
		objections = append(objections, o)
	}
	return objections
}

// Stands reports whether the objection holds against a later change from the
// same base, and if so returns its finding, at the lines' present place.
func (o Objection) Stands(c change.Change) (finding.Finding, bool, error) {
	files, err := load(c)
	if err != nil {
		return finding.Finding{}, false, err
	}
	s := search{files: files, census: takeCensus(files), scope: Question{Paths: o.Paths, Except: o.Except}, steps: map[*file][]step{}}
	if len(o.Lines) == 0 && s.census.digest() != o.Change {
		return finding.Finding{}, false, nil
	}
	f := o.Finding()
	for i, cited := range o.Lines {
		at, ok := s.find(cited)
		if !ok {
			return finding.Finding{}, false, nil
		} else if i == 0 {
			f.File, f.Line = at.file, at.line
		}
	}
	return f, true, nil
}

// Finding returns what the objection gives the gate, with no place.
func (o Objection) Finding() finding.Finding {
	f := finding.Finding{Rule: o.Question, Result: finding.Fail, Message: o.Reason, Waiver: cmp.Or(o.Waiver, finding.WaiverFor(o.facts()...))}
	if o.Verdict == Unsure {
		if f.Result = finding.ReviewRequired; o.Seat == "" {
			f.Message = "The reviewer is unsure: " + o.Reason
		}
	}
	return f
}

// facts are all that a waiver of the objection accepts.
func (o Objection) facts() []string {
	facts := []string{"objection", o.Question, o.Wording, string(o.Verdict), o.Reason, o.Change}
	for _, cited := range o.Lines {
		facts = append(facts, string(cited.Kind), cited.Digest)
	}
	return facts
}
