package edge

import (
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/hook"
)

const (
	// linger is how long output is awaited, once the command has ended, from
	// whatever else holds the stream, such as the tee in `> >(tee log)`.
	linger = 25 * time.Millisecond
	// maxBuffered is the most that a pipe can hold.
	maxBuffered = 1 << 20
)

var chunks = sync.Pool{New: func() any { return new([hook.Chunk]byte) }}

// An output is the daemon's end of a stream that a command writes.
type output struct {
	source  *os.File
	deliver func([]byte)
	ending  sync.Once
	relayed chan struct{} // closed after the last delivery
}

func newOutput(source *os.File, deliver func([]byte)) *output {
	return &output{source: source, deliver: deliver, relayed: make(chan struct{})}
}

func (o *output) relay() {
	defer o.source.Close()
	heldOpen := o.deliverAll()
	close(o.relayed)
	if heldOpen {
		// A job in the background would die of SIGPIPE if nobody were reading.
		_, _ = io.Copy(io.Discard, o.source)
	}
}

// deliverAll reports whether it was stopped by windUp, and not by the stream's end.
func (o *output) deliverAll() (heldOpen bool) {
	chunk := chunks.Get().(*[hook.Chunk]byte)
	defer chunks.Put(chunk)
	n, err := o.source.Read(chunk[:])
	for ; err == nil; n, err = o.source.Read(chunk[:]) {
		o.deliver(chunk[:n])
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return false
	}
	// Behind a slow client, the command's last words may still be in the pipe.
	_ = o.source.SetReadDeadline(time.Time{})
	for left := maxBuffered; left > 0; left -= n {
		if n = readBuffered(o.source, chunk[:]); n <= 0 {
			break
		}
		o.deliver(chunk[:n])
	}
	return true
}

// windUp says that the command has ended.
func (o *output) windUp() {
	o.ending.Do(func() { _ = o.source.SetReadDeadline(time.Now().Add(linger)) })
}

// A tail keeps the last of what it is given.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) add(chunk []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, chunk[max(0, len(chunk)-tailSize):]...)
	t.kept = t.kept[max(0, len(t.kept)-tailSize):]
}

func (t *tail) bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.kept)
}
