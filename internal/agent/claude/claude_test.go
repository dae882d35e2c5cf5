//go:build unix

package claude

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
)

func TestInputLosesOnlyWhatCannotMatter(t *testing.T) {
	for _, test := range []struct{ tool, input, want string }{
		{"Bash", `{"timeout":5,"novel":1,"description":"d","command":"ls"}`, `{"command":"ls","novel":1}`},
		{"Bash", `{"command":"ls \ud800"}`, "{\"command\":\"ls \uFFFD\"}"},
		{"mcp__tracker__file", `{"description":"d","id":9007199254740993}`, `{"description":"d","id":9007199254740993}`},
		{"Novel", `"free text"`, `"free text"`},
	} {
		if got := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Call(test.tool, test.input), agenttest.InProject).Action.Input; string(got) != test.want {
			t.Errorf("%s: got %s, want %s", test.input, got, test.want)
		}
	}
}

func TestClaudeCanPrompt(t *testing.T) {
	for _, test := range []struct {
		entry, attended, mode string
		want                  bool
	}{
		{"cli", "1", "default", true},
		{"cli", "", "bypassPermissions", true},
		{"cli", "1", "dontAsk", false},
		{"cli", "0", "default", false},
		{"sdk-cli", "", "default", false},
	} {
		from := agent.Process{Env: map[string]string{"CLAUDE_CODE_ENTRYPOINT": test.entry, "CLAUDE_CODE_SESSION_ATTENDED": test.attended}}
		if got := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Fields{"permission_mode": test.mode}, from).CanPrompt; got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	data := agenttest.Payload(b, agenttest.Call("Bash", `{"command":"git log --oneline | head -20","description":"Show recent commits"}`))
	for b.Loop() {
		if _, err := (Client{}).Parse(agent.Pre, data, agenttest.InProject); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAWaiverAnswersOnePromptOfOneRun(t *testing.T) {
	var waivers agent.Waivers
	waived := func(run, tool, command string) bool {
		payload := `{"hook_event_name":"PermissionRequest","cwd":"/app","session_id":"` + run + `","tool_name":"` + tool + `","tool_input":{"command":"` + command + `"}}`
		m, err := Client{}.Parse(agent.Prompt, []byte(payload), agent.Process{})
		if err != nil {
			t.Fatal(err)
		}
		return Client{}.Reply(m, waivers.Answer(m)).Stdout != nil
	}
	waivers.Add("run", "edge ls")
	waivers.Add("ended", "edge ls")
	waivers.Forget("ended")
	if waived("ended", "Bash", "edge ls") || waived("run", "Bash", "edge ls; id") || waived("run", "Write", "edge ls") {
		t.Error("another prompt was answered")
	}
	if !waived("run", "Bash", "edge ls") || waived("run", "Bash", "edge ls") {
		t.Error("want the prompt answered once")
	}
}

func TestKnownToolsRefuseBadArguments(t *testing.T) {
	for _, test := range []struct{ tool, input, complaint string }{
		{"Read", `{"file_path":""}`, "Read call: file_path is empty"},
		{"Write", `{"file_path":"/app/a"}`, "content is missing"},
		{"Edit", `{"file_path":"/app/a","old_string":"a","new_string":"b","replace_all":"yes"}`, "replace_all is neither"},
		{"Grep", `{"pattern":"x","path":["/"]}`, "path is not a string"},
		{"Grep", `{"pattern":"x","path":"~"}`, "HOME is not set"},
		{"WebFetch", `{"prompt":"p"}`, "url is missing"},
	} {
		if _, err := (Client{}).Parse(agent.Pre, agenttest.Payload(t, agenttest.Call(test.tool, test.input)), agent.Process{}); err == nil || !strings.Contains(err.Error(), test.complaint) {
			t.Errorf("%s %s: got %v, want %q", test.tool, test.input, err, test.complaint)
		}
	}
}

func TestRewrite(t *testing.T) {
	const doesNotApply = "(does not apply)"
	for _, test := range []struct{ tool, input, old, want string }{
		{"Write", `"content":"new"`, "old", "new"},
		{"Edit", `"old_string":"b","new_string":"$1"`, "abc", "a$1c"},
		{"Edit", `"old_string":"b","new_string":"x"`, "bb", doesNotApply},
		{"Edit", `"old_string":"b","new_string":"x","replace_all":true`, "bb", "xx"},
		{"Edit", `"old_string":"b","new_string":"x","replace_all":true`, "a", doesNotApply},
		{"Edit", `"old_string":"","new_string":"x"`, "", "x"},
		{"Edit", `"old_string":"","new_string":"x"`, "a", doesNotApply},
	} {
		op := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Call(test.tool, `{"file_path":"/app/a",`+test.input+`}`), agenttest.InProject).Action.Op
		got, applies := op.(action.ChangeFiles).Changes[0].Rewrite(test.old)
		if !applies {
			got = doesNotApply
		}
		if got != test.want {
			t.Errorf("%s on %q: got %q, want %q", test.input, test.old, got, test.want)
		}
	}
}
