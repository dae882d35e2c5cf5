// Package hook is the thin client that an agent starts for every tool call.
// It carries the payload to the daemon and the answer back, and refuses the call
// if anything goes wrong. It also stands in for a command that the daemon runs.
// Start-up is most of its cost, so it imports next to nothing.
package hook

import (
	"errors"
	"io"
	"os"
	"strconv"
	"time"
)

const (
	// patience is how long the daemon may be silent. While a person is being
	// asked, it sends a sign of life well within that.
	patience = 20 * time.Second
	// lastCall is inside the ten minutes for which the agents are told to wait.
	lastCall = 9*time.Minute + 30*time.Second
	attempts = 4
)

// Forwarded are the variables that analysis and the adapters need. The rest of
// the environment holds the agent's credentials, and stays here.
var Forwarded = []string{
	"HOME", "PATH", "SHELL", "TMPDIR", "USER", "CDPATH",
	"CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CONFIG_DIR", "CLAUDE_PID",
	"CODEX_HOME",
	"GEMINI_PROJECT_DIR", "GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
	"COPILOT_CLI", "COPILOT_PROJECT_DIR", "COPILOT_HOME", "COPILOT_ALLOW_ALL",
	"XDG_CONFIG_HOME", "CURSOR_PROJECT_DIR", "CURSOR_CONFIG_DIR",
}

// Environment returns the forwarded variables of this process.
func Environment() map[string]string {
	env := make(map[string]string, len(Forwarded))
	for _, name := range Forwarded {
		if value, ok := os.LookupEnv(name); ok {
			env[name] = value
		}
	}
	env["parent.pid"] = strconv.Itoa(os.Getppid()) // leads to the agent's command line; no variable has such a name
	return env
}

// Main runs the hook for `AGENT EVENT`, or the edge's client for `exec ...`, on
// the standard streams, and returns the exit status. program is the writ to
// start if no daemon is running.
func Main(program string, args []string) (exit int) {
	if len(args) > 0 && args[0] == Exec {
		return redeem(program, args[1:])
	}
	if len(args) != 2 {
		_, _ = os.Stderr.WriteString("usage: writ-hook AGENT EVENT\n\nAgents run this. `writ init` sets that up.\n")
		return 2
	}
	request := Request{Program: program, Agent: args[0], Event: args[1], Env: Environment()}
	// A panic's exit status would tell the agent not to stop, for ever.
	defer func() {
		if recover() != nil {
			exit = Failure(request.Agent, request.Event, errors.New("the hook crashed")).print()
		}
	}()
	response, err := askWithInput(request)
	if err != nil {
		response = Failure(request.Agent, request.Event, err)
	}
	return response.print()
}

func (r Response) print() int {
	if len(r.Stdout) > 0 {
		_, _ = os.Stdout.Write(r.Stdout)
	}
	if len(r.Stderr) > 0 {
		_, _ = os.Stderr.Write(r.Stderr)
	}
	return r.Exit
}

// ErrTooLarge is the error for a payload over [MaxPayload].
var ErrTooLarge = errors.New("the call is over the limit of " + strconv.Itoa(MaxPayload>>20) + " MB: split it into smaller ones")

func askWithInput(request Request) (response Response, err error) {
	if request.Payload, err = io.ReadAll(io.LimitReader(os.Stdin, MaxPayload+1)); err != nil {
		return response, err
	}
	if len(request.Payload) > MaxPayload {
		// An agent whose write fails may count the hook as broken, not as refusing.
		_, _ = io.CopyN(io.Discard, os.Stdin, 16*MaxPayload)
		return response, ErrTooLarge
	}
	request.Dir, _ = os.Getwd()
	return Ask(request, nil)
}

// Ask puts a request to the daemon, which it starts if need be. If gone closes
// while a person is being asked, it hangs up, so that no grant is spent on the call.
func Ask(request Request, gone <-chan struct{}) (response Response, err error) {
	if len(request.Payload) > MaxPayload {
		return response, ErrTooLarge
	}
	// Asking again is safe: a grant used by an answer that was lost stays used.
	deadline := time.Now().Add(lastCall)
	for range attempts {
		response, err = exchange(request, deadline, gone)
		if _, lost := errors.AsType[lostError](err); !lost {
			break
		}
	}
	return response, err
}

// A lostError is a daemon that went away, which a new one can make good.
type lostError struct{ error }

var (
	errSilent   = errors.New("the daemon did not answer in time")
	errGone     = errors.New("the call was cancelled")
	errRetiring = lostError{errors.New("the daemon keeps restarting")}
)

func exchange(request Request, deadline time.Time, gone <-chan struct{}) (Response, error) {
	conn, err := connect(request.Program)
	if err != nil {
		return Response{}, err
	}
	defer conn.Close()
	var ended chan struct{}
	err = request.Send(conn)
	for err == nil && time.Now().Before(deadline) {
		var response Response
		response, err = ReadResponse(conn)
		switch response.Signal {
		case Answered:
			return response, err
		case Retiring:
			return Response{}, errRetiring
		case Waiting:
			if gone != nil && ended == nil {
				ended = make(chan struct{})
				defer close(ended)
				go hangUpIf(gone, ended, conn)
			}
		}
	}
	select {
	case <-gone:
		return Response{}, errGone
	default:
	}
	if err == nil || os.IsTimeout(err) {
		return Response{}, errSilent
	}
	return Response{}, lostError{errors.New("the daemon stopped before it answered: " + err.Error())}
}

func hangUpIf(gone, ended <-chan struct{}, conn line) {
	select {
	case <-gone:
		if s, ok := conn.(interface{ hangUp() }); ok {
			s.hangUp()
		}
	case <-ended:
	}
}
