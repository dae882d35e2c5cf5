package link

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// Sync brings the machine and its hub into step.
func (l *Link) Sync(ctx context.Context) error {
	l.syncing.Lock()
	defer l.syncing.Unlock()
	s, err := l.current()
	fed := map[format.Hash]bool{}
	for again := err == nil; again; {
		again, err = l.round(ctx, s, fed)
	}
	l.note(func(status *Status) {
		if status.Fault = ""; err != nil {
			status.Fault = err.Error()
		}
	})
	return err
}

// round reports whether there is more to do.
func (l *Link) round(ctx context.Context, s *session, fed map[format.Hash]bool) (again bool, err error) {
	// The queue is read first, so that the hub has the records of all that is in it.
	open, err := l.Guard.Pending()
	if err != nil {
		return false, err
	}
	news, err := l.forward(ctx, s)
	if err != nil {
		return false, err
	} else if len(news.Statements) > 0 {
		err = l.adopt(s, news.Statements, fed)
		return err == nil, err
	}
	heard := false
	for _, ballot := range news.Ballots {
		if slices.ContainsFunc(open, func(r *approval.Request) bool { return r.ID == ballot.Vote.Request && r.LastVote < ballot.Vote.Time }) {
			counted, hearErr := l.Guard.Hear(ballot)
			heard, err = heard || counted, errors.Join(err, hearErr)
		}
	}
	if err = errors.Join(err, l.Guard.Disown(news.Outstanding)); err != nil || heard {
		return err == nil, err
	}
	return false, l.share(ctx, s, open, news.Queue)
}

// adopt checks each statement as if the operator had brought it. One that is refused stops those after it, unless it is only old.
func (l *Link) adopt(s *session, statements []jsontext.Value, fed map[format.Hash]bool) error {
	fed[s.statement] = true
	for _, file := range statements {
		statement, err := mandate.Parse(file)
		if err == nil {
			err = l.Guard.Adopt(statement)
		}
		if refusal, refused := errors.AsType[*mandate.Refusal](err); err != nil && (!refused || !refusal.Stale) {
			return fmt.Errorf("a statement from the hub is refused: %w", err)
		}
		l.mu.Lock()
		s.statement = statement.Body.ID()
		l.mu.Unlock()
	}
	if fed[s.statement] {
		return errors.New("the hub sends the same statements again")
	}
	return nil
}

// share sends the open requests, unless the hub has them. Those that only the team can answer go first.
func (l *Link) share(ctx context.Context, s *session, open []*approval.Request, has string) error {
	slices.SortStableFunc(open, func(a, b *approval.Request) int { return min(b.Approvers, 1) - min(a.Approvers, 1) })
	open = open[:min(len(open), wire.MaxCards)]
	queue := wire.Queue{Replaces: &has}
	for _, r := range open {
		queue.Digest = canon.Digest("writ/queue", fmt.Append(nil, queue.Digest, r.ID, r.Asked, r.ActionHash))
	}
	if queue.Digest == has {
		return nil
	}
	room := wire.MaxBody / 2
	for _, request := range open {
		cards, err := l.Guard.CardsFor(request)
		if err != nil {
			return err
		}
		for _, c := range cards {
			card := wire.Card{
				ID: format.Name(c.ID), Asked: c.Asked, ActionHash: format.Hash(c.ActionHash), Decision: c.Decision, Expires: c.Expires, Gets: c.Gets,
				Preview: strings.ToValidUTF8(redact.Text(c.Preview, wire.MaxPreview), "\uFFFD"),
			}
			card.Cut = max(len(c.Preview), len(card.Preview)) > wire.MaxPreview-utf8.UTFMax
			encoded, err := canon.Marshal(card)
			if room -= len(encoded); err == nil && room > 0 {
				queue.Cards = append(queue.Cards, card)
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	_, err := wire.Call[struct{}](ctx, s.Client, wire.QueuePath, queue)
	return err
}
