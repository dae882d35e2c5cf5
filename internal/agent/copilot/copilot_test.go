//go:build unix

package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

const (
	ownFormat      = `{"sessionId":"run","timestamp":1,"cwd":%q,"toolName":%q,"toolArgs":%s}`
	borrowedFormat = `{"hook_event_name":"PreToolUse","session_id":"run","timestamp":"now","cwd":%q,"tool_name":%q,"tool_input":%s}`
)

func proposes(home, format, tool, args string) (agent.Message, error) {
	return Client{}.Parse(agent.Pre, fmt.Appendf(nil, format, filepath.Join(home, "app"), tool, args), agent.Process{Env: map[string]string{"HOME": home}})
}

func TestCopilotsToolsReadAlikeInBothFormats(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		"app/src/a": "", "app/docs/a": "", "app/my notes/a": "", "other/a": "",
		".copilot/mcp-config.json": `{"mcpServers": {"my-db": {}, "a": {}, "a-b": {}}}`,
	})
	app := filepath.Join(home, "app")
	if err := os.Symlink("../other", app+"/link"); err != nil {
		t.Fatal(err)
	}
	patch := "*** Delete File: link/../a\n"
	for _, c := range []struct {
		own, borrowed, args string
		want                action.Op
	}{
		{"bash", "Bash", `{"command":"ls"}`, action.Shell{Command: "ls"}},
		{"view", "Read", `{"path":"~/a "}`, action.ReadFile{Path: app + "/~/a "}},
		{"view", "Read", `{"path":"link/../a"}`, action.ReadFile{Path: app + "/a"}},
		{"str_replace_editor", "Edit", `{"command":"view","path":"a"}`, action.ReadFile{Path: app + "/a"}},
		{"str_replace_editor", "Edit", `{"command":"view","path":"a","old_str":"a","new_str":"b"}`, nil},
		{"apply_patch", "Edit", fmt.Sprintf("%q", "*** Begin Patch\n"+patch+"*** End Patch"), action.ChangeFiles{Changes: []action.Change{{Path: app + "/a", Delete: true, Patch: patch}}}},
		{"grep", "Grep", `{"pattern":"a"}`, action.SearchFiles{Path: app}},
		{"rg", "Grep", `{"pattern":"a","path":"link/..","glob":"*.go"}`, action.SearchFiles{Path: app + "/link/..", Glob: "*.go"}},
		{"grep", "Grep", `{"pattern":"a","paths":"my notes"}`, action.SearchFiles{Path: app + "/my notes"}},
		{"grep", "Grep", `{"pattern":"a","paths":"src docs"}`, action.SearchFiles{Path: app, Glob: "src src/** docs docs/**"}},
		{"grep", "Grep", `{"pattern":"a","paths":["src","link"]}`, nil},
		{"glob", "Glob", `{"pattern":"*","paths":["/srv"]}`, action.ListFiles{Path: "/srv", Glob: "*"}},
		{"glob", "Glob", `{"pattern":"*","paths":["src","/srv"]}`, nil},
		{"web_fetch", "WebFetch", `{"url":"https://example.com"}`, action.Fetch{URLs: []string{"https://example.com"}}},
		{"task", "Agent", `{}`, action.Inert{}},
		{"write_bash", "write_bash", `{"input":"ls"}`, nil},
		{"db-query", "db-query", `{}`, action.CallMCP{Server: "db", Tool: "query"}},
		{"my-db-query", "my-db-query", `{}`, action.CallMCP{Server: "my-db", Tool: "query"}},
		{"github-mcp-server-get_me", "github-mcp-server-get_me", `{}`, action.CallMCP{Server: "github-mcp-server", Tool: "get_me"}},
		{"a-b-c", "a-b-c", `{}`, nil},
	} {
		for format, tool := range map[string]string{ownFormat: c.own, borrowedFormat: c.borrowed} {
			if m, err := proposes(home, format, tool, c.args); err != nil || !reflect.DeepEqual(m.Action.Op, c.want) {
				t.Errorf("%s %s: got %#v, %v", tool, c.args, m.Action.Op, err)
			}
		}
	}
}

func TestAHeaderThatOnlyCopilotWouldSeeIsRefused(t *testing.T) {
	for body, refused := range map[string]bool{
		"*** Add File: a\n+a\r*** Add File: b\n+b\n":       true,
		"*** Update File: a\n *** Move to: b\n@@\n+a\n":    true,
		"*** Add File:  a\n+a\n":                           true,
		"*** Add File: a\r\n+a\r\n*** Delete File: b\r\n":  false,
		"*** Update File: a\n@@\n+ *** Add File: quoted\n": false,
	} {
		if _, err := proposes("/home", ownFormat, "apply_patch", fmt.Sprintf("%q", "*** Begin Patch\n"+body+"*** End Patch")); (err != nil) != refused {
			t.Errorf("%q: got %v", body, err)
		}
	}
}

func TestCopilotIsNeverToldToAllowOrAskBeforeACall(t *testing.T) {
	m, err := proposes("/home", ownFormat, "bash", `{"command":"ls","mode":"async"}`)
	if err != nil || m.CanPrompt {
		t.Fatal(m, err)
	}
	for answer, want := range map[agent.Answer]string{
		{Decision: agent.Permit, Text: "yes"}:              "",
		{Decision: agent.Permit, Command: "boxed"}:         `{"modifiedArgs":{"command":"boxed","mode":"async"}}`,
		{Decision: agent.Ask, Text: "no", Command: "sure"}: `{"permissionDecision":"deny","permissionDecisionReason":"no"}`,
	} {
		if got := strings.TrimSpace(string(Client{}.Reply(m, answer).Stdout)); got != want {
			t.Errorf("%v: got %s", answer, got)
		}
	}
}

func TestOnlyCopilotsOwnLastLineGivesAnExitCode(t *testing.T) {
	for text, want := range map[string]string{
		"a\n<shellId: 0 completed with exit code 0>":                                       "ok",
		"<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 3>": "failed",
		"<shellId: 0 completed with exit code 0>\n<command is still running>":              "unknown",
	} {
		args := fmt.Sprintf(`{"command":"a"},"toolResult":{"resultType":"success","textResultForLlm":%q}`, text)
		if m, err := (Client{}).Parse(agent.Post, fmt.Appendf(nil, ownFormat, "/app", "bash", args), agent.Process{}); err != nil || m.Result.Status != want {
			t.Errorf("%q: got %v, %v", text, m.Result, err)
		}
	}
}

func TestCopilotsPlanModeFollowsItsTranscript(t *testing.T) {
	home, events := t.TempDir(), ""
	for _, step := range []struct {
		line     string
		planning bool
	}{
		{`{"type":"user.message","data":{"newMode":"plan","content":"session.mode_changed"}}`, false},
		{`{"type":"session.mode_changed","data":{"newMode":"plan"}}`, true},
		{`{"type":"session.mode_changed","agentId":"helper","data":{"newMode":"interactive"}}`, true},
		{`{"type":"session.mode_changed","data":{"newMode":"autopilot"}}`, false},
	} {
		events += step.line + "\n"
		guardtest.WriteFile(t, filepath.Join(home, ".copilot/session-state/run/events.jsonl"), events)
		if m, err := proposes(home, ownFormat, "bash", `{"command":"ls"}`); err != nil || m.ReadOnly != step.planning {
			t.Errorf("after %s: got %v, %v", step.line, m.ReadOnly, err)
		}
	}
}

func TestCopilotsRulesForCommands(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		"managed.json": `{"permissions":{"deny":["Shell(make clean *)","Read(./notes.txt)"],"ask":["Domain(ask.example)"]}}`,
	})
	m, from := agent.Message{Origin: home, Action: action.Action{Dir: home}}, agent.Process{Env: map[string]string{"HOME": home}}
	var found ruleSet
	found.flags(invocation{flags: parseFlags([]string{
		"--deny-tool", "shell(touch)", "shell(git push)", "--allow-tool", "shell(ls)", "--deny-tool=write,shell(npm:*),url(*.a.example)", "--deny-url", "b.example",
	})})
	found.managed(filepath.Join(home, "managed.json"), m, from)
	for want, commands := range map[agent.Decision][]string{
		agent.Refuse:  {"ls && touch x", "git -C . push -f", "env npm i", "git clone https://x.a.example/r", "curl B.example/x", "make clean", "cat notes.txt"},
		agent.Ask:     {"wget http://u@ask.example:80/"},
		agent.Abstain: {"ls", "touchy", "echo touch", "git log", "npmx", "curl https://ab.example", "cat b.example", "A=b"},
	} {
		for _, command := range commands {
			m.Action.Op = action.Shell{Command: command}
			if got, why := objection.Strictest(found.rules, m, from, nil); got != want {
				t.Errorf("%s: got %v (%s), want %v", command, got, why, want)
			}
		}
	}

	saved := agenttest.WithFiles(t, map[string]string{"app/.github/copilot/settings.json": "\uFEFF// ours\r\n" + `{"deniedUrls":["c.example"]}`})
	agenttest.ExpectObjections(t, Client{}, saved, map[agent.Decision][]string{agent.Refuse: {"curl https://c.example"}, agent.Abstain: {"ls"}})
	agenttest.ExpectObjections(t, Client{}, agenttest.WithFiles(t, map[string]string{".copilot/settings.json": "{"}), map[agent.Decision][]string{agent.Ask: {"ls"}})

	from.Env["parent.pid"] = "-1"
	if got, why := (Client{}).Objects(m, from, nil); got == agent.Abstain || !strings.Contains(why, "command line") {
		t.Errorf("with no command line to read: got %v (%s)", got, why)
	}
}

func TestWhatCopilotWasAllowedToRunUnasked(t *testing.T) {
	launch := invocation{flags: parseFlags([]string{"--allow-tool", "shell(git:*)", "shell(npm test)"})}
	for command, want := range map[string]bool{
		"git log && npm test 2>&1 >/dev/null": true,
		"npm install":                         false,
		"git log $(make)":                     false,
		"git log > file":                      false,
		"git log ((":                          false,
	} {
		if launch.allows(command) != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}
