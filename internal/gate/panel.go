package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/host/model"
)

// A candidate is a seat that may be asked.
type candidate struct {
	model.Seat
	sameProvider bool // as an author's
}

// vacancies is how many more seats must answer a packet.
func vacancies(p outcome.Issued) int {
	if p.Reviewer != nil {
		return 0
	}
	return max(p.Seats, 1) - len(p.Opinions)
}

// eligible returns the seats that have not answered a packet. Those of an author's maker are among them only if the rest are too few.
func eligible(all []candidate, p outcome.Issued) []candidate {
	unheard := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		return slices.ContainsFunc(p.Opinions, func(o outcome.Opinion) bool { return o.Reviewer.Name == c.Name })
	})
	if others := slices.DeleteFunc(slices.Clone(unheard), func(c candidate) bool { return c.sameProvider }); len(others) >= vacancies(p) {
		return others
	}
	return unheard
}

// choose fills a packet's vacancies. It prefers a maker that is no author's, then one that the packet has not had, and then the first.
func choose(seats []candidate, p outcome.Issued) (chosen, rest []candidate) {
	had := map[string]int{}
	for _, opinion := range p.Opinions {
		had[opinion.Reviewer.Maker]++
	}
	cost := func(c candidate) int {
		if c.sameProvider {
			return p.Seats + had[c.Maker]
		}
		return had[c.Maker]
	}
	for rest = slices.Clone(seats); len(rest) > 0 && len(chosen) < vacancies(p); {
		best := slices.MinFunc(rest, func(a, b candidate) int { return cost(a) - cost(b) })
		chosen, rest = append(chosen, best), slices.DeleteFunc(rest, func(c candidate) bool { return c.Name == best.Name })
		had[best.Maker]++
	}
	return chosen, rest
}

// hear keeps one seat's answer to a packet that asks for several. The last is stored
// together with the judgment, so that no packet has all its opinions and no answer.
func (t *trial) hear(p packet.Packet, answer outcome.JudgmentRecord) error {
	o, opinion := t.outcome, outcome.OpinionRecord(t.filledIn(p, answer))
	issued := o.Round.Review.Find(p.Digest)
	issued.Opinions = append(issued.Opinions, outcome.Opinion{Reviewer: answer.Reviewer, Judgments: answer.Judgments})
	slices.SortFunc(issued.Opinions, func(a, b outcome.Opinion) int { return strings.Compare(a.Reviewer.Name, b.Reviewer.Name) })
	if vacancies(*issued) > 0 {
		return t.object(p.Unconfirmed(answer.Reviewer.Name, answer.Judgments), opinion)
	}
	bySeat := map[string][]packet.Judgment{}
	for _, each := range issued.Opinions {
		bySeat[each.Reviewer.Name] = each.Judgments
	}
	judgments, objections := p.Combine(bySeat)
	o.Objections = slices.DeleteFunc(o.Objections, func(unconfirmed packet.Objection) bool { return unconfirmed.Packet == p.Digest })
	return t.object(objections, opinion, t.settle(p, outcome.JudgmentRecord{Reviewer: outcome.Reviewer{Name: outcome.ByPanel}, Panel: issued.Panel(), Judgments: judgments}))
}

// lack says what a packet with no answer waits for.
func lack(p outcome.Issued) string {
	switch {
	case p.Seats == 0:
		return "has no answer"
	case len(p.Opinions) == 0:
		return fmt.Sprintf("needs the answers of %d seats, and has none", p.Seats)
	}
	return fmt.Sprintf("needs the answers of %d seats, and has heard only from %s", p.Seats, outcome.Names(p.Panel()))
}
