// Package copilot adapts Copilot CLI to Writ.
package copilot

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

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for Copilot CLI.
type Client struct{}

// A hookPayload holds both of Copilot's formats. It uses the envelope's for
// a hook whose event is spelled as Claude Code spells it, except at a prompt.
type hookPayload struct {
	protocol.Envelope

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

// Name implements [agent.Client].
func (Client) Name() string { return "copilot" }

// borrows knows Copilot by its time stamp, which Claude Code does not send.
// Variables prove nothing: either agent may have started the other.
func borrows(payload []byte, _ agent.Process) bool {
	var p hookPayload
	return protocol.Decode(payload, &p) == nil && p.isCopilots()
}

func (p *hookPayload) isCopilots() bool {
	_, known := protocol.Events[p.EventName]
	return p.Timestamp != nil && p.ClaudeTurn == "" && p.CodexTurn == "" && (known || p.EventName == "" && p.OwnSession != "")
}

// fillEnvelope moves a payload in Copilot's own format into the envelope. It names no event, so its shape does.
func (p *hookPayload) fillEnvelope() {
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

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	var p hookPayload
	if err := protocol.Decode(payload, &p); err != nil {
		return agent.Message{}, err
	}
	if !p.isCopilots() {
		return agent.Message{}, errors.New("the payload is not Copilot CLI's")
	}
	if p.EventName == "" {
		if p.fillEnvelope(); protocol.Events[p.EventName] != event {
			return agent.Message{}, fmt.Errorf("the payload has the shape of a %s event, not of a %s event", protocol.Events[p.EventName], event)
		}
	}
	m, err := p.Message(event)
	if err != nil {
		return agent.Message{}, err
	}
	if project := from.Env["COPILOT_PROJECT_DIR"]; filepath.IsAbs(project) {
		m.Origin = project
	}
	if p.Parent != "" {
		if m.Run = runOf(cmp.Or(p.Agent, p.Session), p.Parent); event == agent.Stop {
			m.Event = agent.Aside
		}
	}
	switch {
	case event == agent.Pre:
		m.Likeness = p.likeness()
		err = c.propose(&m, &p, from)
	case event == agent.Post:
		m.Likeness, m.Result = p.likeness(), p.result()
	case event == agent.Prompt && p.isShell():
		command, _ := p.command()
		m.Action.Op = action.Shell{Command: command}
	}
	if err != nil {
		return agent.Message{}, err
	}
	return m, nil
}

func (c Client) propose(m *agent.Message, p *hookPayload, from agent.Process) (err error) {
	if m.Action, err = toolTable.Action(c.Name(), callOf(p.Tool, p.Dir, p.Input, from), from); err != nil {
		return err
	}
	if _, isShell := m.Action.Op.(action.Shell); isShell {
		// Copilot cannot see that a rewritten command would write while it plans.
		m.Planning = plans(m.Run, from)
		m.ReadOnly, m.Raw = m.Planning, p.Input
	}
	return nil
}

func (p *hookPayload) isShell() bool { return p.Tool == "bash" || p.Tool == "Bash" }

func (p *hookPayload) command() (command string, found bool) {
	var shell struct {
		Command string `json:"command"`
	}
	found = p.isShell() && protocol.Decode(p.Input, &shell) == nil
	return shell.Command, found
}

func (p *hookPayload) likeness() agent.Likeness {
	if command, found := p.command(); found {
		return agent.Likeness{Tool: p.Tool, Command: protocol.WithoutCR(command)}
	}
	return agent.Likeness{Tool: p.Tool, Rest: string(p.Input)}
}

// exitLine is the line that Copilot puts after the output of a command that has ended.
var exitLine = regexp.MustCompile(`^<shellId: [\w.-]+ completed with exit code (-?\d{1,9})>$`)

func (p *hookPayload) result() agent.Result {
	switch {
	case p.Outcome.Type != "success":
		return agent.Result{Status: "failed"}
	case !p.isShell():
		return agent.Result{Status: "ok"}
	}
	text := []byte(p.Outcome.Text)
	last := exitLine.FindSubmatch(text[bytes.LastIndexByte(text, '\n')+1:])
	if last == nil { // it may still be running
		return agent.Result{Status: "unknown"}
	}
	code, _ := strconv.Atoi(string(last[1]))
	if code != 0 {
		return agent.Result{Status: "failed", ExitCode: &code}
	}
	return agent.Result{Status: "ok", ExitCode: &code}
}

// A hookOutput is the flat answer, which Copilot reads in both formats.
type hookOutput struct {
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
	Behavior string `json:"behavior,omitempty"`

	Input map[string]jsontext.Value `json:"modifiedArgs,omitempty"`
}

// Reply never says "allow" before a call, as that would lift the user's deny rules.
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	switch {
	case to.Event == agent.Pre:
		return decide(to, answer)
	case to.Event == agent.Stop:
		return protocol.Tell(agent.Stop, answer.Text)
	case to.Event == agent.Prompt && answer.Decision == agent.Permit:
		return protocol.Print(hookOutput{Behavior: "allow"})
	case (to.Event == agent.Start || to.Event == agent.Post) && answer.Text != "":
		return protocol.Print(hookOutput{Context: answer.Text})
	}
	return agent.Reply{}
}

// decide never says "ask". Copilot would drop the rewrite that came with it, and in
// its assisted mode, which no payload shows, a model answers in the person's place.
func decide(to agent.Message, answer agent.Answer) agent.Reply {
	var output hookOutput
	switch {
	case answer.Decision != agent.Permit && answer.Decision != agent.Abstain:
		return refusal(answer.Text)
	case answer.Command == "":
		return agent.Reply{}
	case json.Unmarshal(to.Raw, &output.Input, protocol.LenientText) != nil:
		return refusal(protocol.NotACommand)
	}
	output.Input["command"], _ = json.Marshal(answer.Command, protocol.LenientText)
	return protocol.Print(output)
}

func refusal(reason string) agent.Reply {
	reply := protocol.Refuse(reason)
	reply.Stdout = protocol.Print(hookOutput{Decision: "deny", Reason: string(bytes.TrimSuffix(reply.Stderr, []byte("\n")))}).Stdout
	return reply
}
