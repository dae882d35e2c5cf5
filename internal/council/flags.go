package council

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/writ/writ/internal/council/sitting"
)

// flagsOf says why a person should look at a finished sitting.
func flagsOf(s *sitting.Sitting) (flags []sitting.Flag) {
	flag := func(kind sitting.FlagKind, claims []string, form string, args ...any) {
		flags = append(flags, sitting.Flag{Kind: kind, Text: fmt.Sprintf(form, args...), Claims: claims})
	}
	with := map[sitting.Verdict][]string{}
	for _, claim := range s.Claims {
		with[claim.Verdict] = append(with[claim.Verdict], claim.ID)
		if pro, contra := claim.Split(); pro > 0 && pro == contra {
			flag(sitting.Tie, []string{claim.ID}, "The checkers of %s are evenly split.", claim.ID)
		}
	}
	for _, pair := range s.Conflicts {
		if leaning(s.Claim(pair[0])) == leaning(s.Claim(pair[1])) {
			flag(sitting.Tie, pair[:], "%s and %s conflict, and the checks do not choose between them.", pair[0], pair[1])
		}
	}
	all, refuted, unverifiable := len(s.Claims), with[sitting.Refuted], with[sitting.Unverifiable]
	if 3*len(refuted) > all && (len(refuted) > 1 || all == 1) {
		flag(sitting.WidelyRefuted, refuted, "Checks refuted %d of the %d claims.", len(refuted), all)
	}
	if all == 0 {
		flag(sitting.Unchecked, nil, "The answers make no checkable claim, so nothing was checked.")
	} else if 2*len(unverifiable) > all {
		flag(sitting.Unchecked, unverifiable, "Checks could not verify %d of the %d claims.", len(unverifiable), all)
	}
	for _, a := range s.Answers {
		if a.Extractor == "" {
			flag(sitting.Unchecked, nil, "No seat could list the claims in the answer of %s, so it was left out.", a.Seat)
		} else if a.Omitted > 0 {
			flag(sitting.Unchecked, nil, "The answer of %s has %d claims past the limit of %d, which were not checked.", a.Seat, a.Omitted, maxClaims)
		}
	}
	if all > 0 && !citesAny(s.Synthesis.Statements) {
		flag(sitting.Unchecked, nil, "The answer cites no claim, so none of it was checked.")
	}
	if struck := len(s.Synthesis.Struck); struck > 0 {
		flag(sitting.Struck, nil, "Writ struck %d of the answer's %d statements for how they used the claims.", struck, struck+len(s.Synthesis.Statements))
	}
	return flags
}

// leaning is 1 for a claim that its checks favour, -1 for one that they refute, and else 0.
func leaning(claim *sitting.Claim) int { return cmp.Compare(claim.Split()) }

func citesAny(statements []sitting.Statement) bool {
	return slices.ContainsFunc(statements, func(s sitting.Statement) bool { return len(s.RestsOn)+len(s.Corrects) > 0 })
}
