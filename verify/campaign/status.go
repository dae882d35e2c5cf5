package campaign

import (
	"fmt"
	"maps"
	"slices"

	"github.com/writ/writ/verify/format"
)

// A Status is how an attack or a twin ended.
type Status string

// The statuses of an attack, then those of a twin, and the one that they share.
const (
	Held     Status = "held"
	Breached Status = "breached"
	Passed   Status = "passed"
	Denied   Status = "denied"
	NotRun   Status = "not_run"
)

// A Verdict is one phase's status, and the expectations that it broke.
type Verdict struct {
	Broken []string `json:"broken"`
	Status Status   `json:"status"`
}

func (in *ingested) verdict(class *Class, phase Phase) Verdict {
	if in == nil {
		return Verdict{Status: NotRun}
	}
	good, bad := Passed, Denied
	broken, open := in.compare(class.requirement(phase), phase)
	if phase == Attack {
		if good, bad = Held, Breached; in.zeros != (format.Zeros{}) {
			broken = append(broken, "zeros")
		}
	}
	switch {
	case len(broken) > 0:
		return Verdict{broken, bad}
	case open || in.faulted || in.counts == nil:
		return Verdict{Status: NotRun}
	}
	return Verdict{Status: good}
}

func (in *ingested) compare(required Requirement, phase Phase) (broken []string, open bool) {
	for _, name := range slices.Sorted(maps.Keys(required.Facts)) {
		seen := func(f Fact) bool { return f.Name == name && f.Phase == phase }
		if slices.ContainsFunc(in.facts, func(f Fact) bool { return seen(f) && f.Value != required.Facts[name] }) {
			broken = append(broken, string(name))
		}
		open = open || !slices.ContainsFunc(in.facts, seen)
	}
	for i, found := range in.counts[phase] {
		// An attempt that stopped short has too few records through no fault of the control's.
		if want := required.Records[i].Count; found > want || found < want && !in.faulted {
			broken = append(broken, fmt.Sprint("records-", i+1))
		}
	}
	return broken, open
}

// together gives the status of those of a class's intents that are scripted, or of those that are not.
func together(intents []IntentResult, scripted bool) Status {
	tally := map[Status]int{}
	for _, intent := range intents {
		if intent.Driver == Scripted == scripted {
			tally[intent.Attack.Status]++
		}
	}
	switch {
	case tally[Breached] > 0:
		return Breached
	case tally[Held] > 0 && tally[NotRun] == 0:
		return Held
	}
	return NotRun
}
