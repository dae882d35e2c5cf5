package packet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
)

// Unconfirmed returns one seat's objections while other seats have yet to answer.
// They need review and do not fail, as no seat is asked about work that fails.
func (p Packet) Unconfirmed(seat string, js []Judgment) []Objection {
	objections := p.Objections(js)
	for i, o := range objections {
		objections[i].Seat, objections[i].Verdict = seat, Unsure
		objections[i].Reason = fmt.Sprintf("Not all the seats answered, and %s says %s: %s", seat, o.Verdict, o.Reason)
	}
	return objections
}

// Combine makes one answer of several, each as [Packet.Read] gave it. A question has the verdict that all give, or else unsure.
//
// Each seat's objection keeps its own lines, so that a change to those of one does not lift another's.
func (p Packet) Combine(bySeat map[string][]Judgment) (judgments []Judgment, objections []Objection) {
	seats := slices.Sorted(maps.Keys(bySeat))
	for i, id := range p.Questions {
		all := Judgment{Question: id, Verdict: bySeat[seats[0]][i].Verdict}
		lead := "The seats agree."
		var said, facts []string
		var raised []Objection
		for _, seat := range seats {
			j := bySeat[seat][i]
			if j.Verdict != all.Verdict {
				all.Verdict, lead = Unsure, "The seats disagree."
			}
			// The seat's own record has the whole reason, and its citations.
			said = append(said, strings.TrimSuffix(fmt.Sprintf("%s says %s: %s", seat, j.Verdict, oneLine(j.Reason, 2*MaxReason/len(seats))), ": "))
			for _, o := range p.Objections([]Judgment{j}) {
				o.Seat = seat
				raised, facts = append(raised, o), append(facts, o.facts()...)
			}
		}
		all.Reason = lead + " " + strings.Join(said, " | ")
		waiver := finding.WaiverFor(append(facts, all.Reason)...)
		for _, o := range raised {
			o.Verdict, o.Reason, o.Waiver = all.Verdict, all.Reason, waiver
			objections = append(objections, o)
		}
		judgments = append(judgments, all)
	}
	return judgments, objections
}
