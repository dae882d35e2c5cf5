package agent

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// codex is the adapter for the Codex CLI.
type codex struct{}

type codexPayload struct {
	envelope

	Transcript string         `json:"transcript_path"`
	ParentCall string         `json:"parent_tool_use_id"`
	Remote     bool           `json:"tool_target_is_remote"`
	Response   jsontext.Value `json:"tool_response"`
}

func (codex) Name() string { return "codex" }

func (c codex) Parse(event Event, payload []byte, from Process) (Message, error) {
	var p codexPayload
	if err := decode(payload, &p); err != nil {
		return Message{}, err
	}
	if p.CodexTurn == "" && p.ClaudeTurn != "" {
		return Message{}, errors.New("the payload is another agent's, not Codex's")
	}
	m, err := p.message(event)
	if err != nil {
		return Message{}, err
	}
	m.ParentCall = p.ParentCall

	// The model chooses the payload's cwd, call by call. Codex starts the hook
	// in the run's own folder, but a person may pipe a payload in from anywhere.
	if filepath.IsAbs(from.Dir) && (startedByCodex(from) || within(from.Dir, p.Dir)) {
		m.Origin = from.Dir
	}
	if event == Post {
		m.Result = p.result()
	}
	if event == Pre {
		if m.Action, err = codexTools.action(c.Name(), p.toolCall(), from); err != nil {
			return Message{}, err
		}
		if p.Remote {
			m.Action.Op = nil // its paths say nothing about this machine
		}
	}
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		// A payload that names no turn was piped in by hand, and has no sandbox.
		if m.ReadOnly = m.Planning; !m.Planning && p.CodexTurn != "" {
			mayWrite, known := codexTurnMayWrite(p.Transcript, p.CodexTurn)
			m.ReadOnly, m.ModeUnknown = !mayWrite, !known
		}
		m.input = p.Input
	}
	return m, nil
}

// startedByCodex looks for the folder of helper programs that Codex puts on
// PATH. It sets no variable of its own.
func startedByCodex(hook Process) bool {
	return strings.Contains(hook.Env["PATH"], string(filepath.Separator)+"codex-arg0")
}

// result trusts an exit code only for a patch. For a command the response is
// the command's own output, which could claim anything.
func (p *codexPayload) result() Result {
	var response string
	if p.Tool != "apply_patch" || json.Unmarshal(p.Response, &response, lenientText) != nil {
		return Result{Status: "unknown"}
	}
	switch code := leadingNumber(response, "Exit code: "); {
	case code == nil:
		return Result{Status: "unknown"}
	case *code == 0:
		return Result{Status: "ok", ExitCode: code}
	default:
		return Result{Status: "failed", ExitCode: code}
	}
}

// Reply says "allow" only with a rewrite, where it lifts no prompt or sandbox,
// and never "ask". Codex counts anything else as a failed hook, and then blocks
// the call or runs it, depending on its settings.
func (codex) Reply(to Message, answer Answer) Reply {
	switch {
	case to.Event != Pre:
		return tell(to.Event, answer.Text)
	case answer.Decision != Abstain && answer.Decision != Permit:
		return refuse(answer.Text)
	case answer.Command != "":
		return rewrite(to, "allow", Answer{Command: answer.Command})
	}
	return Reply{}
}
