package guard

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/writ/writ/internal/guard/approval"
)

// Cards returns the open requests, oldest first.
func (g *Guard) Cards() ([]Card, error) {
	requests, err := g.Pending()
	if err != nil {
		return nil, err
	}
	return g.CardsFor(requests...)
}

// CardsFor leaves out a request that has gone since it was listed.
func (g *Guard) CardsFor(requests ...*approval.Request) (cards []Card, err error) {
	for _, request := range requests {
		if card, err := g.Card(request); err == nil {
			cards = append(cards, card)
		} else if !errors.Is(err, approval.ErrNotFound) {
			return nil, err
		}
	}
	return cards, nil
}

// Follow tells of the whole queue, and then of each change to it, until ctx ends.
// A request whose action hash has changed is closed and opened again.
func (g *Guard) Follow(ctx context.Context, tell func(closed []string, opened []Card)) error {
	for told := map[string]string{}; ctx.Err() == nil; {
		changed := g.Desk.Changed()
		requests, err := g.Pending()
		if err != nil {
			return err
		}
		var opened []*approval.Request
		hashes := make(map[string]string, len(requests))
		for _, request := range requests {
			if hashes[request.ID] = request.ActionHash; told[request.ID] == request.ActionHash {
				delete(told, request.ID)
			} else {
				opened = append(opened, request)
			}
		}
		cards, err := g.CardsFor(opened...)
		if err != nil {
			return err
		}
		tell(slices.Sorted(maps.Keys(told)), cards)
		told = hashes
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
