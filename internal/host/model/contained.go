package model

import "context"

// AskContained is [Ask], except that an SDK that panics on a response, as Gemini's can, fails only that call.
func AskContained(ctx context.Context, s Seat, env []string, prompt Prompt) (reply Reply, err error) {
	defer func() {
		if recover() != nil {
			reply, err = Reply{}, report(s.Name, unreadable(errNoMessage), nil)
		}
	}()
	return Ask(ctx, s, env, prompt)
}
