package council

import (
	"fmt"
	"testing"

	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/council/sitting"
)

func TestNoMakerChecksItsOwnClaimInOtherUnits(t *testing.T) {
	const inFeet = "The tower is 984 ft tall."
	r := newRig(t).
		add("ant", "anthropic", &counciltest.Model{Answer: wrong, Same: [][2]string{{wrong, inFeet}}}).
		add("oai", "openai", &counciltest.Model{Answer: inFeet}).
		add("gem", "gemini", &counciltest.Model{Answer: common})
	if s := r.ask(sitting.Answered); r.claim(s, wrong).Checker != "gem" || r.claim(s, inFeet).Checker != "gem" {
		t.Errorf("claims %+v", s.Claims)
	}
}

// Trying each pair of this reply against each pair of claims would outlast the tests.
func TestAMergerThatRepeatsItselfEnds(t *testing.T) {
	t.Parallel()
	var claims []sitting.Claim
	var numbers []int
	for i := range 19 * maxSeats * maxClaims {
		if numbers = append(numbers, i%(maxSeats*maxClaims)+1); i < maxSeats*maxClaims {
			claims = append(claims, sitting.Claim{Text: fmt.Sprint("It is ", i), Authors: []string{"a"}})
		}
	}
	said, err := decoded(func(m *merger) error { return m.check(len(claims)) })(`{"conflicts":[],"same":[{"claims":` + counciltest.JSON(numbers) + `}]}`)
	if merged, _ := said.apply(claims); err != nil || len(merged) != len(claims) {
		t.Errorf("%d claims, %v", len(merged), err)
	}
}
