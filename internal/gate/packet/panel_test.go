package packet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/packet"
)

func TestQuestionsShareAPacketOnlyWithThoseOfAsManySeats(t *testing.T) {
	questions := []packet.Question{criterion}
	for i, seats := range []int{2, 0, 3, 2, 0} {
		questions = append(questions, packet.Question{ID: fmt.Sprint("r", i), Text: "x", Seats: seats})
	}
	var got []string
	for _, p := range build(t, material(nil, change.Texts{"a": "one\n"}, questions...)).Packets {
		got = append(got, fmt.Sprint(p.Seats, slices.Sorted(slices.Values(p.Questions))))
	}
	if want := []string{"0 [docs r1 r4]", "2 [r0 r3]", "3 [r2]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAgreementPassesOrFails(t *testing.T) {
	p := build(t, material(nil, change.Texts{"a": "one\n"}, rule)).Packets[0]
	verdicts := []packet.Verdict{packet.Pass, packet.Fail, packet.Unsure}
	for n := range 27 {
		a, b, c := verdicts[n%3], verdicts[n/3%3], verdicts[n/9]
		want := packet.Unsure
		if a == b && b == c {
			want = a
		}
		js, objections := p.Combine(map[string][]packet.Judgment{"a": cite(t, p, rule.ID, a, "one"), "b": cite(t, p, rule.ID, b, "one"), "c": cite(t, p, rule.ID, c, "one")})
		if js[0].Verdict != want || (len(objections) == 0) != (want == packet.Pass) ||
			!strings.HasSuffix(js[0].Reason, fmt.Sprintf("a says %s: Why. | b says %s: Why. | c says %s: Why.", a, b, c)) {
			t.Errorf("%s, %s and %s give %+v and %+v", a, b, c, js, objections)
		}
	}
}

func TestEachSeatsObjectionStandsOnItsOwnLines(t *testing.T) {
	p := build(t, material(nil, change.Texts{"a": "first()\nsecond()\n"}, rule)).Packets[0]
	_, objections := p.Combine(map[string][]packet.Judgment{"a": cite(t, p, rule.ID, packet.Fail, "first()"), "b": cite(t, p, rule.ID, packet.Fail, "second()")})
	for later, want := range map[string]string{"first()\nsecond()\n": "ab", "first()\nother()\n": "a", "other()\nsecond()\n": "b", "other()\n": ""} {
		var got []string
		for _, o := range objections {
			if f, stands, err := o.Stands(change.Between(nil, change.Texts{"a": later})); err != nil || stands && f.Waiver != objections[0].Finding().Waiver {
				t.Errorf("%q: the waiver's id differs, or %v", later, err)
			} else if stands {
				got = append(got, o.Seat)
			}
		}
		if strings.Join(got, "") != want {
			t.Errorf("%q: those of %q stand, want %q", later, got, want)
		}
	}
}
