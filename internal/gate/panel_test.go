package gate

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/host/model"
)

// A seat's name starts with its maker's, and x is the author's.
func TestAPanelIsAsVariedAsItCanBe(t *testing.T) {
	for _, c := range []struct {
		seats                   int
		configured, heard, want string
	}{
		{0, "x1 a1 b1", "", "a1"},
		{0, "x1 x2", "", "x1"},
		{2, "x1 a1 a2 b1", "", "a1 b1"},
		{2, "x1 a1 a2", "", "a1 a2"},
		{3, "x1 x2 a1 a2", "", "a1 a2 x1"},
		{2, "a1 a2 b1", "a1", "b1"},
		{2, "a1 x1", "a1", "x1"},
	} {
		var all []candidate
		for name := range strings.FieldsSeq(c.configured) {
			all = append(all, candidate{model.Seat{Name: name, Maker: name[:1]}, name[0] == 'x'})
		}
		p := outcome.Issued{Seats: c.seats}
		for name := range strings.FieldsSeq(c.heard) {
			p.Opinions = append(p.Opinions, outcome.Opinion{Reviewer: outcome.Reviewer{Name: name, Maker: name[:1]}})
		}
		chosen, _ := choose(eligible(all, p), p)
		var got []string
		for _, seat := range chosen {
			got = append(got, seat.Name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
