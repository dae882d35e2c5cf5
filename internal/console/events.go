package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/narrate"
)

// pulse is how often a stream looks at the ledger's size, and at its device's credential.
const pulse = time.Second

func (c *Console) records() uint64 {
	size, _ := ledger.Size(c.Guard.Ledger) // a page can do without
	return size
}

// A headline is what every page hears of a request. It holds no secret, so it can go in a notification.
type headline struct {
	ID    string `json:"id"`
	Hash  string `json:"hash"`
	Title string `json:"title"`
	Brief string `json:"brief"`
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
		if err := v.identify(); err != nil {
			if end(); !errors.Is(err, device.ErrUnknown) {
				return
			}
			event, data = "revoked", nil
		}
		line, _ := json.Marshal(data)
		control := http.NewResponseController(v.ResponseWriter)
		_ = control.SetWriteDeadline(time.Now().Add(30 * time.Second))
		if _, err := fmt.Fprintf(v, "event: %s\ndata: %s\n\n", event, line); err != nil || control.Flush() != nil {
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
	err := c.Guard.FollowRequests(ctx, func(closed []string, opened []*approval.Request) error {
		headlines := make([]headline, len(opened))
		for i, o := range opened {
			title := fmt.Sprintf("%s needs you: %s risk", o.Agent, o.Risk)
			headlines[i] = headline{o.ID, o.ActionHash, visible(title), visible(narrate.Action(o.Tool, o.Summary, o.Question))}
		}
		send("queue", map[string]any{"whole": whole, "closed": closed, "opened": headlines})
		whole = false
		return nil
	})
	if ctx.Err() == nil {
		send("fault", visible(sentence(err)))
	}
}
