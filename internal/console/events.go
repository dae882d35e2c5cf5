package console

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

// pulse is how often a stream looks at the ledger's size, and at who is listening.
const pulse = time.Second

// A headline is what every page hears of a request. It holds no secret, so it can go in a notification.
type headline struct {
	ID    string `json:"id"`
	Hash  string `json:"hash"`
	Votes string `json:"votes"`
	Title string `json:"title"`
	Brief string `json:"brief"`
}

// A stream keeps one page live.
type stream struct {
	context.Context
	end  context.CancelFunc
	to   *exchange
	told map[string]string // each request's hash and votes, as the page last heard them
}

func (x *exchange) events() {
	s := &stream{to: x}
	s.Context, s.end = context.WithCancel(x.Context())
	defer s.end()
	x.Header().Set("Content-Type", "text/event-stream")
	x.Header().Set("X-Accel-Buffering", "no") // for a proxy in front of a hub
	if err := x.site.follow(s); err != nil && s.Err() == nil {
		_, text := x.site.explain(err)
		s.send("fault", visible(text))
	}
}

// send tells a visitor who has been locked out nothing but that.
func (s *stream) send(event string, data any) {
	if s.Err() != nil {
		return
	}
	if welcome, err := s.to.site.welcome(); !welcome {
		if s.end(); err != nil {
			return
		}
		event, data = "revoked", nil
	}
	line, _ := json.Marshal(data)
	control := http.NewResponseController(s.to.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(30 * time.Second))
	if _, err := fmt.Fprintf(s.to, "event: %s\ndata: %s\n\n", event, line); err != nil || control.Flush() != nil {
		s.end()
	}
}

// sendQueue sends the whole queue at first, and then what has changed.
func (s *stream) sendQueue() error {
	requests, err := s.to.site.pending()
	if err != nil {
		return err
	}
	opened, states := []headline{}, make(map[string]string, len(requests))
	for _, r := range requests {
		if states[r.key] = r.ActionHash + votesOn(r.Request); s.told[r.key] != states[r.key] {
			title := fmt.Sprintf("%s needs you: %s risk", words.Shorten(r.Agent, maxLabel), riskOf(r.Request))
			opened = append(opened, headline{r.key, r.ActionHash, votesOn(r.Request), visible(title), visible(narrate.Action(r.Tool, r.Summary, r.Question))})
		}
		delete(s.told, r.key)
	}
	s.send("queue", map[string]any{"whole": s.told == nil, "closed": slices.Sorted(maps.Keys(s.told)), "opened": opened})
	s.told = states
	return nil
}
