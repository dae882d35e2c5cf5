package report

import (
	"slices"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

func answer(s *sitting.Sitting) []doc.Block {
	switch {
	case s.Synthesis == nil:
		return nil
	case len(s.Synthesis.Statements) == 0:
		return []doc.Block{doc.Say("There is no answer: no statement of the synthesis stands.")}
	}
	return append(statements(s, s.Synthesis.Statements), doc.Note("Written by %s. Each verdict is on a claim, and not on this wording.", s.Synthesis.Seat))
}

func statements(s *sitting.Sitting, all []sitting.Statement) []doc.Block {
	return doc.Each(all, func(st sitting.Statement) doc.Block {
		e := doc.Item(doc.Quoted(st.Text), grounds(s, st))
		if len(st.Corrects) > 0 {
			e.Blocks = append(e.Blocks, append(doc.Note("Carries an unchecked correction of"), cite(s, st.Corrects...)...))
		}
		return e
	})
}

// grounds says what a statement rests on, and how weak that is.
func grounds(s *sitting.Sitting, st sitting.Statement) doc.Line {
	if len(st.RestsOn) == 0 {
		return doc.Line{doc.Caution.Label(notChecked), doc.Aside.Of("It rests on no claim.")}
	}
	lead := "Rests only on self-checked claims:"
	for _, id := range st.RestsOn {
		if c := s.Claim(id); c == nil || !c.SelfChecked || len(c.Checks) == 0 {
			lead = "Rests on"
		}
	}
	return append(doc.Line{doc.Aside.Of(lead)}, cite(s, st.RestsOn...)...)
}

func flags(s *sitting.Sitting) []doc.Block {
	return doc.Each(s.Flags, func(f sitting.Flag) doc.Block {
		return doc.Item(doc.Line{doc.Caution.Label(spaced(f.Kind)), doc.Plain.Of(f.Text)}, cite(s, f.Claims...))
	})
}

// corrections come from the checks, so that no synthesis can leave one out.
func corrections(s *sitting.Sitting) (blocks []doc.Block) {
	for _, c := range s.Claims {
		if !slices.ContainsFunc(c.Checks, sitting.Check.FindsFault) {
			continue
		}
		e := doc.Item(cite(s, c.ID), doc.Quoted(c.Text))
		for _, check := range c.Checks {
			switch {
			case check.Correction != "":
				e.Blocks = append(e.Blocks, doc.Note("%s corrects it:", check.Seat), doc.Quoted(check.Correction))
			case check.FindsFault() && check.Reasoning != "":
				e.Blocks = append(e.Blocks, doc.Note("%s gave no correction, only its reasoning:", check.Seat), doc.Quoted(check.Reasoning))
			case check.FindsFault():
				e.Blocks = append(e.Blocks, doc.Note("%s gave no correction.", check.Seat))
			}
		}
		blocks = append(blocks, e)
	}
	return doc.Explained("A correction is the checker's word, and was not itself checked.", blocks)
}

func disagreement(s *sitting.Sitting) []doc.Block {
	blocks := slices.Concat(disputes(s), conflicts(s))
	for _, c := range s.Claims {
		usable := slices.DeleteFunc(slices.Clone(c.Checks), func(check sitting.Check) bool { return check.Failure != "" })
		if len(grouped(usable, func(check sitting.Check) sitting.Verdict { return check.Verdict })) < 2 {
			continue
		}
		e := doc.Item(append(doc.Say("The checkers split on"), cite(s, c.ID)...), doc.Quoted(c.Text))
		for _, check := range c.Checks {
			e.Blocks = append(e.Blocks, marksOf(&c).checkHead(check))
		}
		blocks = append(blocks, e)
	}
	return blocks
}

// disputes are the disagreements that the synthesis names.
func disputes(s *sitting.Sitting) []doc.Block {
	if s.Synthesis == nil {
		return nil
	}
	return doc.Each(s.Synthesis.Disagreements, func(st sitting.Statement) doc.Block {
		ids := slices.Concat(st.RestsOn, st.Corrects)
		if len(ids) == 0 {
			return doc.Item(doc.Quoted(st.Text), grounds(s, st))
		}
		return doc.Item(doc.Quoted(st.Text), append(doc.Note("About"), cite(s, ids...)...))
	})
}

func conflicts(s *sitting.Sitting) []doc.Block {
	return doc.Each(s.Conflicts, func(pair sitting.Conflict) doc.Block {
		e := doc.Item(doc.Say("A seat says that these cannot both be true:"))
		for _, id := range pair {
			e.Blocks = append(e.Blocks, cite(s, id))
			if c := s.Claim(id); c != nil {
				e.Blocks = append(e.Blocks, doc.Quoted(c.Text))
			}
		}
		return e
	})
}

// gaps says where an answer's claims may not be all that it claimed.
func gaps(a sitting.Answer) (blocks []doc.Block) {
	switch a.Extractor {
	case "":
		blocks = append(blocks, doc.Note("No claims were listed from %s's answer.", a.Seat))
	case a.Seat:
		blocks = append(blocks, doc.Note("%s listed the claims of its own answer, so it chose what would be checked.", a.Seat))
	}
	if a.Omitted > 0 {
		blocks = append(blocks, doc.Note("%s's answer had %s past the limit, not checked.", a.Seat, count(a.Omitted, "claim")))
	}
	return blocks
}
