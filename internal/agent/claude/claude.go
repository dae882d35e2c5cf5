// Package claude adapts Claude Code to Writ.
package claude

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for Claude Code.
type Client struct{}

type hookPayload struct {
	protocol.Envelope

	Error      string  `json:"error"`
	DurationMS float64 `json:"duration_ms"`

	// Copilot and Cursor also run the hooks in Claude Code's settings, and send these.
	CopilotTimestamp jsontext.Value `json:"timestamp"`
	CursorVersion    jsontext.Value `json:"cursor_version"`
}

// Name implements [agent.Client].
func (Client) Name() string { return "claude" }

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	var p hookPayload
	if err := protocol.Decode(payload, &p); err != nil {
		return agent.Message{}, err
	}
	if p.ClaudeTurn == "" && (p.CodexTurn != "" || p.CopilotTimestamp != nil || p.CursorVersion != nil) {
		return agent.Message{}, errors.New("the payload is another agent's, not Claude Code's")
	}
	m, err := p.Message(event)
	if err != nil {
		return agent.Message{}, err
	}
	if project := from.Env["CLAUDE_PROJECT_DIR"]; filepath.IsAbs(project) {
		m.Origin = project
	}
	if event == agent.Post {
		m.Result = p.result()
	}
	if event == agent.Pre || event == agent.Prompt && p.Tool == "Bash" {
		m.CanPrompt = p.PermissionMode != "dontAsk" && !isHeadless(from.Env)
		if m.Action, err = toolTable.Action(c.Name(), tools.CallIn(&p.Envelope), from); err != nil {
			return agent.Message{}, err
		}
	}
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		m.ReadOnly, m.KeepsDir, m.Raw = m.Planning, p.Tool == "Bash", p.Input
	}
	return m, nil
}

// isHeadless reports whether a program drives Claude Code, and so would
// be the one to answer its prompt. `claude -p` calls itself "sdk-cli".
func isHeadless(env map[string]string) bool {
	entry := env["CLAUDE_CODE_ENTRYPOINT"]
	return env["CLAUDE_CODE_SESSION_ATTENDED"] == "0" ||
		strings.HasPrefix(entry, "sdk-") || entry == "mcp" || entry == "claude-code-github-action"
}

func (p *hookPayload) result() agent.Result {
	result := agent.Result{Status: "ok", Duration: time.Duration(p.DurationMS * float64(time.Millisecond))}
	if p.EventName == "PostToolUseFailure" {
		result.Status = "failed"
		result.ExitCode = protocol.LeadingNumber(p.Error, "Exit code ")
	}
	return result
}

// Reply implements [agent.Client].
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	switch {
	case to.Event == agent.Prompt && answer.Decision == agent.Permit:
		return agent.Reply{Stdout: []byte(`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}` + "\n")}
	case to.Event == agent.Post && to.Result.Status == "failed":
		return protocol.AddContext("PostToolUseFailure", answer.Text)
	case to.Event != agent.Pre:
		return protocol.Tell(to.Event, answer.Text)
	}
	decision, runs := decisions[answer.Decision]
	switch {
	case !runs:
		return protocol.Refuse(answer.Text)
	case answer.Command != "":
		return protocol.Rewrite(to, decision, answer)
	// The prompt of a tool like ExitPlanMode is its whole purpose.
	case answer.Decision == agent.Abstain, answer.Decision == agent.Permit && to.Action.Op == action.Inert{}:
		return agent.Reply{}
	}
	return protocol.Decide(decision, answer.Text)
}

var decisions = map[agent.Decision]string{agent.Abstain: "", agent.Permit: "allow", agent.Ask: "ask"}
