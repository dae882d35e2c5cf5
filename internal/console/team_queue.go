package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/narrate"
)

// pending has the one request that a page is about, however far down a long queue it is.
func (v *teamVisit) pending() (all []waiting, err error) {
	requests, err := v.member.Queue(v.Context())
	if only := v.FormValue("only"); err == nil && only != "" && !slices.ContainsFunc(requests, func(r *team.Request) bool { return r.Key() == only }) {
		if r, findErr := v.member.Request(v.Context(), only); findErr == nil {
			requests = append(requests, r)
		} else if !errors.Is(findErr, approval.ErrNotFound) {
			err = findErr
		}
	}
	for _, r := range requests {
		all = append(all, waiting{r.Key(), &r.Request})
	}
	return all, err
}

func (v *teamVisit) card(key string) (card, error) {
	r, err := v.member.Request(v.Context(), key)
	if err != nil {
		return card{}, err
	}
	c := card{Card: r.Card, From: r}
	if v.glance.Role.Includes(team.Approver) {
		c.Offers = map[string]bool{string(approval.Once): r.Barred == nil, string(approval.Reject): true}
		if r.Barred != nil {
			_, c.Barred = v.explain(r.Barred)
		}
	}
	r.Preview = "" // or a page would hold every one at its full length
	return c, nil
}

func (v *teamVisit) answer(a approval.Answer) (string, error) {
	if a.Choice != approval.Once && a.Choice != approval.Reject {
		return "", refusal("At a hub a request is approved once, or rejected.")
	}
	r, settled, err := v.member.Vote(v.Context(), a.ID, a.Hash, a.Choice == approval.Once, a.Note)
	if err != nil {
		return "", err
	}
	said := map[approval.Choice]string{approval.Once: "Approved to run once", approval.Reject: "Rejected", "": "Your yes is counted, and it waits for another"}
	if r.Draw != nil {
		said[approval.Once] += ", unless a constraint holds its draw"
	}
	return fmt.Sprintf("%s: %s", said[settled], narrate.Action(r.Tool, r.Summary, r.Question)), nil
}

// follow asks the database, since what changed may have come through another replica.
func (v *teamVisit) follow(s *stream) error {
	defer context.AfterFunc(v.Life, s.end)()
	for last, tick := "", time.Tick(pulse); s.Err() == nil; {
		mark, err := v.member.QueueMark(s)
		if err == nil && mark != last {
			last, err = mark, v.sendNews(s)
		}
		if err != nil {
			return err
		}
		s.send("records", v.glance.Records)
		select {
		case <-tick:
		case <-s.Done():
		}
	}
	return nil
}

func (v *teamVisit) sendNews(s *stream) error {
	now, err := v.member.Glance(s)
	if err != nil {
		return err
	}
	v.glance.Records = now.Records
	s.send("forks", now.Forks)
	return s.sendQueue()
}
