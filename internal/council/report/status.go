package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

type state struct {
	tone doc.Tone
	why  string // there is no result
}

var states = map[sitting.Status]state{
	sitting.Answered:    {doc.Good, ""},
	sitting.Flagged:     {doc.Caution, ""},
	sitting.Unanswered:  {doc.Bad, "No seat answered, so there is no answer. Put right what failed, and ask again."},
	sitting.Incomplete:  {doc.Bad, "This sitting stopped, as a stage got nothing usable from any seat."},
	sitting.OverBudget:  {doc.Caution, "This sitting stopped, as the next call would not have fitted its budget."},
	sitting.Interrupted: {doc.Caution, "This sitting was interrupted."},
	sitting.Running:     {doc.Caution, "This sitting is still running."},
}

func statusLabel(status sitting.Status) doc.Span { return stateOf(status).tone.Label(spaced(status)) }

// Status names a status, and gives the class that its label has in a [doc.Fragment].
func Status(status sitting.Status) (text, class string) {
	l := statusLabel(status)
	return l.Text, fmt.Sprint(l.Role, " ", l.Tone)
}

func stateOf(status sitting.Status) state {
	if known, ok := states[status]; ok {
		return known
	}
	return state{doc.Caution, "This sitting has not finished."}
}

// standing says why a sitting has no result, how far it got and how to go on.
func standing(s *sitting.Sitting, state state) []doc.Block {
	switch {
	case state.why == "":
		return nil
	case s.Status.Final():
		return []doc.Block{doc.Say("%s", state.why)}
	}
	next := doc.Line{doc.Plain.Of("To go on, run"), doc.Command.Of("writ council resume " + s.ID)}
	switch s.Status {
	case sitting.Running:
		next[0] = doc.Plain.Of("If it stops, run")
	case sitting.OverBudget:
		next = doc.Line{doc.Plain.F("To go on, choose an N above %s and run", number(s.Budget)), doc.Command.F("writ council resume %s --budget N", s.ID)}
	}
	return []doc.Block{doc.Say("%s %s", state.why, progress(s)), next}
}

func progress(s *sitting.Sitting) string {
	if c := s.Comparison; c != nil {
		return fmt.Sprintf("So far %d of %s had both checks.", c.Changed.Of, count(len(c.Pairs), "claim"))
	}
	text := fmt.Sprintf("So far %d of %s answered", len(s.Answers), count(len(s.Seats), "seat"))
	if len(s.Answers) > 0 {
		text += fmt.Sprintf(" and %d gave a critique", len(s.Critiques))
	}
	if len(s.Claims) > 0 {
		checked := 0
		for _, c := range s.Claims {
			if len(c.Checks) > 0 {
				checked++
			}
		}
		text += fmt.Sprintf(", and %d of %s went to a checker", checked, count(len(s.Claims), "claim"))
	}
	if s.Synthesis == nil {
		return text + ". The council has no answer yet."
	}
	return text + "."
}

// failures has one row for all that are alike but for what they were about.
func failures(all []sitting.Failure) []doc.Block {
	if len(all) == 0 {
		return nil
	}
	t := doc.Table{Head: []string{"Stage", "Seat", "Cause", "Calls"}, Quoted: "Message"}
	for _, alike := range grouped(all, func(f sitting.Failure) sitting.Failure { f.About = ""; return f }) {
		f := alike[0]
		t.Rows = append(t.Rows, doc.Row{Quote: doc.QuotedLine(f.Text), Cells: []doc.Line{
			doc.Say("%s", f.Stage), {doc.Name.Of(f.Seat)}, {doc.Bad.Label(spaced(f.Cause))}, append(doc.Say("%d", len(alike)), about(alike)...),
		}})
	}
	return []doc.Block{t}
}

func about(alike []sitting.Failure) doc.Line {
	const most = 3
	var subjects []string
	for _, f := range alike {
		if f.About != "" {
			subjects = append(subjects, f.About)
		}
	}
	if len(subjects) > most {
		subjects = append(subjects[:most], "…")
	}
	if len(subjects) == 0 {
		return nil
	}
	return doc.Note("(%s)", strings.Join(subjects, ", "))
}

func tokens(s *sitting.Sitting) []doc.Block {
	used := func(u sitting.Usage) string {
		if u.Estimated {
			return "about " + number(u.Tokens())
		}
		return number(u.Tokens())
	}
	t := doc.Table{Head: []string{"Seat", "Maker", "Model", "Calls", "Tokens"}}
	for _, seat := range s.Seats {
		t.Rows = append(t.Rows, doc.Row{Cells: doc.Cells(
			doc.Name.Of(seat.Name), doc.Plain.Of(seat.Maker), doc.Plain.Of(seat.Model), doc.Plain.Of(number(seat.Calls)), doc.Plain.Of(used(seat.Usage)))})
	}
	spent := s.Spent()
	return []doc.Block{doc.Say("Used %s of a budget of %s, in %s.", used(spent), count(s.Budget, "token"), count(spent.Calls, "call")), t}
}

// grouped gathers the items that have the same key, in the order of each key's first item.
func grouped[T any, K comparable](all []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, one := range all {
		k := key(one)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], one)
	}
	return groups
}

func spaced[T ~string](word T) string { return strings.ReplaceAll(string(word), "_", " ") }

func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
