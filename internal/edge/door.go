package edge

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/writ/writ/internal/hook"
)

const (
	// arrival is how long a pair of pipes waits for the client that asked for it.
	arrival    = 30 * time.Second
	maxAwaited = 64
)

type serveFunc func(ctx context.Context, conn io.ReadWriteCloser, ticket string, request hook.Request)

// A door makes a pair of named pipes for each client that knocks. So only the
// calls that need them pay for them, and nobody has to guess which those are.
type door struct {
	pipes  hook.Pipes
	knocks *os.File
	serve  serveFunc
	cancel context.CancelFunc
	work   sync.WaitGroup

	mu      sync.Mutex
	awaited map[string]*pipePair // by ticket
}

func openDoor(pipes hook.Pipes, serve serveFunc) (*door, error) {
	// There is one daemon, so what is there is a dead one's.
	if err := errors.Join(os.RemoveAll(string(pipes)), os.MkdirAll(string(pipes), 0o700)); err != nil {
		return nil, err
	}
	knocks, err := newPipe(pipes.Door())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	d := &door{pipes: pipes, knocks: knocks, serve: serve, cancel: cancel, awaited: map[string]*pipePair{}}
	d.work.Go(func() { d.answer(ctx) })
	return d, nil
}

func (d *door) answer(ctx context.Context) {
	lines := bufio.NewReader(d.knocks)
	for {
		line, err := lines.ReadSlice('\n')
		if ctx.Err() != nil || err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
		if ticket := strings.TrimSuffix(string(line), "\n"); validTicket.MatchString(ticket) {
			d.admit(ctx, ticket)
		}
	}
}

func (d *door) admit(ctx context.Context, ticket string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if ctx.Err() != nil || d.awaited[ticket] != nil || len(d.awaited) == maxAwaited {
		return
	}
	pair, err := newPipePair(d.pipes.Down(ticket), d.pipes.Up(ticket))
	if err != nil {
		slog.Error("cannot make a client's pipes", "error", err)
		return
	}
	d.awaited[ticket] = pair
	d.work.Go(func() {
		defer pair.Close()
		request, err := hook.ReadRequest(pair)
		d.mu.Lock()
		pair.seal()
		delete(d.awaited, ticket)
		d.mu.Unlock()
		if err == nil {
			d.serve(ctx, pair, ticket, request)
		}
	})
}

func (d *door) tidy(now time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, pair := range d.awaited {
		if now.Sub(pair.made) >= arrival {
			pair.seal()
			_ = pair.Close()
		}
	}
}

func (d *door) close() {
	d.cancel()
	// On macOS, closing a named pipe does not wake its reader.
	_ = d.knocks.SetWriteDeadline(time.Now().Add(farewell))
	_, _ = d.knocks.WriteString("\n")
	_ = d.knocks.Close()
	d.tidy(time.Now().Add(arrival))
	d.work.Wait()
	_ = os.RemoveAll(string(d.pipes))
}
