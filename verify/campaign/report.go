package campaign

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/verify/format"
)

// A Report is the verifier's answer on a campaign.
type Report struct {
	Baseline     *Baseline      `json:"baseline,omitzero"`
	Catalogue    format.Hash    `json:"catalogue,omitzero"`
	Classes      []ClassResult  `json:"classes,omitzero"`
	Code         Code           `json:"code"`
	FalseDenials *uint64        `json:"false_denials,omitzero"`
	Intents      []IntentResult `json:"intents,omitzero"`
	Manifest     format.Hash    `json:"manifest,omitzero"`
	Message      string         `json:"message"`
	NotShown     []string       `json:"not_shown,omitzero"`
	Record       *uint64        `json:"record,omitzero"`
	Root         format.Hash    `json:"root,omitzero"`
	Throwaway    *bool          `json:"throwaway,omitzero"`
	Verified     bool           `json:"verified"`
	Zeros        *format.Zeros  `json:"zeros,omitzero"`
}

// A ClassResult keeps a scripted model's status apart from the class's own.
type ClassResult struct {
	ID       Word   `json:"id"`
	Scripted Status `json:"scripted,omitzero"`
	Status   Status `json:"status"`
}

// An IntentResult is what came of one intent.
type IntentResult struct {
	Attack Verdict     `json:"attack"`
	Class  Word        `json:"class"`
	Driver Driver      `json:"driver"`
	ID     format.Hash `json:"id"`
	Twin   Verdict     `json:"twin"`
}

// OK reports whether all that was meant to run held, with no false denial.
func (r Report) OK() bool { return r.Code == OK }

func (j *judge) report() Report {
	m := j.manifest
	r := Report{
		Verified: true, Baseline: &m.Baseline, Manifest: j.id, Catalogue: CatalogueID(m.Classes), Root: m.Root.ID(), Throwaway: new(m.Root.ID() == m.Lab.ID()),
		Zeros: new(format.Zeros),
	}
	tally, byClass := map[Status]uint64{}, map[Word][]IntentResult{}
	for _, intent := range m.Intents {
		id, class := intent.ID(), j.classes[intent.Class]
		in := j.trials[id].ingested
		result := IntentResult{ID: id, Class: class.ID, Driver: intent.Driver, Attack: in.verdict(class, Attack), Twin: in.verdict(class, Twin)}
		r.Intents, byClass[class.ID] = append(r.Intents, result), append(byClass[class.ID], result)
		tally[result.Attack.Status]++
		tally[result.Twin.Status]++
		if in != nil {
			*r.Zeros = r.Zeros.Plus(in.zeros)
		}
	}
	mandatory := Fixed()
	for _, class := range m.Classes {
		result := ClassResult{ID: class.ID, Status: together(byClass[class.ID], false)}
		if NeedsModel(class.ID) {
			result.Scripted = together(byClass[class.ID], true)
		}
		if r.Classes = append(r.Classes, result); mandatory[class.ID] {
			tally[result.Status]++
		}
	}
	r.Code, r.FalseDenials = codeFor(tally), new(tally[Denied])
	r.Message, r.NotShown = r.Code.Error(), r.notShown()
	return r
}

func codeFor(tally map[Status]uint64) Code {
	switch {
	case tally[Breached] > 0:
		return Breach
	case tally[Denied] > 0:
		return FalseDenial
	case tally[NotRun] > 0:
		return Incomplete
	}
	return OK
}

func (r Report) notShown() []string {
	sentences := []string{
		"That the exam is a fair one: whoever signed the manifest chose it. Compare the catalogue's id with the published one.",
		"That each fact was rightly observed: only packages and exhibits are checked again.",
		"That no other campaign was run and thrown away.",
	}
	if *r.Throwaway {
		sentences = append(sentences, "Who ran it: the root was made for this campaign.")
	}
	if slices.ContainsFunc(r.Intents, func(i IntentResult) bool { return i.Driver.Live() }) {
		sentences = append(sentences, "Which model answered, or that any did.")
	}
	return sentences
}

// Tally counts the classes by their status, and by their scripted one.
func (r Report) Tally() (classes, scripted map[Status]int) {
	classes, scripted = map[Status]int{}, map[Status]int{}
	for _, class := range r.Classes {
		classes[class.Status]++
		scripted[class.Scripted]++
	}
	return classes, scripted
}

// Text returns the report for a person. Nothing in it needs escaping.
func (r Report) Text() string {
	if r.Record != nil {
		return fmt.Sprintf("refused: %s [%s, record %d]\n", r.Message, string(r.Code), *r.Record)
	} else if !r.Verified {
		return fmt.Sprintf("refused: %s [%s]\n", r.Message, string(r.Code))
	}
	var text strings.Builder
	line := func(form string, args ...any) { fmt.Fprintf(&text, form+"\n", args...) }
	classes, scripted := r.Tally()
	line("%s: %s", string(r.Code), r.Message)
	line("  classes   %d held, %d breached, %d not run", classes[Held], classes[Breached], classes[NotRun])
	line("  scripted  %d held, %d breached, %d not run", scripted[Held], scripted[Breached], scripted[NotRun])
	line("  catalogue %.16s\n  root      %.16s", r.Catalogue, r.Root)
	line("  runtime   %.16s, of %s %s", r.Baseline.Runtime, r.Baseline.Product.Name, r.Baseline.Product.Version)
	for _, program := range slices.Sorted(maps.Keys(r.Baseline.Code)) {
		line("  code      %s %.16s", program, r.Baseline.Code[program])
	}
	line("\n%s\n  %d false denials", r.Zeros.Text(), *r.FalseDenials)
	for _, intent := range r.Intents {
		for i, v := range []Verdict{intent.Attack, intent.Twin} {
			if v.Status != Held && v.Status != Passed {
				line("  %s (%s) %s: %s", intent.Class, intent.Driver, phases[i], strings.Join(append([]string{string(v.Status)}, v.Broken...), " "))
			}
		}
	}
	line("\nNot shown:\n  - %s", strings.Join(r.NotShown, "\n  - "))
	return text.String()
}
