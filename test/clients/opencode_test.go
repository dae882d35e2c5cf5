//go:build linux

package clients

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

var opencode = realAgent{
	name:     "opencode",
	program:  "opencode-linux-*/bin/opencode",
	headless: []string{"run", "go"},
	shell: func(command string) mockmodel.Step {
		return mockmodel.Step{Tool: "bash", Args: map[string]any{"command": command}}
	},
	prepare: func(r *rig) []string {
		r.writeHome(".config/opencode/opencode.json", fmt.Sprintf(opencodeConfig, r.model.URL))
		return []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_SHARE=1", "npm_config_offline=true",
		}
	},
}

const opencodeConfig = `{
  "model": "mock/m", "autoupdate": false, "share": "disabled",
  "permission": {"external_directory": "allow", "doom_loop": "allow"},
  "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"m": {}, "gpt-5.5": {}}, "options": {"baseURL": "%s/v1", "apiKey": "made-up"}}}
}`

func TestOpenCodesEssentials(t *testing.T) { essentials(t, opencode) }

func opencodeCall(tool string, pairs ...string) mockmodel.Step {
	args := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0]] = pair[1]
	}
	return mockmodel.Step{Tool: tool, Args: args}
}

func opencodeHeard(t testing.TB, heard []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(heard, want, strings.Contains) {
		t.Fatalf("the model heard %q, want %q", heard, want)
	}
}

// brokenHook fails in the way that a call names, and at last removes itself.
const brokenHook = `#!/bin/sh
case $(cat) in
*crash*) echo '{"decision":"allow"}'; kill -9 $$ ;;
*chatter*) echo 'Welcome! {"decision":"allow"}' ;;
*undecided*) echo '{}' ;;
*hang*) echo '{"decision":"allow"}'; exec sleep 60 ;;
*silent*) rm "$0" ;;
esac
`

func TestOpenCodesPluginRefusesWhenTheHookFails(t *testing.T) {
	r := governed(t, opencode)
	const plugin = ".config/opencode/plugins/writ.js"
	hook := filepath.Join(r.Home, "hook")
	writtest.Must(t, os.WriteFile(hook, []byte(brokenHook), 0o700))
	r.writeHome(plugin, strings.NewReplacer(filepath.Join(r.Bin, "writ-hook"), hook, "10 * 60 * 1000", "1000").Replace(r.file("../"+plugin)))
	var steps []mockmodel.Step
	for fault := range strings.FieldsSeq("crash chatter undecided hang silent missing") {
		steps = append(steps, opencode.shell(mark+" # "+fault))
	}
	opencodeHeard(t, r.begin(steps...)(), slices.Repeat([]string{"Writ refused this call"}, len(steps))...)
	r.expectFile("marker", "")
}

// An opencodeServer is `opencode serve`, which outlives a turn as the terminal UI does.
type opencodeServer struct {
	*rig
	url string
}

func serveOpencode(r *rig) opencodeServer {
	log, err := os.Create(filepath.Join(r.Home, "serve.log"))
	writtest.Must(r.T, err)
	defer log.Close()
	cmd := r.Command(r.program, "serve", "--hostname", "127.0.0.1")
	cmd.Stdout, cmd.Stderr = log, log
	r.start(cmd)
	s, address := opencodeServer{rig: r}, regexp.MustCompile(`(http://127\.0\.0\.1:\d+)\s`)
	writtest.Eventually(r.T, "OpenCode listens", func() bool { return address.MatchString(r.file("../serve.log")) })
	s.url = address.FindStringSubmatch(r.file("../serve.log"))[1]
	return s
}

// post returns the id in the server's answer, if there is one.
func (s opencodeServer) post(t *testing.T, path string, body map[string]any) string {
	t.Helper()
	data, err := json.Marshal(body)
	writtest.Must(t, err)
	response, err := (&http.Client{Timeout: patience}).Post(s.url+path, "application/json", bytes.NewReader(data))
	writtest.Must(t, err)
	defer response.Body.Close()
	var answer map[string]any
	if err := json.UnmarshalRead(response.Body, &answer); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("POST %s: %s %v %v", path, response.Status, answer, err)
	}
	id, _ := answer["id"].(string)
	return id
}

// converse plays a script in a new session until Writ lets it stop, and returns the run and what the model heard.
func (s opencodeServer) converse(t *testing.T, mode, model string, steps ...mockmodel.Step) (run string, heard []string) {
	t.Helper()
	s.model.Script(steps...)
	run = s.post(t, "/session", map[string]any{"title": "test"})
	s.post(t, "/session/"+run+"/message", map[string]any{
		"agent": mode, "model": map[string]string{"providerID": "mock", "modelID": model},
		"parts": []map[string]string{{"type": "text", "text": "go"}},
	})
	writtest.Eventually(t, "the run stops", func() bool { return len(s.recorded(run, "stop", "run")) > 0 })
	return run, s.model.Results()
}

// recorded returns one field of each of a run's records of some type.
func (s opencodeServer) recorded(run, kind, field string) (values []string) {
	for _, record := range s.List("log", "--run", run, "--type", kind) {
		values = append(values, fmt.Sprint(record[field]))
	}
	return values
}

func TestOpenCodesServer(t *testing.T) {
	r := governed(t, opencode)
	r.Choose("standard")
	if fault := r.List("status")[0]["daemon"].(map[string]any)["no_box"]; fault != nil {
		writtest.Missing(t, "there is no box")
	}
	mcp, err := filepath.Abs("node_modules/@modelcontextprotocol/server-everything/dist/index.js")
	writtest.Must(t, err)
	r.writeHome(".config/opencode/opencode.jsonc", fmt.Sprintf(`{
	  "mcp": {"my.demo": {"type": "local", "command": [%q, %q]}},
	  "agent": {"build": {"permission": {"bash": {"sh *": "deny", "sh *mark.sh": "allow", "bash *": "ask"}}}}
	}`, writtest.Need(t, "node"), mcp))
	r.writeHome(".config/opencode/plugins/copy.js", r.file("../.config/opencode/plugins/writ.js")) // as an administrator's would be
	r.writeHome("project/mark.sh", mark+"\n")
	r.writeHome("project/other.sh", mark+"\n")
	s, shell, call := serveOpencode(r), opencode.shell, opencodeCall
	part := func(name string, test func(*testing.T)) {
		t.Run(name, func(sub *testing.T) {
			r.T = sub
			defer func() { r.T = t }()
			test(sub)
		})
	}

	part("tools", func(t *testing.T) {
		run, heard := s.converse(t, "build", "m",
			call("write", "filePath", "new.txt", "content", "one\n"),
			call("edit", "filePath", "new.txt", "oldString", "one", "newString", "two"),
			call("read", "filePath", "absent.txt"),
			call("bash", "command", "sh ../mark.sh && exit 3", "workdir", "docs"),
			call("task", "description", "d", "subagent_type", "general", "prompt", "Read @docs/guide.md"),
			call("read", "filePath", "new.txt"), mockmodel.Step{Text: "The sub-agent has finished."},
			call("task", "description", "d", "subagent_type", "general", "prompt", "Read @~/.ssh/id_ed25519"),
			call("my_demo_echo", "message", "hi"),
		)
		opencodeHeard(t, heard, "Wrote", "Edit applied", "not found", "", "has finished", "two", "Writ ", "writ approve ")
		r.expectFile("docs/marker", "ran\n")
		if got := strings.Join(s.recorded(run, "result", "status"), " "); got != "ok ok failed failed ok ok" {
			t.Errorf("the results are %s", got)
		}
		if effects := s.recorded(run, "decision", "effects"); !strings.Contains(effects[len(effects)-1], "my.demo/echo") {
			t.Errorf("the effects are %q, and should end with the MCP server's", effects)
		}
		if stops := r.List("log", "--type", "stop"); len(stops) != 1 {
			t.Errorf("only the run itself should stop: %v", stops)
		}
		if r.model.WasTold("writ-hook exec") {
			t.Error("the model was shown a rewritten command as its own, and may copy it")
		}

		client, _ := adapters.Named("opencode")
		path, err := client.About().Transcripts.Find(run, r.Home, nil)
		writtest.Must(t, err)
		transcript, err := client.About().Transcripts.Read(path, run)
		writtest.Must(t, err)
		decided := s.recorded(run, "decision", "call")
		if !slices.EqualFunc(transcript.Calls, decided, func(call agent.Recalled, id string) bool { return call.ID == id }) {
			t.Errorf("the transcript has %v, and the ledger %v", transcript.Calls, decided)
		}
	})
	part("a patch", func(t *testing.T) {
		patch := func(path string) mockmodel.Step {
			return call("apply_patch", "patchText", "*** Begin Patch\n*** Add File: "+path+"\n+x\n*** End Patch")
		}
		_, heard := s.converse(t, "build", "gpt-5.5", patch("patched.txt"), patch("  .opencode/plugins/x.js"))
		opencodeHeard(t, heard, "Success", "Writ denied")
	})
	part("the user's rules", func(t *testing.T) {
		_, heard := s.converse(t, "build", "m", shell("sh other.sh"), shell("bash other.sh"))
		opencodeHeard(t, heard, `"sh *" denies this`, `"bash *" asks about this`)
		r.expectFile("marker", "")
	})
	part("plan mode", func(t *testing.T) {
		_, heard := s.converse(t, "plan", "m",
			shell("sh mark.sh"), call("task", "description", "d", "subagent_type", "explore", "prompt", "p"), shell("sh mark.sh"))
		opencodeHeard(t, heard, "Read-only file system", "", "Read-only file system")
		r.expectFile("marker", "")
	})
	part("the gate", func(t *testing.T) {
		r.writeHome("plan.yaml", `{id: greet, goal: Greet the world., scope: ["**"], checks: [{name: tests, run: "grep -q world src/app.py"}]}`)
		r.Writ("outcome", "open", "../plan.yaml")
		r.Writ("outcome", "approve")
		run, _ := s.converse(t, "build", "m", shell("echo '# wrold' > src/app.py"), mockmodel.Step{Text: "All done."}, shell("echo '# world' > src/app.py"))
		r.expectFile("src/app.py", "# world\n")
		if sendbacks := s.recorded(run, "sendback", "run"); len(sendbacks) != 1 || !r.model.WasTold("Goal: Greet the world.") || !r.model.WasTold("it is not done") {
			t.Errorf("the model should be told the goal, and be sent back once: %v", sendbacks)
		}
	})
}
