// Package generic is the protocol that Writ offers to an agent with no hooks of its own.
package generic

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for a home-made agent. docs/agents/generic.md is its protocol.
type Client struct{}

// A Payload is Writ's own envelope, which OpenCode's plugin also sends.
type Payload struct {
	Run      string         `json:"run"`
	Dir      string         `json:"dir"`
	Call     string         `json:"call"`
	Tool     string         `json:"tool"`
	Input    jsontext.Value `json:"input"`
	Planning bool           `json:"planning"`
	Status   string         `json:"status"`
	ExitCode *int32         `json:"exit_code"`
}

type hookOutput struct {
	Decision string `json:"decision,omitempty"`
	Command  string `json:"command,omitempty"`
	Message  string `json:"message,omitempty"`
}

// Name implements [agent.Client].
func (Client) Name() string { return "generic" }

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	var p Payload
	if err := protocol.Decode(payload, &p); err != nil {
		return agent.Message{}, err
	}
	return p.Message(c.Name(), toolTable, event, nil, from)
}

// Message reads the payload with the name and tools of the client that sent it. mcp is set if the tool is an MCP server's.
func (p *Payload) Message(name string, table tools.Table, event agent.Event, mcp action.Op, from agent.Process) (m agent.Message, err error) {
	if err := p.check(event); err != nil {
		return agent.Message{}, err
	}
	m = agent.Message{Event: event, Run: p.Run, Origin: p.Dir, Call: p.Call}
	switch event {
	case agent.Pre:
		if m.Action, err = table.Action(name, tools.Call{Tool: p.Tool, Dir: p.Dir, Input: p.Input, MCP: mcp}, from); err != nil {
			return agent.Message{}, err
		}
		_, isShell := m.Action.Op.(action.Shell)
		m.Planning, m.ReadOnly = p.Planning, p.Planning && isShell
	case agent.Post:
		m.Result.Status = p.Status
		if p.ExitCode != nil {
			m.Result.ExitCode = new(int(*p.ExitCode))
		}
	}
	return m, nil
}

// check also tells the events apart, as the payload does not name its own.
func (p *Payload) check(event agent.Event) error {
	isCall := event == agent.Pre || event == agent.Post
	switch {
	case !isCall && event != agent.Start && event != agent.Stop:
		return fmt.Errorf("there is no event %.40q: use start, pre, post or stop", event)
	case p.Run == "":
		return errors.New("the payload has no run")
	case !filepath.IsAbs(p.Dir):
		return fmt.Errorf("the payload's dir is %.200q, which is not an absolute path", p.Dir)
	case isCall && p.Call == "":
		return errors.New("the payload has no call")
	case !isCall && p.Call != "":
		return fmt.Errorf("the payload has a call, so it is not a %s event", event)
	case event == agent.Pre && p.Tool == "":
		return errors.New("the payload has no tool")
	case event != agent.Post && p.Status != "":
		return fmt.Errorf("the payload has a status, so it is not a %s event", event)
	case event == agent.Post && !slices.Contains([]string{"ok", "failed", "unknown"}, p.Status):
		return fmt.Errorf("the payload's status is %.40q, and must be ok, failed or unknown", p.Status)
	}
	return nil
}

// Objects implements [agent.Client].
func (Client) Objects(agent.Message, agent.Process, []string) (agent.Decision, string) {
	return agent.Abstain, ""
}

// Reply always prints an object, so that silence can only mean a fault.
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	switch runs := answer.Decision == agent.Permit || answer.Decision == agent.Abstain; {
	case to.Event == agent.Stop && answer.Text != "":
		return protocol.Print(hookOutput{Decision: "continue", Message: answer.Text})
	case to.Event != agent.Pre:
		return protocol.Print(hookOutput{Message: answer.Text})
	case runs && answer.Command != "":
		// Its own word, so that an agent which knows only "allow" does not run the original outside the box.
		return protocol.Print(hookOutput{Decision: "replace", Command: answer.Command})
	case runs:
		return protocol.Print(hookOutput{Decision: "allow"})
	}
	reason := cmp.Or(strings.TrimSpace(answer.Text), "Writ refused this call.")
	reply := protocol.Refuse(reason)
	reply.Stdout = protocol.Print(hookOutput{Decision: "deny", Message: reason}).Stdout
	return reply
}
