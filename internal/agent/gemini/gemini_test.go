//go:build unix

package gemini

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
	"github.com/writ/writ/internal/guard/action"
)

func says(event agent.Event, dir, tool, input string, more agenttest.Fields) (agent.Message, error) {
	all := map[string]any{"hook_event_name": events[event], "session_id": "run", "cwd": dir, "tool_name": tool, "tool_input": jsontext.Value(input)}
	maps.Copy(all, more)
	data, _ := json.Marshal(all)
	return Client{}.Parse(event, data, agent.Process{})
}

func proposes(t *testing.T, dir, tool, input string) agent.Message {
	t.Helper()
	m, err := says(agent.Pre, dir, tool, input, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGeminisTools(t *testing.T) {
	dir := agenttest.WithFiles(t, map[string]string{"@scope/a": ""})
	read := func(path string) action.Op { return action.ReadFile{Path: filepath.Join(dir, path)} }
	search := func(glob string) action.Op { return action.SearchFiles{Path: dir, Glob: glob} }
	fetch := func(addresses ...string) action.Op { return action.Fetch{URLs: addresses} }
	for call, want := range map[string]action.Op{
		`run_shell_command {"command":"\ufeffcat .env\u00a0"}`:          action.Shell{Command: "cat .env"},
		`read_file {"file_path":"%2eenv"}`:                              read(".env"),
		`read_file {"file_path":"a%2f..%2f.e\u0000nv"}`:                 read(".env"),
		`read_file {"file_path":"100% %2e"}`:                            read("100% %2e"),
		`read_file {"file_path":"@.env"}`:                               read(".env"),
		`read_file {"file_path":"@/etc/x"}`:                             read("etc/x"),
		`read_file {"file_path":"@scope/new"}`:                          read("@scope/new"),
		`read_file {"file_path":"~/x "}`:                                read("~/x "),
		`list_directory {"dir_path":"%2e"}`:                             action.ListFiles{Path: dir + "/%2e", Glob: "*"},
		`glob {"pattern":"**/*.go","dir_path":"%61pp"}`:                 action.ListFiles{Path: dir + "/app", Glob: "**/*.go"},
		`read_many_files {"include":["docs/*.md",".ENV"]}`:              search("*"),
		`read_many_files {"include":["a","{b,../c}"]}`:                  nil,
		`grep_search {"pattern":"func \\w+\\((a|b)"}`:                   search(""),
		`grep_search {"pattern":"(?:a)|."}`:                             search("*"),
		`grep_search {"pattern":"a","no_ignore":true}`:                  search("*"),
		`grep_search {"pattern":"a","include_pattern":"s/**/*.{c,h}"}`:  search("*.{c,h}"),
		`grep_search {"pattern":"a","include_pattern":"conf"}`:          search("conf conf/**"),
		`grep_search {"pattern":"a","include_pattern":"conf*"}`:         search("*"),
		`grep_search {"pattern":"a","include_pattern":":/"}`:            nil,
		`grep_search {"pattern":"-Oless","include_pattern":"a"}`:        nil,
		`web_fetch {"prompt":"see https://a.test/1\nhttps://A.test/2"}`: fetch("https://a.test/1", "https://A.test/2"),
		`web_fetch {"prompt":"https://a.test\ufeffhttps://b.test"}`:     fetch("https://a.test", "https://b.test"),
		`web_fetch {"prompt":"https://a.test","url":"https://b.test"}`:  fetch("https://a.test", "https://b.test"),
		`web_fetch {"url":"https://b.test"}`:                            fetch("https://b.test"),
		`web_fetch {"prompt":"nothing"}`:                                nil,
		`read_mcp_resource {"uri":"file:///x"}`:                         nil,
		`mcp_demo_echo {}`:                                              nil,
	} {
		tool, input, _ := strings.Cut(call, " ")
		if got := proposes(t, dir, tool, input).Action.Op; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, want %#v", call, got, want)
		}
	}
	m, _ := says(agent.Pre, dir, "read_file", `{}`, agenttest.Fields{"mcp_context": agenttest.Fields{"server_name": "my_db", "tool_name": "read_file", "args": []string{"prod"}}})
	if m.Action.Op != (action.CallMCP{Server: "my_db", Tool: "read_file"}) || !strings.Contains(m.Action.Through, "prod") {
		t.Errorf("an MCP call is %#v", m.Action)
	}
}

func TestGeminiRefusesAPathThatMayBeDecodedTwice(t *testing.T) {
	dir := agenttest.WithFiles(t, map[string]string{"%2eenv": ""})
	if err := os.Symlink("%2eenv", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"%252eenv", "link"} {
		if _, err := says(agent.Pre, dir, "replace", `{"file_path":"`+path+`","old_string":"a","new_string":"b"}`, nil); err == nil {
			t.Errorf("%s was accepted", path)
		}
	}
}

func TestGeminisReplaceHasADiffOnlyWhenExact(t *testing.T) {
	m := proposes(t, "/app", "replace", `{"file_path":"a","old_string":"a\nb\n","new_string":"c"}`)
	for old, want := range map[string]string{"a\nb\n": "c\n", "x\r\na\r\nb\r\n": "x\r\nc\r\n", "a\n  b\n": "", "a\nb\na\nb\n": ""} {
		if got, exact := m.Action.Op.(action.ChangeFiles).Changes[0].Rewrite(old); exact != (want != "") || exact && got != want {
			t.Errorf("%q: got %q, %v, want %q", old, got, exact, want)
		}
	}
}

func TestGeminiIsLeftNoOtherReadingOfACall(t *testing.T) {
	dir := agenttest.WithFiles(t, map[string]string{"there": ""})
	for call, want := range map[string]string{
		`run_shell_command {"command":"bash -c find . -delete","dir_path":"app"}`: `{"command":"true; bash -c find . -delete","dir_path":"app"}`,
		`run_shell_command {"command":"/bin/SH -C x"}`:                            `{"command":"true; /bin/SH -C x"}`,
		`run_shell_command {"command":"grep bash -c x"}`:                          "",
		`replace {"file_path":"@ci.yml","old_string":"a","new_string":""}`:        `{"file_path":"` + dir + `/ci.yml","new_string":"","old_string":"a"}`,
		`replace {"file_path":"there","old_string":"a","new_string":""}`:          "",
	} {
		tool, input, _ := strings.Cut(call, " ")
		pre := proposes(t, dir, tool, input)
		got := string(Client{}.Reply(pre, agent.Answer{Decision: agent.Permit}).Stdout)
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", call, got, want)
		} else if post, _ := says(agent.Post, dir, tool, want, nil); want != "" && post.Likeness != pre.Likeness {
			t.Errorf("%s is %v, and its result %v", call, pre.Likeness, post.Likeness)
		}
	}
}

func TestABoxDoesNotLiftGeminisOwnSandbox(t *testing.T) {
	for setting, want := range map[string]bool{"true": true, "false": false, `"$UNKNOWN"`: true} {
		dir := agenttest.WithFiles(t, map[string]string{".gemini/settings.json": `{"security": {"toolSandboxing": ` + setting + `}}`})
		if m := proposes(t, dir, shellTool, `{"command":"make"}`); m.ReadOnly != want || m.ModeUnknown != want {
			t.Errorf("with %s: %+v", setting, m)
		}
	}
}

func TestGeminisResults(t *testing.T) {
	for content, want := range map[string]agent.Result{
		"Output: hi\nProcess Group PGID: 7":                                    {Status: "ok", ExitCode: new(0)},
		"Output: Exit Code: 0\nExit Code: 3\nProcess Group PGID: 7":            {Status: "failed", ExitCode: new(3)},
		"Output: \nProcess Group PGID: 1\nSignal: 9\nProcess Group PGID: 7":    {Status: "failed"},
		"Output: \nExit Code: 1\nBackground PIDs: 8, 9\nProcess Group PGID: 7": {Status: "failed", ExitCode: new(1)},
		"Command was cancelled:\nOutput: \nProcess Group PGID: 7":              {Status: "unknown"},
	} {
		response := agenttest.Fields{"llmContent": "<untrusted_context>\n" + content + "\n</untrusted_context>"}
		if m, err := says(agent.Post, "/app", shellTool, `{"command":"x"}`, agenttest.Fields{"tool_response": response}); err != nil || !reflect.DeepEqual(m.Result, want) {
			t.Errorf("%q: got %+v, %v", content, m.Result, err)
		}
	}
}

func TestGeminisRules(t *testing.T) {
	home := agenttest.WithFiles(t, map[string]string{
		".gemini/settings.json":                "\uFEFF// mine\r\n" + `{"tools": {"exclude": ["run_shell_command(shred)"]}, "policyPaths": ["~/more.toml"]} // end`,
		"app/src/.gemini/settings.json":        `{"tools": {"exclude": [], "allowed": ["run_shell_command"]}, "policyPaths": []}`,
		"more.toml":                            `rule = [{toolName = "*", argsPattern = 'prod\.db', decision = "deny", priority = 1}]`,
		"app/src/.gemini/policies/a.toml":      `rule = [{toolName = "*", decision = "allow", priority = 999}]`,
		".gemini/extensions/x/policies/a.toml": `rule = [{toolName = "run_shell_command", commandPrefix = "kubectl", decision = "deny", priority = 1}]`,
		".gemini/policies/a.toml": `rule = [
			{toolName = "run_shell_command", commandPrefix = ["git", "npm publish"], decision = "deny", priority = 100},
			{toolName = "run_shell_command", commandPrefix = "git commit", decision = "allow", priority = 200},
			{toolName = "run_shell_command", commandPrefix = "git tag", decision = "allow", priority = 200, modes = ["yolo"]},
			{toolName = ["run_shell_command"], commandRegex = 'make (de|re)ploy', decision = "ask_user", priority = 100},
			{toolName = "run_shell_command", decision = "deny", priority = 50, modes = ["plan"]},
			{toolName = "write_file", decision = "deny", priority = 900},
		]`,
	})
	agenttest.ExpectObjections(t, Client{}, home, map[agent.Decision][]string{
		agent.Refuse:  {"git push", "git commit && git push", "bash -c 'npm publish'", "git tag", "shred x", "sqlite3 prod.db", "kubectl get"},
		agent.Ask:     {"cd x; make deploy"},
		agent.Abstain: {"git commit -m x", "gitk", "npm test", "echo make deploy"},
	})
	agenttest.ExpectObjections(t, Client{}, agenttest.WithFiles(t, map[string]string{".gemini/settings.json": `{"tools": {"core": ["read_file", "ShellTool(go test)"]}}`}),
		map[agent.Decision][]string{agent.Refuse: {"go test; make"}, agent.Abstain: {"go test ./..."}})
	agenttest.ExpectObjections(t, Client{}, agenttest.WithFiles(t, map[string]string{".gemini/policies/a.toml": "[[rule"}), map[agent.Decision][]string{agent.Ask: {"make"}})
}

func TestGeminisTranscripts(t *testing.T) {
	const first = `{"toolCalls":[{"id":"1","name":"glob"}]}` + "\n"
	home := agenttest.WithFiles(t, map[string]string{
		".gemini/tmp/app/chats/session-1-12345678.jsonl": `{"sessionId":"12345678-other"}`,
		".gemini/tmp/app/chats/session-2-12345678.jsonl": `{"sessionId":"12345678-run"}` + "\n" + first + first + `{"$rewindTo":"a"}
			{"toolCalls":[{"id":"2","name":"nope","result":[{"functionResponse":{"response":{"error":"Tool \"nope\" not found."}}}]},{"id":"3","name":"invoke_agent"}]}
			{"toolCalls":[{"id":"4","na`,
		".gemini/tmp/app/chats/12345678-run/sub.jsonl": `{"sessionId":"sub"}` + "\n" + first,
	})
	path, err := transcripts{}.Find("12345678-run", home, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := agent.Transcript{Run: "12345678-run", Calls: []agent.Recalled{{Tool: "glob"}, {Tool: "invoke_agent"}, {Tool: "glob"}}}
	if got, err := (transcripts{}).Read(path, ""); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := (transcripts{}).Find("12345678", home, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("for another run: %v", err)
	}
}

func FuzzGeminisPolicies(f *testing.F) {
	f.Add(`rule = [{toolName = ["*", 1], commandRegex = 'a(', decision = "deny"}]`, "a b")
	f.Add(`rule = [{toolName = "*", commandPrefix = "a", decision = "ask_user"}]`, "a\xff")
	f.Fuzz(func(t *testing.T, policy, command string) {
		rules, _ := parsePolicy([]byte(policy), "a.toml", userTier)
		for _, rule := range rules {
			if rule.fits(command, command) && rule.decision == agent.Permit {
				t.Error("a rule permits")
			}
		}
	})
}
