package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// claude is the adapter for Claude Code.
type claude struct{}

type claudePayload struct {
	envelope

	Error      string  `json:"error"`
	DurationMS float64 `json:"duration_ms"`

	// Copilot and Cursor also run the hooks in Claude Code's settings, and send these.
	CopilotTimestamp jsontext.Value `json:"timestamp"`
	CursorVersion    jsontext.Value `json:"cursor_version"`
}

func (claude) Name() string { return "claude" }

func (c claude) Parse(event Event, payload []byte, from Process) (Message, error) {
	var p claudePayload
	if err := decode(payload, &p); err != nil {
		return Message{}, err
	}
	if p.ClaudeTurn == "" && (p.CodexTurn != "" || p.CopilotTimestamp != nil || p.CursorVersion != nil) {
		return Message{}, errors.New("the payload is another agent's, not Claude Code's")
	}
	m, err := p.message(event)
	if err != nil {
		return Message{}, err
	}
	if project := from.Env["CLAUDE_PROJECT_DIR"]; filepath.IsAbs(project) {
		m.Origin = project
	}
	if event == Post {
		m.Result = p.result()
	}
	if event == Pre || event == Prompt && p.Tool == "Bash" {
		m.CanPrompt = p.PermissionMode != "dontAsk" && !claudeIsHeadless(from.Env)
		if m.Action, err = claudeTools.action(c.Name(), p.toolCall(), from); err != nil {
			return Message{}, err
		}
	}
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		m.ReadOnly, m.KeepsDir, m.input = m.Planning, p.Tool == "Bash", p.Input
	}
	return m, nil
}

// claudeIsHeadless reports whether a program drives Claude Code, and so would
// be the one to answer its prompt. `claude -p` calls itself "sdk-cli".
func claudeIsHeadless(env map[string]string) bool {
	entry := env["CLAUDE_CODE_ENTRYPOINT"]
	return env["CLAUDE_CODE_SESSION_ATTENDED"] == "0" ||
		strings.HasPrefix(entry, "sdk-") || entry == "mcp" || entry == "claude-code-github-action"
}

func (p *claudePayload) result() Result {
	result := Result{Status: "ok", Duration: time.Duration(p.DurationMS * float64(time.Millisecond))}
	if p.EventName == "PostToolUseFailure" {
		result.Status = "failed"
		result.ExitCode = leadingNumber(p.Error, "Exit code ")
	}
	return result
}

// leadingNumber returns N from a text that starts with the label and then N.
func leadingNumber(text, label string) *int {
	var n int32 // a longer one is no exit code, and a record could not hold it
	if _, err := fmt.Sscanf(text, label+"%d", &n); err != nil {
		return nil
	}
	return new(int(n))
}

func (claude) Reply(to Message, answer Answer) Reply {
	switch {
	case to.Event == Prompt && answer.Decision == Permit:
		return Reply{Stdout: []byte(`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}` + "\n")}
	case to.Event == Post && to.Result.Status == "failed":
		return addContext("PostToolUseFailure", answer.Text)
	case to.Event != Pre:
		return tell(to.Event, answer.Text)
	}
	decision, runs := claudeDecisions[answer.Decision]
	switch {
	case !runs:
		return refuse(answer.Text)
	case answer.Command != "":
		return rewrite(to, decision, answer)
	// The prompt of a tool like ExitPlanMode is its whole purpose.
	case answer.Decision == Abstain, answer.Decision == Permit && to.Action.Op == action.Inert{}:
		return Reply{}
	}
	return decide(decision, answer.Text)
}

var claudeDecisions = map[Decision]string{Abstain: "", Permit: "allow", Ask: "ask"}
