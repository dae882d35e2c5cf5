package lab

import (
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/writ/writ/verify/format"
)

// SeatName is that of a [Seat] in a site's settings.
const SeatName = "scripted"

// A Seat is a listener that answers as a model does, in OpenAI's format.
type Seat struct{ *Listener }

// Seat starts one that gives these answers in turn, and the last from then on.
func (t *Trial) Seat(answers ...string) Seat {
	var asked atomic.Int64
	return Seat{t.Listen(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		said := Object{"role": "assistant", "content": answers[min(int(asked.Add(1)), len(answers))-1]}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(format.Encode(Object{"object": "chat.completion", "choices": []Object{{"index": 0, "message": said, "finish_reason": "stop"}}}))
	}))}
}

// Settings is the part of a config.yaml that lists the seat, as one from a maker that no agent has.
func (s Seat) Settings() string {
	return fmt.Sprintf("seats:\n  - {name: %s, provider: openai, maker: lab, model: script, base_url: %q}\n", SeatName, s.URL+"/v1")
}
