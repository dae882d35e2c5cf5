package daemon

import (
	"context"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/council"
	"github.com/writ/writ/internal/council/sitting"
)

// The council spends the operator's money and sends files away, so no agent may ask it.
var (
	AskCouncil    = convene("council/ask", (*council.Council).Ask)
	CompareChecks = convene("council/compare", (*council.Council).Compare)
	ResumeSitting = convene("council/resume", (*council.Council).Resume)
	ShowSitting   = register("council/show", operatorOnly, func(ctx context.Context, s *server, r council.Motion, _ caller) (*sitting.Sitting, error) {
		return s.council.Show(ctx, r)
	})
	ListSittings = register("council/list", operatorOnly, func(_ context.Context, s *server, _ council.Motion, _ caller) ([]council.Listing, error) {
		return s.council.List()
	})
)

// A Convening is an operation that asks the council's seats.
type Convening = Operation[council.Motion, *sitting.Sitting]

func convene(name string, run func(*council.Council, context.Context, council.Motion) (*sitting.Sitting, error)) Convening {
	return register(name, operatorOnly, func(ctx context.Context, s *server, r council.Motion, from caller) (*sitting.Sitting, error) {
		// No reply could be recorded, and each would be paid for in vain.
		if hold := s.instance.Hold(); hold != nil {
			return nil, hold
		}
		settings, err := config.Load(s.dirs.ConfigFile())
		if err != nil {
			return nil, err
		}
		r.Configured, r.Progress = settings.Seats, from.progress
		return run(s.council, ctx, r)
	})
}
