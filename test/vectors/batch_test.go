package vectors

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/writ/writ/internal/writtest"
)

// A batch is one process that runs the TypeScript command's code again and again,
// since the command itself takes most of a second to start.
type batch struct {
	requests *json.Encoder
	answers  *json.Decoder
	kill     func()
	wait     func() error
}

// batches has a slot for each process, which is nil until one is needed. More would spend longer warming up than they save.
var batches = func() chan *batch {
	slots := make(chan *batch, 2)
	for range cap(slots) {
		slots <- nil
	}
	return slots
}()

func (c command) startBatch(t *testing.T) *batch {
	ctx, kill := context.WithCancel(context.WithoutCancel(t.Context()))
	process := c.process(ctx)
	process.Stderr = os.Stderr
	b := &batch{json.NewEncoder(must(process.StdinPipe())), json.NewDecoder(must(process.StdoutPipe())), kill, process.Wait}
	writtest.Must(t, process.Start())
	return b
}

func (c command) runInBatch(t *testing.T, args ...string) (got writtest.Output) {
	t.Helper()
	b := <-batches
	defer func() { batches <- b }()
	if b == nil {
		b = c.startBatch(t)
	}
	defer time.AfterFunc(patience, b.kill).Stop()
	err := b.requests.Encode(object{"dir": folder, "args": args})
	if err == nil {
		err = b.answers.Decode(&got)
	}
	if err != nil {
		b.stop()
		b = nil // so that one crash fails one test
		t.Fatalf("the batch gave no answer: %v", err)
	}
	return got
}

func (b *batch) stop() {
	b.kill()
	_ = b.wait() // it reports the kill
}

func stopBatches() {
	for range cap(batches) {
		if b := <-batches; b != nil {
			b.stop()
		}
	}
}
