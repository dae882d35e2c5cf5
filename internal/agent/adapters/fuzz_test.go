//go:build unix

package adapters

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// FuzzAdapters gives every adapter every payload, and words each kind of answer to what it makes of it.
func FuzzAdapters(f *testing.F) {
	for _, client := range All() {
		seed, err := json.Marshal(client.About().Propose("run-1", "/app", "ls"), json.Deterministic(true))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed, "Why \"not\"\xff")
		f.Add(seed[:len(seed)/2], "")
		// Each tool's name, with the arguments that tools commonly have.
		for _, tool := range client.About().Tools {
			f.Add(renamed(f, client, seed, tool), " ")
		}
	}
	f.Fuzz(func(t *testing.T, payload []byte, text string) {
		for _, client := range All() {
			for _, event := range []agent.Event{agent.Start, agent.Pre, agent.Prompt, agent.Post, agent.Stop} {
				m, err := client.Parse(event, payload, agenttest.InProject)
				if err != nil {
					m = agent.Message{Event: event}
				} else if m.Run == "" || m.Event == agent.Pre && (!filepath.IsAbs(m.Action.Dir) || !filepath.IsAbs(m.Origin) || m.Action.Agent != client.Name()) {
					t.Errorf("%s took a %s event for %+v", client.Name(), event, m)
				}
				checkReplies(t, client, m, text)
			}
		}
	})
}

func renamed(f *testing.F, client agent.Client, seed []byte, tool string) []byte {
	m, err := client.Parse(agent.Pre, seed, agenttest.InProject)
	if err != nil {
		f.Fatalf("%s cannot read its own proposal: %v", client.Name(), err)
	}
	const arguments = `"path":"a","file_path":"a","filePath":"a","content":"b","pattern":"*","command":`
	return []byte(strings.NewReplacer(`"`+m.Action.Tool+`"`, `"`+tool+`"`, `"command":`, arguments).Replace(string(seed)))
}

func checkReplies(t *testing.T, client agent.Client, m agent.Message, text string) {
	for _, decision := range []agent.Decision{agent.Refuse, agent.Abstain, agent.Permit, agent.Ask} {
		for _, command := range []string{"", text} {
			reply := client.Reply(m, agent.Answer{Decision: decision, Text: text, Command: command})
			switch {
			case len(reply.Stdout) > 0 && !jsontext.Value(reply.Stdout).IsValid():
				t.Errorf("%s answers a %s event with %q, which is not JSON", client.Name(), m.Event, reply.Stdout)
			case m.Event == agent.Pre && decision == agent.Refuse && (reply.Exit != protocol.ExitBlock || strings.TrimSpace(string(reply.Stderr)) == "" || !strings.Contains(string(reply.Stdout), `"deny"`)):
				t.Errorf("%s refuses with %+v", client.Name(), reply)
			case m.Event != agent.Pre && reply.Exit != 0:
				t.Errorf("%s exits %d at a %s event", client.Name(), reply.Exit, m.Event)
			}
		}
	}
}
