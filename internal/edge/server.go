// Package edge is the daemon's end of the execution edge. It words the command
// that an agent runs in place of its own, and turns the client that this starts
// into a [Session]. Whether and where the command runs is for its caller to say.
package edge

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/home"
)

// farewell is how long a client has to hear the end of a call once the daemon is ending.
const farewell = 2 * time.Second

// A Call is a command that a client asks to have run. All of it is the client's word.
type Call = hook.Call

// A Server serves the edge's clients. Set its fields before first use.
type Server struct {
	// Serve runs or refuses one call, and ends with [Session.Finish]. Its
	// context ends if the client goes away first, or the daemon is ending.
	Serve func(ctx context.Context, s *Session)
	Dirs  home.Dirs
	// Client is how a shell starts the hook. By default it is the writ-hook
	// beside this program, or else this program's own `hook` command.
	Client []string

	mu     sync.Mutex
	door   *door
	closed bool
}

// Offer returns the command that an agent must run to redeem a ticket. keepDir
// is for an agent whose next command starts in the folder where this one ends.
// On Windows, which has no edge, the error is [errors.ErrUnsupported].
func (s *Server) Offer(ticket, command string, keepDir bool) (string, error) {
	if !validTicket.MatchString(ticket) {
		return "", errors.New("a ticket must be up to 128 letters, digits, dashes and underscores")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return "", net.ErrClosed
	}
	if s.door == nil {
		door, err := openDoor(hook.PipesIn(s.Dirs), s.serveSandboxed)
		if err != nil {
			return "", err
		}
		s.door = door
	}
	if s.Client == nil {
		s.Client = ownClient()
	}
	return rewrite(s.Client, ticket, command, keepDir)
}

// Adopt serves a connection whose request is for [hook.Exec], to its end.
func (s *Server) Adopt(ctx context.Context, conn net.Conn, request hook.Request) {
	_ = conn.SetDeadline(time.Time{})
	call, err := decode(request)
	s.attend(ctx, conn, call, err)
}

// serveSandboxed serves a client that came by named pipes. It takes only a call
// that was decided with the agent's mode in view, or the pipes would be a way
// out of a read-only sandbox for whatever runs in it.
func (s *Server) serveSandboxed(ctx context.Context, conn io.ReadWriteCloser, ticket string, request hook.Request) {
	call, err := decode(request)
	if err == nil && call.Ticket != ticket {
		err = errors.New("the call does not hold the ticket that it showed")
	}
	s.attend(ctx, conn, call, err)
}

func decode(request hook.Request) (Call, error) {
	call, err := hook.DecodeCall(request.Payload)
	if err == nil && (call.Ticket == "") == (len(call.Argv) == 0) {
		err = errors.New("a call needs either a ticket or a program")
	}
	call.Env = outsideSandbox(call.Env)
	return call, err
}

// attend runs a session for a call, or tells the client of the fault in it.
func (s *Server) attend(ctx context.Context, conn io.ReadWriteCloser, call Call, fault error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, func() { _ = conn.Close() }) })()
	var session *Session
	if fault == nil {
		session, fault = newSession(conn, call)
	}
	if fault != nil {
		_ = hook.Response{Signal: hook.Answered, Exit: hook.NotRun, Stderr: []byte(fault.Error())}.Send(conn)
		return
	}
	ctx, hungUp := context.WithCancel(ctx)
	defer hungUp()
	defer func() {
		if recover() != nil {
			slog.Error("a call at the edge crashed", "stack", string(debug.Stack()))
			session.Say("Writ met a fault, and wrote it to " + s.Dirs.Log() + ".")
		}
		session.Finish(hook.NotRun, 0)
	}()
	if (hook.Response{Signal: hook.Adopted}).Send(conn) == nil {
		go session.listen(hungUp)
		s.Serve(ctx, session)
	}
}

// Tidy removes the pipes of clients that asked for them and never came.
func (s *Server) Tidy(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.door != nil {
		s.door.tidy(now)
	}
}

// Close ends the calls that came by named pipes, and waits for them.
func (s *Server) Close() {
	s.mu.Lock()
	door := s.door
	s.door, s.closed = nil, true
	s.mu.Unlock()
	if door != nil {
		door.close()
	}
}
