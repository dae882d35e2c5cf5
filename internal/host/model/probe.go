package model

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// probeTimeout is for a seat that sets none. It is short because somebody is waiting, and the question needs no thought.
const probeTimeout = time.Minute

var probePrompt = Prompt{
	System: "This is a test of the connection.",
	User:   `Answer with "ok" set to true.`,
	Schema: []byte(`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`),
}

// A Trial is how a seat did on one tiny question. It works if Err is nil.
type Trial struct {
	Latency                   time.Duration
	InputTokens, OutputTokens int
	Err                       error
}

// Probe asks all the seats at once for a structured answer, and returns their trials in the same order.
func Probe(ctx context.Context, seats []Seat, env []string) []Trial {
	trials := make([]Trial, len(seats))
	var asking sync.WaitGroup
	for i, s := range seats {
		asking.Go(func() { trials[i] = probe(ctx, s, env) })
	}
	asking.Wait()
	return trials
}

func probe(ctx context.Context, s Seat, env []string) Trial {
	s.Timeout = cmp.Or(s.Timeout, probeTimeout)
	started := time.Now()
	reply, err := Ask(ctx, s, env, probePrompt)
	var answer struct {
		OK *bool `json:"ok"`
	}
	if err == nil && (json.Unmarshal([]byte(reply.Text), &answer) != nil || answer.OK == nil) {
		err = fmt.Errorf("seat %s: it answers, but not with the JSON that was asked for: use a model that can follow a schema", s.Name)
	}
	return Trial{time.Since(started), reply.InputTokens, reply.OutputTokens, err}
}
