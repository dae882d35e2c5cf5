package console

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/narrate"
)

// pulse is how often a stream looks at the ledger's size, and at its device's credential.
const pulse = time.Second

func (r router) addQueue() {
	r.page("/queue", "queue", func(*visit) (any, error) {
		all, err := r.Guard.Cards()
		cards := make([]card, len(all))
		for i := range all {
			cards[i] = card{all[i]}
		}
		return cards, err
	})
	r.form("/queue/answer", (*visit).answer)
	r.handle("POST /stir", func(v *visit) { v.WriteHeader(http.StatusNoContent) }) // every form is a sign of life
	r.handle("GET /events", (*visit).events)
}

type card struct{ guard.Card }

// Brief holds no secret, so it can go in a notification.
func (c card) Brief() string { return narrate.Action(c.Tool, c.Summary, c.Question) }

func (c card) Box() string  { return narrate.Box(c.Card) }
func (c card) IsDiff() bool { return narrate.IsDiff(c.Card) }

// Lines is shown beside a long preview, so that none of it can hide below the fold.
func (c card) Lines() int { return strings.Count(strings.TrimSuffix(c.Preview, "\n"), "\n") + 1 }

func (v *visit) answer() (string, error) {
	answer := approval.Answer{
		ID: v.PostFormValue("id"), Choice: approval.Choice(v.PostFormValue("choice")), Hash: v.PostFormValue("hash"),
		Note: strings.TrimSpace(v.PostFormValue("note")), Device: v.device.Label(),
	}
	if len(answer.Hash) < 96 {
		return "", refusal("An answer must carry the whole hash that was shown.")
	}
	answered, err := v.console.Guard.Answer(answer)
	if err != nil {
		return "", err
	}
	return narrate.Answer(answered, answer.Choice), nil
}

func (c *Console) records() uint64 {
	size, _ := ledger.Size(c.Guard.Ledger) // a page can do without
	return size
}

type shownCard struct {
	ID    string `json:"id"`
	Hash  string `json:"hash"`
	Title string `json:"title"`
	Brief string `json:"brief"`
	HTML  string `json:"html"`
}

// events streams the queue, whole at first, and the ledger's size.
func (v *visit) events() {
	c := v.console
	ctx, end := context.WithCancel(v.Context())
	var mu sync.Mutex
	send := func(event string, data any) {
		mu.Lock()
		defer mu.Unlock()
		// It must hear nothing more once it is revoked.
		if v.identify() != nil {
			event, data = "revoked", nil
			defer end()
		}
		line, _ := json.Marshal(data)
		control := http.NewResponseController(v.ResponseWriter)
		_ = control.SetWriteDeadline(time.Now().Add(30 * time.Second))
		if _, err := fmt.Fprintf(v, "retry: 1000\nevent: %s\ndata: %s\n\n", event, line); err != nil || control.Flush() != nil {
			end()
		}
	}
	v.Header().Set("Content-Type", "text/event-stream")
	defer c.stream()()
	var pulsing sync.WaitGroup
	defer pulsing.Wait()
	defer end()
	pulsing.Go(func() {
		for tick := time.Tick(pulse); ; {
			select {
			case <-tick:
				send("records", c.records())
			case <-ctx.Done():
				return
			}
		}
	})
	whole := true
	err := c.Guard.Follow(ctx, func(closed []string, opened []guard.Card) {
		shown := make([]shownCard, len(opened))
		for i, o := range opened {
			html, _ := execute("queue", "card", card{o})
			shown[i] = shownCard{o.ID, o.ActionHash, visible(fmt.Sprintf("%s needs you: %s risk", o.Agent, o.Risk)), visible(card{o}.Brief()), html}
		}
		send("queue", map[string]any{"whole": whole, "closed": closed, "opened": shown})
		whole = false
	})
	if ctx.Err() == nil {
		send("fault", visible(sentence(err)))
	}
}
