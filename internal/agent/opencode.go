package agent

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/action"
)

// opencode is the adapter for OpenCode, whose plugin (setup/opencode.js) speaks the generic protocol.
type opencode struct{ generic }

type opencodePayload struct {
	genericPayload

	Servers []string       `json:"servers"` // the MCP servers in its settings
	Rules   []opencodeRule `json:"rules"`
}

func (opencode) Name() string { return "opencode" }

func (o opencode) Parse(event Event, payload []byte, from Process) (Message, error) {
	var p opencodePayload
	if err := decode(payload, &p); err != nil {
		return Message{}, err
	}
	m, err := p.message(o, event, p.mcpCall(), from)
	if _, isShell := m.Action.Op.(action.Shell); !isShell {
		return m, err
	}
	var input struct {
		Workdir string `json:"workdir"`
	}
	if json.Unmarshal(p.Input, &input, lenientText) != nil {
		return Message{}, fmt.Errorf("%s call: workdir is not a string", p.Tool)
	}
	m.Action.Dir, m.input = resolve(p.Dir, input.Workdir), payload
	return m, nil
}

var notInToolName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// mcpCall reads a name of the form SERVER_TOOL. A name that fits two servers is an unknown tool.
func (p *opencodePayload) mcpCall() (op action.Op) {
	for _, server := range p.Servers {
		if tool, fits := strings.CutPrefix(p.Tool, notInToolName.ReplaceAllString(server, "_")+"_"); fits && tool != "" {
			if op != nil {
				return nil
			}
			op = action.CallMCP{Server: server, Tool: tool}
		}
	}
	return op
}
