package council

import (
	"errors"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
)

const maxReasoning = 2000

// The checker is told neither who made the claim, nor how many did, nor what else they said.
const checkDuty = `Check the one claim in the material. Work the matter out afresh, from the attached files, from what you know and by ` +
	`calculation, and only then compare. That a claim is made is no evidence for it.
Give a short explanation, and a verdict:
- "supported": you have worked out that it is true.
- "partly_supported": some of it is true, and some is wrong or overstated.
- "refuted": you have worked out that it is false.
- "unverifiable": you cannot tell, or it is not a statement of fact.
If it is wrong in whole or in part, give what is true as "correction", in one sentence. Otherwise leave that empty.`

// Anthropic's models may refuse a schema that asks for "reasoning".
var checkSchema = object("explanation", aString, "verdict", oneOf(sitting.Verdicts...), "correction", aString)

type finding struct {
	Reasoning  string          `json:"explanation"`
	Verdict    sitting.Verdict `json:"verdict"`
	Correction string          `json:"correction,omitempty"`
}

func (m *meeting) check(present []string) {
	checkers := make([][]string, len(m.Claims))
	bench := &bench{maker: m.maker, seats: present, load: map[string]int{}}
	for i := range m.Claims {
		checkers[i] = bench.assign(&m.Claims[i])
	}
	each(m, checkers, func(i int, seats []string) {
		claim := &m.Claims[i]
		checks := make([]*sitting.Check, len(seats))
		each(m, seats, func(k int, seat string) { checks[k] = m.checkBy(seat, claim.ID, claim.Text) })
		// A verdict from some of a shared claim's checkers would pass for that of all.
		if !slices.Contains(checks, nil) {
			for _, check := range checks {
				claim.Checks = append(claim.Checks, *check)
			}
		}
		claim.Settle()
	})
}

// checkBy returns nil if the meeting halts first.
func (m *meeting) checkBy(seat, id, claim string) *sitting.Check {
	said, cause := task[finding]{
		stage: sitting.Checking, about: id, read: decoded(tidyFinding),
		prompt: prompt(checkDuty, map[string]string{"claim": claim}, checkSchema),
	}.ask(m, seat)
	switch cause {
	case notAsked:
		return nil
	case "":
		return &sitting.Check{Seat: seat, Verdict: said.Verdict, Reasoning: said.Reasoning, Correction: said.Correction}
	}
	return &sitting.Check{Seat: seat, Verdict: sitting.Unverifiable, Failure: cause}
}

func tidyFinding(f *finding) error {
	f.Reasoning, f.Correction = prose(f.Reasoning, maxReasoning), line(f.Correction, maxClaimText)
	f.Verdict = sitting.Verdict(strings.ToLower(string(f.Verdict)))
	if !slices.Contains(sitting.Verdicts, f.Verdict) || f.Reasoning == "" {
		return errors.New("it lacks a verdict, or the explanation of it")
	}
	if f.Verdict == sitting.Supported || f.Verdict == sitting.Unverifiable {
		f.Correction = ""
	}
	return nil
}

// A bench shares the checks out evenly among the seats that may make them.
type bench struct {
	maker func(seat string) string
	seats []string
	load  map[string]int
}

// assign returns a claim's checkers, and marks it if they are not independent of it.
func (b *bench) assign(claim *sitting.Claim) (checkers []string) {
	authors := b.makers(claim.Authors)
	// "300 m" and "984 ft" stay two claims, and yet neither author is a fresh judge of the other.
	for _, involved := range [][]string{union(authors, b.makers(claim.Alike)), authors} {
		if seat := b.pick(func(seat string) bool { return !slices.Contains(involved, b.maker(seat)) }); seat != "" {
			return []string{seat}
		}
	}
	for _, maker := range authors {
		seat := b.pick(func(seat string) bool { return b.maker(seat) == maker && !slices.Contains(claim.Authors, seat) })
		if seat == "" {
			seat = b.pick(func(seat string) bool { return b.maker(seat) == maker })
		}
		checkers = append(checkers, seat)
	}
	claim.Shared, claim.SelfChecked = len(authors) > 1, len(authors) == 1
	return checkers
}

// pick takes the least busy of the seats that fit, or "".
func (b *bench) pick(fits func(seat string) bool) (best string) {
	for _, seat := range b.seats {
		if fits(seat) && (best == "" || b.load[seat] < b.load[best]) {
			best = seat
		}
	}
	b.load[best]++
	return best
}

func (b *bench) makers(seats []string) (makers []string) {
	for _, seat := range seats {
		makers = union(makers, []string{b.maker(seat)})
	}
	return makers
}
