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
	_, cards, err := g.changesSince(map[string]string{})
	return cards, err
}

// Follow tells of the whole queue, and then of each change to it, until ctx ends.
// A request whose action hash has changed is closed and opened again.
func (g *Guard) Follow(ctx context.Context, tell func(closed []string, opened []Card)) error {
	shown := map[string]string{}
	for {
		changed := g.Desk.Changed()
		closed, opened, err := g.changesSince(shown)
		if err != nil {
			return err
		}
		tell(closed, opened)
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// changesSince brings shown, the action hashes by request, up to date.
func (g *Guard) changesSince(shown map[string]string) (closed []string, opened []Card, err error) {
	requests, err := g.Pending()
	if err != nil {
		return nil, nil, err
	}
	gone := maps.Clone(shown)
	for _, request := range requests {
		if shown[request.ID] == request.ActionHash {
			delete(gone, request.ID)
		} else if card, err := g.Card(request); err == nil {
			opened = append(opened, card)
		} else if !errors.Is(err, approval.ErrNotFound) { // it may have been used this instant
			return nil, nil, err
		}
	}
	for id := range gone {
		delete(shown, id)
	}
	for _, card := range opened {
		shown[card.ID] = card.ActionHash
	}
	return slices.Sorted(maps.Keys(gone)), opened, nil
}
