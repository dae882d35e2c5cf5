// Package codex adapts the Codex CLI to Writ.
package codex

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for the Codex CLI.
type Client struct{}

type hookPayload struct {
	protocol.Envelope

	Transcript string         `json:"transcript_path"`
	ParentCall string         `json:"parent_tool_use_id"`
	Remote     bool           `json:"tool_target_is_remote"`
	Response   jsontext.Value `json:"tool_response"`
}

// Name implements [agent.Client].
func (Client) Name() string { return "codex" }

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	var p hookPayload
	if err := protocol.Decode(payload, &p); err != nil {
		return agent.Message{}, err
	}
	if p.CodexTurn == "" && p.ClaudeTurn != "" {
		return agent.Message{}, errors.New("the payload is another agent's, not Codex's")
	}
	m, err := p.Message(event)
	if err != nil {
		return agent.Message{}, err
	}
	m.ParentCall = p.ParentCall

	// The model chooses the payload's cwd, call by call. Codex starts the hook
	// in the run's own folder, but a person may pipe a payload in from anywhere.
	if filepath.IsAbs(from.Dir) && (startedByCodex(from) || files.Within(from.Dir, p.Dir)) {
		m.Origin = from.Dir
	}
	if event == agent.Post {
		m.Result = p.result()
	}
	if event == agent.Pre {
		if m.Action, err = toolTable.Action(c.Name(), tools.CallIn(&p.Envelope), from); err != nil {
			return agent.Message{}, err
		}
		if p.Remote {
			m.Action.Op = nil // its paths say nothing about this machine
		}
	}
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		// A payload that names no turn was piped in by hand, and has no sandbox.
		if m.ReadOnly = m.Planning; !m.Planning && p.CodexTurn != "" {
			mayWrite, known := turnMayWrite(p.Transcript, p.CodexTurn)
			m.ReadOnly, m.ModeUnknown = !mayWrite, !known
		}
		m.Raw = p.Input
	}
	return m, nil
}

// startedByCodex looks for the folder of helper programs that Codex puts on
// PATH. It sets no variable of its own.
func startedByCodex(hook agent.Process) bool {
	return strings.Contains(hook.Env["PATH"], string(filepath.Separator)+"codex-arg0")
}

// result trusts an exit code only for a patch. For a command the response is
// the command's own output, which could claim anything.
func (p *hookPayload) result() agent.Result {
	var response string
	if p.Tool != "apply_patch" || json.Unmarshal(p.Response, &response, protocol.LenientText) != nil {
		return agent.Result{Status: "unknown"}
	}
	switch code := protocol.LeadingNumber(response, "Exit code: "); {
	case code == nil:
		return agent.Result{Status: "unknown"}
	case *code == 0:
		return agent.Result{Status: "ok", ExitCode: code}
	default:
		return agent.Result{Status: "failed", ExitCode: code}
	}
}

// Reply says "allow" only with a rewrite, where it lifts no prompt or sandbox,
// and never "ask". Codex counts anything else as a failed hook, and then blocks
// the call or runs it, depending on its settings.
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	switch {
	case to.Event != agent.Pre:
		return protocol.Tell(to.Event, answer.Text)
	case answer.Decision != agent.Abstain && answer.Decision != agent.Permit:
		return protocol.Refuse(answer.Text)
	case answer.Command != "":
		return protocol.Rewrite(to, "allow", agent.Answer{Command: answer.Command})
	}
	return agent.Reply{}
}
