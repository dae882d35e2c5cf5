package daemon

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/hook"
)

const (
	ioTimeout = 10 * time.Second
	heartbeat = 5 * time.Second
	maxID     = 256
)

func (s *server) serveAgents(ctx context.Context, listener net.Listener, work *sync.WaitGroup) {
	// One worker stays, since growing a new goroutine's stack would slow every call.
	usual := make(chan net.Conn)
	defer close(usual)
	work.Go(func() {
		for conn := range usual {
			s.serveHook(ctx, conn)
		}
	})
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			// Out of descriptors, most likely, until some calls end.
			time.Sleep(10 * time.Millisecond)
			continue
		}
		select {
		case usual <- conn:
		default:
			work.Go(func() { s.serveHook(ctx, conn) })
		}
	}
}

func (s *server) serveHook(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	s.calls.Add(1)
	_ = conn.SetReadDeadline(time.Now().Add(ioTimeout))
	request, err := hook.ReadRequest(bufio.NewReader(conn))
	if err != nil && !errors.Is(err, hook.ErrProtocol) {
		return
	}
	if s.yieldsTo(request.Program) {
		s.end(errReplaced)
	}
	if err == nil && ctx.Err() == nil {
		err = s.vet(request.Program)
	}
	if err == nil && request.Agent == hook.Exec && ctx.Err() == nil {
		_ = conn.SetReadDeadline(time.Time{})
		s.edge.Adopt(ctx, conn, request)
		return
	}
	if err == nil && request.Agent == operationAgent && ctx.Err() == nil {
		s.operateFor(s.guard.WorkspaceOf(request.Dir), conn, request)
		return
	}
	line := &line{conn: conn}
	var response hook.Response
	if err == nil && ctx.Err() == nil {
		callCtx, hungUp := context.WithCancel(ctx)
		defer hungUp()
		response, err = s.respond(callCtx, request, sync.OnceFunc(func() { line.hold(callCtx, hungUp) }))
	}
	switch {
	case response.Signal == hook.Answered:
	case ctx.Err() != nil:
		// The hook may start a successor as soon as it hears this.
		s.stopAccepting()
		response = hook.Response{Signal: hook.Retiring}
	default:
		response = hook.Failure(request.Agent, request.Event, err)
	}
	line.send(response)
}

// A line is the connection to one hook.
type line struct {
	mu   sync.Mutex
	conn net.Conn
}

func (l *line) send(response hook.Response) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.conn.SetWriteDeadline(time.Now().Add(ioTimeout))
	_ = response.Send(l.conn) // a hook that hears nothing refuses
}

// hold keeps a hook patient while a person is asked, and notices if it goes
// away, so that a grant is not spent on a call that nobody will make.
func (l *line) hold(ctx context.Context, hungUp func()) {
	_ = l.conn.SetReadDeadline(time.Time{})
	go func() {
		_, _ = l.conn.Read(make([]byte, 1))
		hungUp()
	}()
	go func() {
		for ctx.Err() == nil {
			l.send(hook.Response{Signal: hook.Waiting})
			select {
			case <-ctx.Done():
			case <-time.After(heartbeat):
			}
		}
	}()
}

// crashed logs where a panic came from, and not its value, which may quote a secret.
func (s *server) crashed() error {
	slog.Error("a call crashed", "stack", string(debug.Stack()))
	return errors.New("the daemon met a fault, and wrote it to " + s.dirs.Log())
}

func (s *server) respond(ctx context.Context, request hook.Request, waiting func()) (response hook.Response, err error) {
	defer func() {
		if recover() != nil {
			err = s.crashed()
		}
	}()
	if request.Agent == guard.ProxyAgent {
		return s.answerQuery(ctx, request, waiting)
	}
	client, ok := adapters.Named(request.Agent)
	if !ok {
		return response, fmt.Errorf("there is no adapter for an agent called %q", request.Agent)
	}
	event := agent.Event(request.Event)
	from := agent.Process{Dir: request.Dir, Env: request.Env}
	client, message, err := adapters.Read(client, event, request.Payload, from)
	if errors.Is(err, adapters.ErrHasOwnHook) {
		return answered(client.Reply(agent.Message{Event: event}, agent.Answer{Decision: agent.Abstain})), nil
	}
	if message.Likeness != (agent.Likeness{}) {
		message.Call = s.callID(message.Likeness)
	}
	if err == nil && max(len(message.Run), len(message.Call), len(message.ParentCall)) > maxID {
		err = fmt.Errorf("an id in the payload is longer than %d bytes", maxID)
	}
	var answer agent.Answer
	if err == nil {
		answer, err = s.answer(ctx, client, message, from, waiting)
	} else if event == agent.Pre {
		var ruling guard.Ruling
		ruling, err = s.guard.Refuse(client.Name(), err)
		message = agent.Message{Event: event}
		answer = explain(ruling, message)
	}
	if err != nil {
		return response, err
	}
	return answered(client.Reply(message, answer)), nil
}

func answered(reply agent.Reply) hook.Response {
	return hook.Response{Signal: hook.Answered, Exit: reply.Exit, Stdout: reply.Stdout, Stderr: reply.Stderr}
}

// callID stands in for an id that the agent does not give. It needs no memory, so a result finds its decision after a restart too.
func (s *server) callID(like agent.Likeness) string {
	return s.guard.Key.Digest("writ/call", []byte(like.Tool+"\x00"+edge.Original(like.Command)+"\x00"+like.Rest))[:24]
}
