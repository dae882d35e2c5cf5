// Package opencode adapts OpenCode to Writ.
package opencode

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/generic"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
)

// Client is the adapter for OpenCode, whose plugin (setup/opencode.js) speaks the generic protocol.
type Client struct{}

type hookPayload struct {
	generic.Payload

	Servers []string         `json:"servers"` // the MCP servers in its settings
	Rules   []permissionRule `json:"rules"`
}

// Name implements [agent.Client].
func (Client) Name() string { return "opencode" }

// Parse implements [agent.Client].
func (c Client) Parse(event agent.Event, payload []byte, from agent.Process) (agent.Message, error) {
	var p hookPayload
	if err := protocol.Decode(payload, &p); err != nil {
		return agent.Message{}, err
	}
	m, err := p.Message(c.Name(), toolTable, event, p.mcpCall(), from)
	if _, isShell := m.Action.Op.(action.Shell); !isShell {
		return m, err
	}
	var input struct {
		Workdir string `json:"workdir"`
	}
	if json.Unmarshal(p.Input, &input, protocol.LenientText) != nil {
		return agent.Message{}, fmt.Errorf("%s call: workdir is not a string", p.Tool)
	}
	m.Action.Dir, m.Raw = files.Resolve(p.Dir, input.Workdir), payload
	return m, nil
}

var notInToolName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// mcpCall reads a name of the form SERVER_TOOL. A name that fits two servers is an unknown tool.
func (p *hookPayload) mcpCall() (op action.Op) {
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
