package council

import (
	"testing"

	"github.com/writ/writ/internal/council/sitting"
)

func TestVetTellsARefutedFigureFromASoundOne(t *testing.T) {
	claim := func(id, text string, verdict sitting.Verdict, correction string) sitting.Claim {
		return sitting.Claim{ID: id, Text: text, Verdict: verdict, Checks: []sitting.Check{{Verdict: verdict, Correction: correction}}}
	}
	s := &sitting.Sitting{Question: "How tall is the tower?", Claims: []sitting.Claim{
		claim("C1", wrong, sitting.Refuted, right),
		claim("C2", "The tower measures 300 m, or 984 ft.", sitting.Refuted, right),
		claim("C3", common, sitting.Supported, ""),
		claim("C4", "The tower has 3 lifts.", sitting.Refuted, "It has 7 lifts."),
		claim("C5", "The tower is iron, and 300 m high.", sitting.PartlySupported, "It is 330 m high."),
		claim("C6", "The tower was painted in 1889.", sitting.Refuted, "It was painted later."),
		claim("C7", "The tower opened in 1900.", sitting.Refuted, "The tower opened in 1889."),
		claim("C8", "Some 984 people work there.", sitting.Unverifiable, ""),
	}}
	for reply, stands := range map[string]bool{
		`{"text":"300 m."}`:                                              false,
		`{"text":"About 984 feet.","rests_on":["C3"]}`:                   false,
		`{"text":"The tower rises 300 m.","rests_on":["C5"]}`:            false,
		`{"text":"The tower is that tall [C3, C1]."}`:                    false,
		`{"text":"The tower is 330 m, not 300 m.","corrects":["C1"]}`:    true,
		`{"text":"The tower is in Paris [C3].","rests_on":["C3"]}`:       true,
		`{"text":"3. Visit Paris.","rests_on":["C3"]}`:                   true,
		`{"text":"The tower opened in 1889.","corrects":["C7"]}`:         true,
		`{"text":"Perhaps 984 people work there.","rests_on":["C8"]}`:    true,
		`{"text":"The tower rises 984 ft, they say.","rests_on":["C8"]}`: false,
	} {
		said, err := decoded(tidySynthesis)(`{"statements":[` + reply + `]}`)
		if vetted := vet(s, said, "seat"); err != nil || (len(vetted.Statements) == 1) != stands {
			t.Errorf("%s: %+v, %v", reply, vetted.Struck, err)
		}
	}
}
