//go:build unix

package opencode

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

func TestOpenCodesTools(t *testing.T) {
	scene := guardtest.NewScene(t)
	top, src := scene.Workspace, scene.Workspace+"/src"
	if err := os.Symlink(scene.Home+"/.ssh/config", src+"/link"); err != nil {
		t.Fatal(err)
	}
	const move = "*** Update File:  a\n*** Move to: \uFEFF../b\n"
	for _, test := range []struct {
		tool, input string
		want        action.Op
	}{
		{"read", `{"filePath":"~/a "}`, action.ReadFile{Path: src + "/~/a "}},
		{"read", `{"filePath":"/app/link/../a"}`, action.ReadFile{Path: "/app/link/../a"}},
		{"glob", `{"pattern":"/etc/*","path":".."}`, action.ListFiles{Path: top}},
		{"grep", `{"pattern":"x","include":"*.go"}`, action.SearchFiles{Path: src, Glob: "*.go"}},
		{"grep", `{"pattern":"x","path":"../README.md"}`, action.SearchFiles{Path: top}},
		{"grep", `{"pattern":"x","path":"../../absent"}`, action.SearchFiles{Path: scene.Home}},
		{"grep", `{"pattern":"x","path":"link"}`, action.SearchFiles{Path: scene.Home + "/.ssh"}},
		{"task", `{"prompt":"Ask me@go.mod about @types/node and @ signs."}`, action.Inert{}},
		{"task", `{"prompt":"Read @.env, then @.env."}`, action.ReadFile{Path: top + "/.env"}},
		{"task", `{"prompt":"Read\u00a0@~/.ssh/id_rsa\u00a0now"}`, action.ReadFile{Path: scene.Home + "/.ssh/id_rsa"}},
		{"task", `{"prompt":"@README.md @.env"}`, nil},
		{
			"apply_patch", `{"patchText":"*** Begin Patch\n` + strings.ReplaceAll(move, "\n", `\n`) + `*** End Patch"}`,
			action.ChangeFiles{Changes: []action.Change{{Path: src + "/a", MoveTo: top + "/b", Patch: move}}},
		},
		{"my_db_query", `{}`, action.CallMCP{Server: "my.db", Tool: "query"}},
		{"git_hub_merge", `{}`, nil},
		{"custom_tool", `{}`, nil},
	} {
		payload := agenttest.GenericCall(src, test.tool, test.input, `"servers":["my.db","git","git_hub"]`)
		if m, err := (Client{}).Parse(agent.Pre, payload, agent.Process{Env: scene.Env}); err != nil || !reflect.DeepEqual(m.Action.Op, test.want) {
			t.Errorf("%s %s: got %#v, %v", test.tool, test.input, m.Action.Op, err)
		}
	}
}

func TestOpenCodesRules(t *testing.T) {
	for _, test := range []struct {
		rules, command string // a rule is PERMISSION|PATTERN|ACTION
		objection      agent.Decision
		runs           bool
	}{
		{"*|*|allow", "make", agent.Abstain, true},
		{"*|*|allow,bash|git push *|deny", "make && git push", agent.Refuse, false},
		{"bash|git push *|deny", "timeout 5 /usr/bin/git 'push' origin", agent.Refuse, false},
		{"bash|git push *|deny", "git pushy", agent.Abstain, true},
		{"bash|git *|deny,bash|git l?g|allow", "git log && make", agent.Abstain, true},
		{"bash|git log|allow,b*|git *|deny", "git log", agent.Refuse, false},
		{"bash|echo * > *|deny", "make; echo a > b", agent.Refuse, false},
		{"bash|*|deny,bash|sh build.sh|allow", "cd src && sh build.sh", agent.Abstain, true},
		{"bash|*|deny,bash|make|allow", "make $(id)", agent.Refuse, false},
		{"edit|*|deny", "make", agent.Abstain, true},
		{"*|*|allow,bash|make *|ask", "make", agent.Ask, false},
		{"*|*|allow,bash|*|ask", "make", agent.Ask, true}, // OpenCode asks about the rewritten command
		{"external_directory|*|ask", "cat /srv/a", agent.Abstain, true},
		{"external_directory|/srv/*|deny", "cat ../srv/a", agent.Refuse, false},
		{"external_directory|*|deny", "cat a", agent.Abstain, true},
	} {
		var rules []string
		for rule := range strings.SplitSeq(test.rules, ",") {
			part := strings.Split(rule, "|")
			rules = append(rules, fmt.Sprintf(`{"permission":%q,"pattern":%q,"action":%q}`, part[0], part[1], part[2]))
		}
		client := Client{}
		m, err := client.Parse(agent.Pre, agenttest.GenericCall("/app", "bash", fmt.Sprintf(`{"command":%q}`, test.command), `"rules":[`+strings.Join(rules, ",")+"]"), agent.Process{})
		decision, why := client.Objects(m, agent.Process{}, nil)
		reply := client.Reply(m, agent.Answer{Decision: decision, Text: why, Command: "writ-hook exec ticket 'text'"})
		if err != nil || decision != test.objection || (reply.Exit == 0) != test.runs {
			t.Errorf("%s under %s: got %v, %s, %v", test.command, test.rules, decision, reply.Stdout, err)
		}
	}
}

func TestOpenCodeWithoutADatabaseHasNoTranscript(t *testing.T) {
	home := t.TempDir()
	if _, err := (transcripts{}).Find("r", home, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no database: %v", err)
	}
	guardtest.WriteFile(t, filepath.Join(home, ".local/share/opencode/opencode.db"), "not a database")
	if _, err := (transcripts{}).Find("r", home, nil); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with a damaged database: %v", err)
	}
}
