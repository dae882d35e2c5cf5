package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/model/seat"
)

const (
	maxAttempts  = 3
	firstBackoff = 500 * time.Millisecond
	maxRetryWait = time.Minute // limits are counted by the minute, so a longer wait is not a passing one
)

// An endpoint is all that an SDK is told. The key is empty for a server that needs none.
type endpoint struct {
	client              *http.Client
	baseURL, key, model string
}

// A call makes one request through an SDK, with the SDK's own retries off.
type call func(context.Context, endpoint, Prompt) (Reply, error)

func askAPI(ctx context.Context, s Seat, env []string, prompt Prompt, send call) (Reply, error) {
	key, err := findKey(s, env)
	if err != nil {
		return Reply{}, err
	}
	network := newNetwork(env)
	defer network.CloseIdleConnections()
	provider, _ := seat.FindProvider(s.Provider)
	to := endpoint{
		client:  &http.Client{Transport: checkedTransport{network}},
		baseURL: strings.TrimRight(cmp.Or(s.BaseURL, provider.BaseURL), "/") + "/",
		key:     key,
		model:   s.Model,
	}

	inWords := Prompt{System: prompt.systemWithSchema(), User: prompt.User}
	if !s.AtMaker() {
		prompt.System = inWords.System // some compatible servers accept a schema and ignore it
	}
	reply, err := sendWithRetries(ctx, send, to, prompt)
	if status, ok := errors.AsType[*statusError](err); ok && prompt.Schema != nil && status.rejectsSchema() {
		reply, err = sendWithRetries(ctx, send, to, inWords)
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		return reply, status.explain(s)
	}
	if lost, ok := errors.AsType[*networkError](err); ok {
		return reply, fmt.Errorf("no answer from %s (%w): check that the server is up, and the seat's base_url and your proxy", to.baseURL, lost)
	}
	if errors.Is(err, errTooLarge) {
		return reply, errTooLarge
	}
	return reply, err
}

func sendWithRetries(ctx context.Context, send call, to endpoint, prompt Prompt) (Reply, error) {
	for attempt := 1; ; attempt++ {
		reply, err := send(ctx, to, prompt)
		wait, retry := retryWait(err, attempt)
		// A wait that cannot end in time would turn a known cause into a time-out.
		if deadline, _ := ctx.Deadline(); !retry || attempt == maxAttempts || wait > min(maxRetryWait, time.Until(deadline)) {
			return reply, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, err
		}
	}
}

func retryWait(err error, attempt int) (wait time.Duration, retry bool) {
	backoff := firstBackoff << (attempt - 1)
	backoff -= rand.N(backoff / 4) // so that parallel questions do not return together
	if status, ok := errors.AsType[*statusError](err); ok {
		if asked, ok := status.retryAfter(); ok {
			return asked, status.passing()
		}
		return backoff, status.passing()
	}
	lost, ok := errors.AsType[*networkError](err)
	return backoff, ok && lost.passing()
}

// unreadable explains an SDK's failure to decode a response. It passes on the transport's own errors.
func unreadable(err error) error {
	return fmt.Errorf("the response is not in this provider's format (%w): check the seat's provider and base_url", err)
}

var errNoMessage = errors.New("it holds no finished message")
