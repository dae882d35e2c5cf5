package link

import (
	"context"
	"errors"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// Outstanding implements [guard.Hub].
func (l *Link) Outstanding(ctx context.Context) ([]format.Name, error) {
	s, err := l.current()
	if err != nil {
		return nil, err
	}
	news, err := l.forward(ctx, s)
	return news.Outstanding, err
}

// Reserve implements [guard.Hub].
func (l *Link) Reserve(ctx context.Context, r format.Reservation) ([]byte, error) {
	return call[[]byte](ctx, l, wire.ReservePath, r)
}

// Adopt puts a statement in force: for the whole tenant if there is a hub, and else on this machine.
func (l *Link) Adopt(ctx context.Context, s *mandate.Signed) error {
	_, err := call[struct{}](ctx, l, wire.AdoptPath, s.Statement)
	if errors.Is(err, ErrNoHub) {
		if err := l.Instance.Found(); err != nil { // which fixes the tenant
			return err
		}
		return l.Guard.Adopt(s)
	} else if err != nil {
		return err
	}
	return l.Sync(ctx)
}

// Survey asks whoever runs the detector.
func (l *Link) Survey(ctx context.Context) (mandate.Survey, error) {
	c, err := l.Guard.Charter()
	if err != nil {
		return mandate.Survey{}, err
	} else if c.Hub == nil {
		return c.Survey(l.Guard.Ledger, l.Guard.Now())
	} else if _, err := l.Outstanding(ctx); err != nil {
		return mandate.Survey{}, err
	}
	return call[mandate.Survey](ctx, l, wire.SurveyPath, nil)
}

func call[Out any](ctx context.Context, l *Link, path string, in any) (out Out, err error) {
	s, err := l.current()
	if err != nil {
		return out, err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	out, err = wire.Call[Out](ctx, s.Client, path, in)
	if refusal, refused := errors.AsType[*wire.Refusal](err); refused {
		return out, &mandate.Refusal{Rule: refusal.Rule, Why: refusal.Why, Stale: refusal.Stale}
	}
	return out, err
}
