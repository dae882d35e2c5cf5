package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/model/seat"
)

// MaxReply bounds, in bytes, what is read from a server or a program.
const MaxReply = 4 << 20

var errTooLarge = cutOff(fmt.Sprintf("it is over %d MiB", MaxReply>>20))

// Ask puts one prompt to a seat. env is the operator's environment, the only place where keys and proxies are
// looked up: never the process's own, which the SDKs read by default.
//
// With an error the reply has no text, but still counts the tokens that are known to be spent.
func Ask(ctx context.Context, s Seat, env []string, prompt Prompt) (Reply, error) {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.Timeout, seat.DefaultTimeout))
	defer cancel()

	reply, err := dispatch(ctx, s, env, prompt)
	if prompt.Schema != nil {
		reply.Text = unwrapJSON(reply.Text)
	}
	switch {
	case err == nil && strings.TrimSpace(reply.Text) != "":
		return reply, nil
	case err == nil:
		err = errors.New("the answer is empty: try again, or use another seat")
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = timedOut("waited " + time.Since(started).Round(100*time.Millisecond).String())
	case ctx.Err() != nil:
		err = ctx.Err()
	}
	reply.Text = ""
	return reply, report(s.Name, err, secretsOf(s, env))
}

func dispatch(ctx context.Context, s Seat, env []string, prompt Prompt) (reply Reply, err error) {
	defer func() {
		if recover() != nil { // Gemini's SDK panics on some malformed responses
			reply, err = Reply{}, unreadable(errNoMessage)
		}
	}()
	if prompt.Schema != nil && !json.Valid(prompt.Schema) {
		return Reply{}, errors.New("the answer's schema is not JSON")
	}
	switch s.Provider {
	case "anthropic":
		return askAPI(ctx, s, env, prompt, callAnthropic)
	case "openai":
		return askAPI(ctx, s, env, prompt, callOpenAI)
	case "gemini":
		return askAPI(ctx, s, env, prompt, callGemini)
	case "claude-code":
		return askProgram(ctx, s, env, prompt, driveClaude)
	case "codex":
		return askProgram(ctx, s, env, prompt, driveCodex)
	}
	return Reply{}, fmt.Errorf("there is no provider %q: correct the seat in config.yaml", s.Provider)
}

// systemWithSchema asks in words for what a server may be unable to enforce.
func (p Prompt) systemWithSchema() string {
	if p.Schema == nil {
		return p.System
	}
	return strings.TrimSpace(p.System + "\n\nAnswer with one JSON object and nothing else. It must match this JSON Schema:\n" + string(p.Schema))
}

// unwrapJSON drops what unconstrained models put around an answer: their thinking, and a code fence.
// It does not search prose for JSON, which could be a quotation from the prompt.
func unwrapJSON(text string) string {
	text = strings.TrimSpace(text)
	if _, after, ok := strings.Cut(text, "</think>"); ok && strings.HasPrefix(text, "<think>") {
		text = strings.TrimSpace(after)
	}
	if inner, ok := strings.CutPrefix(text, "```"); ok {
		if inner, ok = strings.CutSuffix(inner, "```"); ok {
			return strings.TrimSpace(strings.TrimPrefix(inner, "json"))
		}
	}
	return text
}
