package agent

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// codexTranscripts are sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl. A sub-agent has a thread of its own, in its run's session.
type codexTranscripts struct{}

func (codexTranscripts) Find(run, home string, env map[string]string) (string, error) {
	for _, folder := range []string{"sessions", "archived_sessions"} {
		paths, err := transcriptsUnder(filepath.Join(SettingsFolder(codex{}, home, env), folder))
		if err != nil {
			return "", err
		}
		for _, path := range paths {
			if strings.HasSuffix(path, "-"+run+".jsonl") {
				return path, nil
			}
		}
	}
	return "", fs.ErrNotExist
}

func (codexTranscripts) Read(path, _ string) (Transcript, error) {
	run, err := codexRunOf(path)
	if run == "" {
		return Transcript{}, err
	}
	threads, err := codexThreads(path, run)
	calls := newCallList()
	for _, path := range threads {
		err = errors.Join(err, eachEntry(path, func(e *codexEntry) error { return e.addTo(calls) }))
	}
	return Transcript{Run: run, Calls: calls.made()}, err
}

// codexRunOf reads a transcript's first line.
func codexRunOf(path string) (run string, err error) {
	type meta struct {
		Type    string `json:"type"`
		Payload struct {
			Session string `json:"session_id"`
			Thread  string `json:"id"`
		} `json:"payload"`
	}
	err = eachEntry(path, func(first *meta) error {
		if first.Type == "session_meta" {
			run = cmp.Or(first.Payload.Session, first.Payload.Thread)
		}
		return errReadEnough
	})
	return run, err
}

// codexThreads returns a transcript, and the others of its run that lie beside it or under a later date.
func codexThreads(path, run string) (threads []string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	day := filepath.Dir(path)
	others := filesIn(day, ".jsonl")
	if sessions := filepath.Join(day, "../../.."); filepath.Base(sessions) == "sessions" {
		others, err = transcriptsUnder(sessions)
	}
	threads = []string{path}
	for _, other := range others {
		if other == path || filepath.Dir(other) < day || !strings.HasPrefix(filepath.Base(other), "rollout-") {
			continue
		}
		// One that does not say whose it is cannot be counted to this run.
		if theirs, _ := codexRunOf(other); theirs == run {
			threads = append(threads, other)
		}
	}
	return threads, err
}

type codexEntry struct {
	Type    string         `json:"type"`
	Payload jsontext.Value `json:"payload"`
}

var (
	// codexRenames are the tools that the hook hears of by another name.
	codexRenames = map[string]string{"exec_command": "Bash", "shell": "Bash", "shell_command": "Bash", "multi_agent_v1spawn_agent": "spawn_agent"}
	// codexScripted names the tool behind each thing that a script can do. Only these events show a script's calls.
	codexScripted = map[string]string{"CommandExecution": "Bash", "FileChange": "apply_patch", "ImageView": "view_image", "McpToolCall": "mcp"}
	// codexAborts begin Codex's answer to a call that it could not make.
	codexAborts = []string{"unsupported call: ", "unsupported custom tool call: ", "failed to parse function arguments: ", "apply_patch verification failed: "}
)

func (e *codexEntry) addTo(calls *callList) error {
	if e.Type != "response_item" && e.Type != "event_msg" {
		return nil
	}
	var p struct {
		Type      string         `json:"type"`
		Call      string         `json:"call_id"`
		Namespace string         `json:"namespace"`
		Name      string         `json:"name"`
		Output    jsontext.Value `json:"output"`
		Item      struct {
			Type   string `json:"type"`
			ID     string `json:"id"`
			Server string `json:"server"`
			Tool   string `json:"tool"`
		} `json:"item"`
	}
	if err := json.Unmarshal(e.Payload, &p, asWritten); err != nil {
		return err
	}
	switch p.Type {
	case "function_call", "custom_tool_call":
		calls.add(p.Call, codexHookName(p.Namespace, p.Name))
	case "local_shell_call":
		calls.add(p.Call, "Bash")
	case "web_search_call":
		calls.add("", "web_search")
	case "function_call_output", "custom_tool_call_output":
		if startsWithAny(p.Output, codexAborts...) {
			calls.abort(p.Call)
		}
	case "item_completed":
		tool, isCall := codexScripted[p.Item.Type]
		if p.Item.Server != "" {
			tool = codexHookName("mcp__"+p.Item.Server, p.Item.Tool)
		}
		if isCall && strings.HasPrefix(p.Item.ID, "exec-") {
			calls.add(p.Item.ID, tool)
		}
	}
	return nil
}

func codexHookName(namespace, name string) string {
	switch {
	case strings.HasPrefix(namespace, "mcp__"):
		return strings.TrimSuffix(namespace, "__") + "__" + name
	case namespace != "functions":
		name = namespace + name
	}
	return cmp.Or(codexRenames[name], name)
}
