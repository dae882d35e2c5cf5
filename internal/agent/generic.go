package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/action"
)

// generic is the adapter for a home-made agent. docs/agents/generic.md is its protocol.
type generic struct{}

// A genericPayload is Writ's own envelope, which OpenCode's plugin also sends.
type genericPayload struct {
	Run      string         `json:"run"`
	Dir      string         `json:"dir"`
	Call     string         `json:"call"`
	Tool     string         `json:"tool"`
	Input    jsontext.Value `json:"input"`
	Planning bool           `json:"planning"`
	Status   string         `json:"status"`
	ExitCode *int32         `json:"exit_code"`
}

type genericAnswer struct {
	Decision string `json:"decision,omitempty"`
	Command  string `json:"command,omitempty"`
	Message  string `json:"message,omitempty"`
}

func (generic) Name() string { return "generic" }

func (g generic) Parse(event Event, payload []byte, from Process) (Message, error) {
	var p genericPayload
	if err := decode(payload, &p); err != nil {
		return Message{}, err
	}
	return p.message(g, event, nil, from)
}

// message reads the payload with a client's tools. mcp is set if the tool is an MCP server's.
func (p *genericPayload) message(client Client, event Event, mcp action.Op, from Process) (m Message, err error) {
	if err := p.check(event); err != nil {
		return Message{}, err
	}
	m = Message{Event: event, Run: p.Run, Origin: p.Dir, Call: p.Call}
	switch event {
	case Pre:
		if m.Action, err = client.About().tools.action(client.Name(), toolCall{p.Tool, p.Dir, p.Input, mcp}, from); err != nil {
			return Message{}, err
		}
		_, isShell := m.Action.Op.(action.Shell)
		m.Planning, m.ReadOnly = p.Planning, p.Planning && isShell
	case Post:
		m.Result.Status = p.Status
		if p.ExitCode != nil {
			m.Result.ExitCode = new(int(*p.ExitCode))
		}
	}
	return m, nil
}

// check also tells the events apart, as the payload does not name its own.
func (p *genericPayload) check(event Event) error {
	isCall := event == Pre || event == Post
	switch {
	case !isCall && event != Start && event != Stop:
		return fmt.Errorf("there is no event %.40q: use start, pre, post or stop", event)
	case p.Run == "":
		return errors.New("the payload has no run")
	case !filepath.IsAbs(p.Dir):
		return fmt.Errorf("the payload's dir is %.200q, which is not an absolute path", p.Dir)
	case isCall && p.Call == "":
		return errors.New("the payload has no call")
	case !isCall && p.Call != "":
		return fmt.Errorf("the payload has a call, so it is not a %s event", event)
	case event == Pre && p.Tool == "":
		return errors.New("the payload has no tool")
	case event != Post && p.Status != "":
		return fmt.Errorf("the payload has a status, so it is not a %s event", event)
	case event == Post && !slices.Contains([]string{"ok", "failed", "unknown"}, p.Status):
		return fmt.Errorf("the payload's status is %.40q, and must be ok, failed or unknown", p.Status)
	}
	return nil
}

func (generic) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }

// Reply always prints an object, so that silence can only mean a fault.
func (generic) Reply(to Message, answer Answer) Reply {
	switch runs := answer.Decision == Permit || answer.Decision == Abstain; {
	case to.Event == Stop && answer.Text != "":
		return genericAnswer{Decision: "continue", Message: answer.Text}.reply()
	case to.Event != Pre:
		return genericAnswer{Message: answer.Text}.reply()
	case runs && answer.Command != "":
		// Its own word, so that an agent which knows only "allow" does not run the original outside the box.
		return genericAnswer{Decision: "replace", Command: answer.Command}.reply()
	case runs:
		return genericAnswer{Decision: "allow"}.reply()
	}
	reason := cmp.Or(strings.TrimSpace(answer.Text), "Writ refused this call.")
	reply := refuse(reason)
	reply.Stdout = genericAnswer{Decision: "deny", Message: reason}.reply().Stdout
	return reply
}

func (a genericAnswer) reply() Reply {
	line, _ := json.Marshal(a, lenientText) // strings cannot fail, as invalid text is tolerated
	return Reply{Stdout: append(line, '\n')}
}
