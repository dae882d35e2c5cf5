package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// copilot is the adapter for Copilot CLI.
type copilot struct{}

// A copilotPayload holds both of Copilot's formats. It uses the envelope's for
// a hook whose event is spelled as Claude Code spells it, except at a prompt.
type copilotPayload struct {
	envelope

	Timestamp jsontext.Value `json:"timestamp"`
	Error     jsontext.Value `json:"error"`

	OwnSession string         `json:"sessionId"`
	OwnTool    string         `json:"toolName"`
	OwnInput   jsontext.Value `json:"toolArgs"`
	Asked      jsontext.Value `json:"toolInput"`
	OwnStop    string         `json:"stopReason"`
	OwnAgent   string         `json:"agentId"`
	OwnParent  string         `json:"parentAgentId"`
	OwnOutcome struct {
		Type string `json:"resultType"`
		Text string `json:"textResultForLlm"`
	} `json:"toolResult"`

	Agent   string `json:"agent_id"`
	Parent  string `json:"parent_agent_id"`
	Outcome struct {
		Type string `json:"result_type"`
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
}

func (copilot) Name() string { return "copilot" }

// copilotBorrows knows Copilot by its time stamp, which Claude Code does not send.
// Variables prove nothing: either agent may have started the other.
func copilotBorrows(payload []byte, _ Process) bool {
	var p copilotPayload
	return decode(payload, &p) == nil && p.isCopilots()
}

func (p *copilotPayload) isCopilots() bool {
	_, known := hookEvents[p.EventName]
	return p.Timestamp != nil && p.ClaudeTurn == "" && p.CodexTurn == "" && (known || p.EventName == "" && p.OwnSession != "")
}

// fillEnvelope moves a payload in Copilot's own format into the envelope. It names no event, so its shape does.
func (p *copilotPayload) fillEnvelope() {
	p.Session, p.Tool, p.Input, p.Agent, p.Parent = p.OwnSession, p.OwnTool, p.OwnInput, p.OwnAgent, p.OwnParent
	p.Outcome.Type, p.Outcome.Text = p.OwnOutcome.Type, p.OwnOutcome.Text
	switch {
	case p.Asked != nil:
		p.EventName, p.Input = "PermissionRequest", p.Asked
	case p.Outcome.Type != "" || p.Tool != "" && p.Error != nil:
		p.EventName = "PostToolUse"
	case p.Tool != "" || p.Input != nil:
		p.EventName = "PreToolUse"
	case p.OwnStop != "":
		p.EventName = "Stop"
	default:
		p.EventName = "SessionStart"
	}
}

func (c copilot) Parse(event Event, payload []byte, from Process) (Message, error) {
	var p copilotPayload
	if err := decode(payload, &p); err != nil {
		return Message{}, err
	}
	if !p.isCopilots() {
		return Message{}, errors.New("the payload is not Copilot CLI's")
	}
	if p.EventName == "" {
		if p.fillEnvelope(); hookEvents[p.EventName] != event {
			return Message{}, fmt.Errorf("the payload has the shape of a %s event, not of a %s event", hookEvents[p.EventName], event)
		}
	}
	m, err := p.message(event)
	if err != nil {
		return Message{}, err
	}
	if project := from.Env["COPILOT_PROJECT_DIR"]; filepath.IsAbs(project) {
		m.Origin = project
	}
	if p.Parent != "" {
		if m.Run = copilotRun(cmp.Or(p.Agent, p.Session), p.Parent); event == Stop {
			m.Event = Aside
		}
	}
	switch {
	case event == Pre:
		m.Likeness = p.likeness()
		err = c.propose(&m, &p, from)
	case event == Post:
		m.Likeness, m.Result = p.likeness(), p.result()
	case event == Prompt && p.isShell():
		command, _ := p.command()
		m.Action.Op = action.Shell{Command: command}
	}
	if err != nil {
		return Message{}, err
	}
	return m, nil
}

func (c copilot) propose(m *Message, p *copilotPayload, from Process) (err error) {
	if m.Action, err = copilotTools.action(c.Name(), copilotCall(p.Tool, p.Dir, p.Input, from), from); err != nil {
		return err
	}
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		// Copilot cannot see that a rewritten command would write while it plans.
		m.Planning = copilotPlans(m.Run, from)
		m.ReadOnly, m.input = m.Planning, p.Input
	}
	return nil
}

func (p *copilotPayload) isShell() bool { return p.Tool == "bash" || p.Tool == "Bash" }

func (p *copilotPayload) command() (command string, found bool) {
	var shell struct {
		Command string `json:"command"`
	}
	found = p.isShell() && decode(p.Input, &shell) == nil
	return shell.Command, found
}

func (p *copilotPayload) likeness() Likeness {
	if command, found := p.command(); found {
		return Likeness{Tool: p.Tool, Command: withoutCR(command)}
	}
	return Likeness{Tool: p.Tool, Rest: string(p.Input)}
}

// copilotExit is the line that Copilot puts after the output of a command that has ended.
var copilotExit = regexp.MustCompile(`^<shellId: [\w.-]+ completed with exit code (-?\d{1,9})>$`)

func (p *copilotPayload) result() Result {
	switch {
	case p.Outcome.Type != "success":
		return Result{Status: "failed"}
	case !p.isShell():
		return Result{Status: "ok"}
	}
	text := []byte(p.Outcome.Text)
	last := copilotExit.FindSubmatch(text[bytes.LastIndexByte(text, '\n')+1:])
	if last == nil { // it may still be running
		return Result{Status: "unknown"}
	}
	code, _ := strconv.Atoi(string(last[1]))
	if code != 0 {
		return Result{Status: "failed", ExitCode: &code}
	}
	return Result{Status: "ok", ExitCode: &code}
}

// A copilotOutput is the flat answer, which Copilot reads in both formats.
type copilotOutput struct {
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
	Behavior string `json:"behavior,omitempty"`

	Input map[string]jsontext.Value `json:"modifiedArgs,omitempty"`
}

func (output copilotOutput) reply() Reply {
	line, _ := json.Marshal(output, lenientText, json.Deterministic(true)) // strings and parsed values
	return Reply{Stdout: append(line, '\n')}
}

// Reply never says "allow" before a call, as that would lift the user's deny rules.
func (copilot) Reply(to Message, answer Answer) Reply {
	switch {
	case to.Event == Pre:
		return copilotDecide(to, answer)
	case to.Event == Stop:
		return tell(Stop, answer.Text)
	case to.Event == Prompt && answer.Decision == Permit:
		return copilotOutput{Behavior: "allow"}.reply()
	case (to.Event == Start || to.Event == Post) && answer.Text != "":
		return copilotOutput{Context: answer.Text}.reply()
	}
	return Reply{}
}

// copilotDecide never says "ask". Copilot would drop the rewrite that came with it, and in
// its assisted mode, which no payload shows, a model answers in the person's place.
func copilotDecide(to Message, answer Answer) Reply {
	var output copilotOutput
	switch {
	case answer.Decision != Permit && answer.Decision != Abstain:
		return copilotRefuse(answer.Text)
	case answer.Command == "":
		return Reply{}
	case json.Unmarshal(to.input, &output.Input, lenientText) != nil:
		return copilotRefuse(notACommand)
	}
	output.Input["command"], _ = json.Marshal(answer.Command, lenientText)
	return output.reply()
}

func copilotRefuse(reason string) Reply {
	reply := refuse(reason)
	reply.Stdout = copilotOutput{Decision: "deny", Reason: string(bytes.TrimSuffix(reply.Stderr, []byte("\n")))}.reply().Stdout
	return reply
}
