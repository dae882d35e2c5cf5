package council

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
)

const (
	maxStatements = 60
	maxStatement  = 4000
)

const synthesisDuty = `Write the final answer to the question. The material has several earlier answers, critiques of them, and their ` +
	`claims, each with the verdict of a check. Go by the verdicts, and not by how many answers agree.
Give the answer as a list of at most 40 statements that read well in order, the direct answer first. Each is a sentence or a short paragraph.
- Under "rests_on", list the ids of the claims on which the statement rests. Never rest on a refuted claim, and never repeat one.
- Where a claim that matters was refuted or only partly supported, state its correction, and list its id under "corrects".
- Where you use an unverifiable claim, say that it is unconfirmed. Add no fact that is not among the claims or corrections.
- Keep ids out of the text.
Under "disagreements", say where the answers or the checks still disagree, with the ids concerned. It may be empty.
If the material has "objections", they are faults that were found in an earlier attempt. Avoid them.`

var synthesisSchema = object(
	"statements", listOf(object("text", aString, "rests_on", listOf(aString), "corrects", listOf(aString))),
	"disagreements", listOf(object("text", aString, "rests_on", listOf(aString))))

type synthesis struct {
	Statements    []sitting.Statement `json:"statements"`
	Disagreements []sitting.Statement `json:"disagreements"`
}

// synthesize gives a seat whose answer leans on a refuted claim one more try, and then strikes what still does.
func (m *meeting) synthesize(present []string) bool {
	material := m.evidence()
	writing := task[synthesis]{stage: sitting.Synthesizing, read: decoded(tidySynthesis), prompt: prompt(synthesisDuty, material, synthesisSchema)}
	said, by := writing.first(m, m.byMerit(present))
	if by == "" {
		return false
	}
	written := vet(m.Sitting, said, by)
	if len(written.Struck) > 0 {
		material["objections"] = written.Struck
		writing.about, writing.prompt = "second try", prompt(synthesisDuty, material, synthesisSchema)
		switch again, cause := writing.ask(m, by); cause {
		case notAsked:
			return false
		case "":
			written = vet(m.Sitting, again, by)
		}
	}
	m.Synthesis = written
	return true
}

// byMerit puts first the seat with the fewest refuted claims, and among equals the one whose answer ranks best.
func (m *meeting) byMerit(seats []string) []string {
	refuted, place := map[string]int{}, map[string]int{}
	for _, claim := range m.Claims {
		for _, author := range claim.Authors {
			if claim.Verdict == sitting.Refuted {
				refuted[author]++
			}
		}
	}
	for _, standing := range m.Ranking {
		place[standing.Seat] = standing.Place - maxSeats - 1 // before any that has none
	}
	return slices.SortedStableFunc(slices.Values(seats), func(a, b string) int { return cmp.Or(refuted[a]-refuted[b], place[a]-place[b]) })
}

// evidence names no seat. It leaves out an answer whose claims nobody could list, as none of it was checked.
func (m *meeting) evidence() map[string]any {
	var answers, claims []map[string]any
	for _, a := range m.shuffled("") {
		if !slices.ContainsFunc(m.Answers, func(other sitting.Answer) bool { return other.Seat == a.seat && other.Extractor != "" }) {
			continue
		}
		var critiques []string
		for _, critique := range m.Critiques {
			for _, r := range critique.Reviews {
				if r.Of == a.seat {
					critiques = append(critiques, r.Text)
				}
			}
		}
		answers = append(answers, map[string]any{"answer": a.Answer, "critiques": critiques})
	}
	for _, claim := range m.Claims {
		var checks []finding
		for _, check := range claim.Checks {
			checks = append(checks, finding{check.Reasoning, check.Verdict, check.Correction})
		}
		claims = append(claims, map[string]any{"id": claim.ID, "claim": claim.Text, "verdict": claim.Verdict, "checks": checks})
	}
	return map[string]any{"answers": answers, "claims": claims, "conflicts": m.Conflicts}
}

var (
	claimID      = regexp.MustCompile(`\bC[1-9]\d{0,2}\b`)
	citedInPlace = regexp.MustCompile(`\[C\d+(?:[,; ]+C\d+)*\]`)
)

// idsIn finds the ids of claims, however a model sets them out. It fails on anything else.
func idsIn(cited []string) (ids []string, ok bool) {
	text := strings.ToUpper(strings.Join(cited, " "))
	ids = claimID.FindAllString(text, -1)
	if len(ids) > maxSeats*maxClaims || strings.Trim(claimID.ReplaceAllString(text, ""), "[],; ") != "" {
		return nil, false
	}
	return union(nil, ids), true
}

func tidySynthesis(s *synthesis) error {
	blank := func(given sitting.Statement) bool { return strings.TrimSpace(given.Text) == "" }
	s.Statements, s.Disagreements = slices.DeleteFunc(s.Statements, blank), slices.DeleteFunc(s.Disagreements, blank)
	if len(s.Statements) == 0 || len(s.Statements)+len(s.Disagreements) > maxStatements {
		return errors.New("it has no statement, or too many")
	}
	for _, list := range [][]sitting.Statement{s.Statements, s.Disagreements} {
		for i, given := range list {
			restsOn, restsOK := idsIn(given.RestsOn)
			corrects, correctsOK := idsIn(given.Corrects)
			if !restsOK || !correctsOK {
				return errors.New("it cites something that is not a claim's id")
			}
			text := prose(given.Text, maxStatement)
			inPlace := claimID.FindAllString(strings.Join(citedInPlace.FindAllString(text, -1), " "), -1)
			list[i] = sitting.Statement{Text: text, RestsOn: union(restsOn, without(inPlace, corrects)), Corrects: corrects}
		}
	}
	return nil
}
