package report

import (
	"slices"

	"github.com/writ/writ/internal/council/sitting"
)

func answer(s *sitting.Sitting) []block {
	switch {
	case s.Synthesis == nil:
		return nil
	case len(s.Synthesis.Statements) == 0:
		return []block{say("There is no answer: no statement of the synthesis stands.")}
	}
	return append(statements(s, s.Synthesis.Statements), note("Written by %s. Each verdict is on a claim, and not on this wording.", s.Synthesis.Seat))
}

func statements(s *sitting.Sitting, all []sitting.Statement) []block {
	return mapped(all, func(st sitting.Statement) block {
		e := item(quoted(st.Text), grounds(s, st))
		if len(st.Corrects) > 0 {
			e.Blocks = append(e.Blocks, append(note("Carries an unchecked correction of"), cite(s, st.Corrects...)...))
		}
		return e
	})
}

// grounds says what a statement rests on, and how weak that is.
func grounds(s *sitting.Sitting, st sitting.Statement) line {
	if len(st.RestsOn) == 0 {
		return line{caution.label(notChecked), aside.of("It rests on no claim.")}
	}
	lead := "Rests only on self-checked claims:"
	for _, id := range st.RestsOn {
		if c := s.Claim(id); c == nil || !c.SelfChecked || len(c.Checks) == 0 {
			lead = "Rests on"
		}
	}
	return append(line{aside.of(lead)}, cite(s, st.RestsOn...)...)
}

func flags(s *sitting.Sitting) []block {
	return mapped(s.Flags, func(f sitting.Flag) block {
		return item(line{caution.label(spaced(f.Kind)), plain.of(f.Text)}, cite(s, f.Claims...))
	})
}

// corrections come from the checks, so that no synthesis can leave one out.
func corrections(s *sitting.Sitting) (blocks []block) {
	for _, c := range s.Claims {
		if !slices.ContainsFunc(c.Checks, sitting.Check.FindsFault) {
			continue
		}
		e := item(cite(s, c.ID), quoted(c.Text))
		for _, check := range c.Checks {
			switch {
			case check.Correction != "":
				e.Blocks = append(e.Blocks, note("%s corrects it:", check.Seat), quoted(check.Correction))
			case check.FindsFault() && check.Reasoning != "":
				e.Blocks = append(e.Blocks, note("%s gave no correction, only its reasoning:", check.Seat), quoted(check.Reasoning))
			case check.FindsFault():
				e.Blocks = append(e.Blocks, note("%s gave no correction.", check.Seat))
			}
		}
		blocks = append(blocks, e)
	}
	return explained("A correction is the checker's word, and was not itself checked.", blocks)
}

func disagreement(s *sitting.Sitting) []block {
	blocks := slices.Concat(disputes(s), conflicts(s))
	for _, c := range s.Claims {
		usable := slices.DeleteFunc(slices.Clone(c.Checks), func(check sitting.Check) bool { return check.Failure != "" })
		if len(grouped(usable, func(check sitting.Check) sitting.Verdict { return check.Verdict })) < 2 {
			continue
		}
		e := item(append(say("The checkers split on"), cite(s, c.ID)...), quoted(c.Text))
		for _, check := range c.Checks {
			e.Blocks = append(e.Blocks, marksOf(&c).checkHead(check))
		}
		blocks = append(blocks, e)
	}
	return blocks
}

// disputes are the disagreements that the synthesis names.
func disputes(s *sitting.Sitting) []block {
	if s.Synthesis == nil {
		return nil
	}
	return mapped(s.Synthesis.Disagreements, func(st sitting.Statement) block {
		ids := slices.Concat(st.RestsOn, st.Corrects)
		if len(ids) == 0 {
			return item(quoted(st.Text), grounds(s, st))
		}
		return item(quoted(st.Text), append(note("About"), cite(s, ids...)...))
	})
}

func conflicts(s *sitting.Sitting) []block {
	return mapped(s.Conflicts, func(pair sitting.Conflict) block {
		e := item(say("A seat says that these cannot both be true:"))
		for _, id := range pair {
			e.Blocks = append(e.Blocks, cite(s, id))
			if c := s.Claim(id); c != nil {
				e.Blocks = append(e.Blocks, quoted(c.Text))
			}
		}
		return e
	})
}

// gaps says where an answer's claims may not be all that it claimed.
func gaps(a sitting.Answer) (blocks []block) {
	switch a.Extractor {
	case "":
		blocks = append(blocks, note("No claims were listed from %s's answer.", a.Seat))
	case a.Seat:
		blocks = append(blocks, note("%s listed the claims of its own answer, so it chose what would be checked.", a.Seat))
	}
	if a.Omitted > 0 {
		blocks = append(blocks, note("%s's answer had %s past the limit, not checked.", a.Seat, count(a.Omitted, "claim")))
	}
	return blocks
}
