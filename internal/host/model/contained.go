package model

import (
	"context"
	"fmt"

	"github.com/writ/writ/internal/host/fault"
)

// AskContained is [Ask] for the daemon: an SDK that panics on a response, as Gemini's can, fails only that call.
func AskContained(ctx context.Context, s Seat, env []string, prompt Prompt) (reply Reply, err error) {
	if crash := fault.Catch(func() error { reply, err = Ask(ctx, s, env, prompt); return nil }); crash != nil {
		return Reply{}, report(s.Name, unreadable(fmt.Errorf("reading it, %w", crash)), nil)
	}
	return reply, err
}
