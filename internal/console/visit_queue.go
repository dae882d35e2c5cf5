package console

import (
	"cmp"
	"fmt"
	"time"

	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/narrate"
)

func (v *visit) pending() (all []waiting, err error) {
	requests, err := v.console.Guard.Pending()
	for _, request := range requests {
		all = append(all, waiting{request.ID, request})
	}
	return all, err
}

func (v *visit) card(id string) (card, error) {
	g := v.console.Guard
	request, err := approval.Get(g.Ledger, id)
	if err != nil || request.State != approval.Open {
		return card{}, cmp.Or(err, approval.ErrNotFound)
	}
	whole, err := g.Card(request)
	c := card{Card: whole, Offers: map[string]bool{}}
	for _, choice := range []approval.Choice{approval.Once, approval.ForRun, approval.Always, approval.Reject} {
		refused := request.Check(approval.Answer{Choice: choice}, g.Now())
		if c.Offers[string(choice)] = refused == nil; refused != nil && choice == approval.Once {
			c.Barred = sentence(refused)
		}
	}
	return c, err
}

func (v *visit) answer(answer approval.Answer) (string, error) {
	answer.Device = v.device.Label()
	answered, err := v.console.Guard.Answer(answer)
	if err != nil {
		return "", err
	} else if answered.Held != "" { // which is shown as a no is, since the agent will hear one
		return "", &mandate.Refusal{Why: fmt.Sprintf("Held. Your approval of %s is recorded, but it cannot run yet: %s", answered.ID, answered.Held)}
	}
	return narrate.Answer(answered, answer.Choice), nil
}

func (v *visit) follow(s *stream) error {
	defer v.console.stream()()
	for tick := time.Tick(pulse); s.Err() == nil; {
		changed := v.console.Guard.Desk.Changed()
		if err := s.sendQueue(); err != nil {
			return err
		}
		for changed != nil && s.Err() == nil {
			select {
			case <-tick:
				s.send("records", v.console.records())
			case <-changed:
				changed = nil
			case <-s.Done():
			}
		}
	}
	return nil
}
