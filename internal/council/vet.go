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
	standing := []string{s.Question}
	for _, claim := range s.Claims {
		if claim.Verdict == sitting.Supported || claim.Verdict == sitting.PartlySupported {
			standing = append(standing, claim.Text)
		}
	}
	sound := figures(standing...)
	for _, statement := range said.Statements {
		if statement.Fault = faultOf(s, statement, sound); statement.Fault == "" {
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

func faultOf(s *sitting.Sitting, statement sitting.Statement, sound []string) string {
	for _, id := range slices.Concat(statement.RestsOn, statement.Corrects) {
		switch claim, corrects := s.Claim(id), slices.Contains(statement.Corrects, id); {
		case claim == nil:
			return fmt.Sprintf("It cites %s, and there is no such claim.", id)
		case claim.Verdict == sitting.Refuted && slices.Contains(statement.RestsOn, id):
			return fmt.Sprintf("It rests on %s, which is refuted.", id)
		case corrects && !slices.ContainsFunc(claim.Checks, findsFault):
			return fmt.Sprintf("It corrects %s, which no check found wrong.", id)
		}
	}
	for _, claim := range s.Claims {
		if claim.Verdict == sitting.Refuted && repeats(statement, claim, sound) {
			return fmt.Sprintf("It repeats %s, which is refuted, or a figure from it, without its correction.", claim.ID)
		}
	}
	return ""
}

func findsFault(c sitting.Check) bool {
	return c.Verdict == sitting.Refuted || c.Verdict == sitting.PartlySupported
}

// repeats looks past what a statement says that it cites: for a claim's very words, or a figure that only it gives.
func repeats(statement sitting.Statement, claim sitting.Claim, sound []string) bool {
	wordings := append([]string{claim.Text}, claim.Wordings...)
	said, text := figures(statement.Text), bare(statement.Text)
	hasFigure := overlap(said, without(figures(wordings...), sound)) && sameTopic(statement.Text, claim.Text)
	if !slices.Contains(statement.Corrects, claim.ID) {
		return hasFigure || slices.ContainsFunc(wordings, func(w string) bool { return strings.Contains(" "+text+" ", " "+bare(w)+" ") })
	}
	// A correction may quote the error, but must then also give the right figure.
	var right []string
	for _, check := range claim.Checks {
		right = union(right, without(figures(check.Correction), figures(wordings...)))
	}
	return hasFigure && len(right) > 0 && !overlap(said, right) || slices.ContainsFunc(wordings, func(w string) bool { return bare(w) == text })
}

// bare is a text's words in lower case, less the punctuation around them.
func bare(text string) string {
	words := strings.Fields(strings.ToLower(text))
	for i, word := range words {
		words[i] = strings.Trim(word, `.,;:!?"'()`)
	}
	return strings.Join(words, " ")
}
