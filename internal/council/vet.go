package council

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
)

// vet is Writ's own check of a synthesis: it strikes each statement that leans on a refuted claim.
func vet(s *sitting.Sitting, said synthesis, by string) *sitting.Synthesis {
	vetted := &sitting.Synthesis{Seat: by}
	refuted := refutations(s)
	for _, statement := range said.Statements {
		if statement.Fault = faultOf(s, statement, refuted); statement.Fault == "" {
			vetted.Statements = append(vetted.Statements, statement)
		} else {
			vetted.Struck = append(vetted.Struck, statement)
		}
	}
	for _, d := range said.Disagreements {
		known := slices.DeleteFunc(union(d.RestsOn, d.Corrects), func(id string) bool { return s.Claim(id) == nil })
		vetted.Disagreements = append(vetted.Disagreements, sitting.Statement{Text: d.Text, RestsOn: known})
	}
	return vetted
}

func faultOf(s *sitting.Sitting, statement sitting.Statement, refuted []refutation) string {
	for _, id := range slices.Concat(statement.RestsOn, statement.Corrects) {
		switch claim, corrects := s.Claim(id), slices.Contains(statement.Corrects, id); {
		case claim == nil:
			return fmt.Sprintf("It cites %s, and there is no such claim.", id)
		case claim.Verdict == sitting.Refuted && slices.Contains(statement.RestsOn, id):
			return fmt.Sprintf("It rests on %s, which is refuted.", id)
		case corrects && !slices.ContainsFunc(claim.Checks, sitting.Check.FindsFault):
			return fmt.Sprintf("It corrects %s, which no check found wrong.", id)
		}
	}
	r := read(s, statement)
	for _, claim := range refuted {
		if r.repeats(claim) {
			return fmt.Sprintf("It repeats %s, which is refuted, or a figure from it, without its correction.", claim.id)
		}
	}
	return ""
}

// A refutation is what would give a refuted claim away in a statement.
type refutation struct {
	id           string
	wordings     []string // bare
	topic        []string
	wrong, right []string // figures: those that no standing claim gives, and those that its correction brings
}

func refutations(s *sitting.Sitting) (all []refutation) {
	standing := []string{s.Question}
	for _, claim := range s.Claims {
		// One that is partly supported stands unless its figures are the part that is wrong.
		if claim.Verdict == sitting.Supported || claim.Verdict == sitting.PartlySupported && len(rightFigures(&claim)) == 0 {
			standing = append(standing, claim.Text)
		}
	}
	sound := figures(standing...)
	for _, claim := range s.Claims {
		if claim.Verdict != sitting.Refuted {
			continue
		}
		wordings := append([]string{claim.Text}, claim.Wordings...)
		r := refutation{id: claim.ID, topic: topic(wordings...), wrong: without(figures(wordings...), sound), right: rightFigures(&claim)}
		for _, wording := range wordings {
			r.wordings = append(r.wordings, bare(wording))
		}
		all = append(all, r)
	}
	return all
}

// rightFigures are those that a claim's corrections have, and it has not.
func rightFigures(claim *sitting.Claim) []string {
	var corrections []string
	for _, check := range claim.Checks {
		corrections = append(corrections, check.Correction)
	}
	return without(figures(corrections...), figures(append([]string{claim.Text}, claim.Wordings...)...))
}

// A reading is a statement, taken apart to be compared with refuted claims.
type reading struct {
	text            string // bare
	corrects, topic []string
	figures         []string
	// unexplained are the figures that come from no correction that it carries.
	// Of those, stray ones come from no claim that it rests on either, and are no mere digit in a sentence.
	unexplained, stray []string
}

// read takes a statement whose citations are all there.
func read(s *sitting.Sitting, statement sitting.Statement) reading {
	text := citedInPlace.ReplaceAllString(statement.Text, "")
	r := reading{text: bare(text), corrects: statement.Corrects, topic: topic(text), figures: figures(text)}
	r.unexplained = r.figures
	for _, id := range statement.Corrects {
		r.unexplained = without(r.unexplained, rightFigures(s.Claim(id)))
	}
	r.stray = slices.DeleteFunc(slices.Clone(r.unexplained), func(f string) bool { return len(f) == 1 && len(r.topic) > 0 })
	for _, id := range statement.RestsOn {
		r.stray = without(r.stray, figures(s.Claim(id).Text))
	}
	return r
}

// repeats looks past what a statement says that it cites: for a claim's very words, or a figure that only it gives.
func (r reading) repeats(claim refutation) bool {
	hasFigure := overlap(r.stray, claim.wrong) || overlap(r.unexplained, claim.wrong) && overlap(r.topic, claim.topic)
	// Duplicates may be refuted alike, and a statement that corrects one need not cite them all.
	putsRight := len(claim.right) > 0 && len(without(claim.right, r.figures)) == 0
	if !putsRight && !slices.Contains(r.corrects, claim.id) {
		return hasFigure || slices.ContainsFunc(claim.wordings, func(w string) bool { return strings.Contains(" "+r.text+" ", " "+w+" ") })
	}
	// A correction may quote the error, but must then also give the right figure.
	return hasFigure && len(claim.right) > 0 && !overlap(r.figures, claim.right) || slices.Contains(claim.wordings, r.text)
}

// bare is a text's words in lower case, less the punctuation around them.
func bare(text string) string {
	words := strings.Fields(strings.ToLower(text))
	for i, word := range words {
		words[i] = strings.Trim(word, `.,;:!?"'()`)
	}
	return strings.Join(words, " ")
}
