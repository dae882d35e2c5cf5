package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/terminal"
)

// Exit statuses of a command that did not run. The second is a shell's for the same.
const (
	exitRefused  = 1
	exitNotFound = 127
)

// launch serves one call at the execution edge.
func (s *server) launch(ctx context.Context, session *edge.Session) {
	s.calls.Add(1)
	fail := func(code int, text string) {
		session.Say(terminal.Line(text))
		session.Finish(code, 0)
	}
	// One command's fault must not end every run's box.
	defer func() {
		if recover() != nil {
			fail(hook.NotRun, "writ: "+s.crashed().Error())
		}
	}()
	l := guard.Launch{
		Ticket: session.Ticket, Command: session.Command, Dir: session.Dir, Argv: session.Argv, Env: session.Env, Stdio: session.Stdio,
		Umask: int(session.Umask), MayWrite: session.MayWrite,
	}
	if l.Ticket != "" {
		l.Argv, l.Extra, l.Placeholders = session.Shell(), session.Extra, session.Placeholders
	} else {
		waiting := sync.OnceFunc(func() { session.Say("writ: waiting for the operator") })
		ruling, err := s.guard.DecideWords(ctx, session.Argv, session.Dir, forwarded(session.Env), waiting)
		if err != nil {
			fail(hook.NotRun, "writ: "+err.Error())
			return
		}
		if !ruling.Permits() {
			fail(exitRefused, explain(ruling, agent.Message{}).Text)
			return
		}
		l.Ticket = ruling.Ticket
	}

	execution, err := s.guard.Start(l)
	if errors.Is(err, guard.ErrNoProgram) {
		fail(exitNotFound, "writ: "+err.Error())
		return
	} else if err != nil {
		fail(hook.NotRun, "writ: "+err.Error())
		return
	}
	session.Started()
	ended := make(chan struct{})
	go relaySignals(ctx, session, execution, ended)
	exit, err := execution.Wait()
	close(ended)
	if err != nil {
		session.Say(terminal.Line(fmt.Sprint("writ: ", err)))
	}
	if hint := execution.Hint(exit, session.Tail()); hint != "" {
		session.Say(terminal.Line(hint))
	}
	session.Finish(exit.Code, exit.Signal)
}

func relaySignals(ctx context.Context, session *edge.Session, execution *guard.Execution, ended <-chan struct{}) {
	for {
		select {
		case signal := <-session.Signals:
			execution.Signal(signal)
		case <-ctx.Done():
			execution.Signal(os.Kill)
			return
		case <-ended:
			return
		}
	}
}

// forwarded keeps the variables that a hook would have sent.
func forwarded(environment []string) map[string]string {
	env := map[string]string{}
	for _, variable := range environment {
		if name, value, _ := strings.Cut(variable, "="); slices.Contains(hook.Forwarded, name) {
			env[name] = value
		}
	}
	return env
}
