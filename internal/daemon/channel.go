package daemon

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hook"
)

const (
	checkEvent     = "check"
	operationAgent = "do" // the event then names an operation

	maxBoxCalls = 16
	maxBoxCall  = 1 << 20
)

// A Checked is a verdict that changed nothing and was not recorded.
type Checked struct {
	policy.Decision
	policy.Question
	Judged bool `json:"judged"` // policy gave it, and not a failure on the way
}

// Check judges one Claude Code pre-tool payload. If workspace is empty, the payload decides it.
func Check(assessor *guard.Assessor, payload []byte, from agent.Process, workspace string) Checked {
	claude, _ := adapters.Named("claude")
	var result guard.Assessment
	if message, err := claude.Parse(agent.Pre, payload, from); err != nil {
		result = guard.Unreadable(claude.Name(), err)
	} else {
		if workspace == "" {
			workspace = assessor.WorkspaceOf(message.Origin)
		}
		result = assessor.Assess(guard.Proposal{Action: message.Action, Workspace: workspace, Env: from.Env})
	}
	return checked(result)
}

func checked(a guard.Assessment) Checked { return Checked{a.Decision, a.Question, a.Judged()} }

// serveChannel answers the one socket inside a box. Contained code may ask what a
// verdict would be, propose an outcome and ask for a gate. It may not speak as
// the agent's hook, or it could report results and answers that never were.
func (s *server) serveChannel(_, workspace string, conn net.Conn) {
	defer conn.Close()
	if request, forGate := s.hear(workspace, conn); forGate {
		s.operateFor(workspace, conn, request)
	}
}

// operateFor carries out an operation for an agent in a workspace.
func (s *server) operateFor(workspace string, conn net.Conn, request hook.Request) {
	defer s.boxCalls.Add(-1)
	if s.boxCalls.Add(1) > maxBoxCalls || len(request.Payload) > maxBoxCall {
		return
	}
	ctx, hungUp := context.WithCancel(s.gate.Life)
	defer hungUp()
	_ = conn.SetDeadline(time.Time{})
	go func() {
		_, _ = conn.Read(make([]byte, 1))
		hungUp()
	}()
	s.operate(ctx, impatient{conn}, func() {}, request.Event, request.Payload, caller{workspace: workspace})
}

// An impatient writer lets no box hold a workspace's turn by not reading.
type impatient struct{ net.Conn }

func (w impatient) Write(data []byte) (int, error) {
	_ = w.SetWriteDeadline(time.Now().Add(ioTimeout))
	return w.Conn.Write(data)
}

// hear reads a request, and answers it unless it is for the gate.
func (s *server) hear(workspace string, conn net.Conn) (request hook.Request, forGate bool) {
	// Judging can take much memory, and there is no limit to how often a box may ask.
	s.channel.Lock()
	defer s.channel.Unlock()
	_ = conn.SetDeadline(time.Now().Add(ioTimeout))
	request, err := hook.ReadRequest(conn)
	response := hook.Response{Signal: hook.Answered}
	switch {
	case err != nil:
	case request.Agent == operationAgent:
		return request, true
	case request.Event == checkEvent:
		response.Stdout, err = json.Marshal(Check(s.guard.Assessor, request.Payload, agent.Process{Dir: request.Dir, Env: request.Env}, workspace))
	default:
		err = errors.New("inside the box, Writ can only be asked to check a command or the work")
	}
	if err != nil {
		response = hook.Failure(request.Agent, request.Event, err)
	}
	_ = response.Send(conn)
	return request, false
}

// CheckByChannel is [Check] from inside a box, where the rules cannot be seen.
func CheckByChannel(socket string, payload []byte, from agent.Process) (result Checked, err error) {
	conn, err := dial(context.Background(), socket)
	if err != nil {
		return result, err
	}
	defer conn.Close()
	if err := (hook.Request{Event: checkEvent, Dir: from.Dir, Env: from.Env, Payload: payload}).Send(conn); err != nil {
		return result, err
	}
	response, err := hook.ReadResponse(conn)
	if err == nil && response.Exit != 0 {
		err = errors.New(string(response.Stderr))
	}
	if err == nil {
		err = json.Unmarshal(response.Stdout, &result)
	}
	return result, err
}
