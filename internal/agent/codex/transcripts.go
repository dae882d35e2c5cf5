package codex

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/transcript"
)

// transcripts are sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl. A sub-agent has a thread of its own, in its run's session.
type transcripts struct{}

func (transcripts) Find(run, home string, env map[string]string) (string, error) {
	for _, folder := range []string{"sessions", "archived_sessions"} {
		paths, err := transcript.Under(filepath.Join(agent.SettingsFolder(Client{}, home, env), folder))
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

func (transcripts) Read(path, _ string) (agent.Transcript, error) {
	run, err := runOf(path)
	if run == "" {
		return agent.Transcript{}, err
	}
	threads, err := threadsOf(path, run)
	calls := transcript.NewCalls()
	for _, path := range threads {
		err = errors.Join(err, transcript.EachEntry(path, func(e *transcriptEntry) error { return e.addTo(calls) }))
	}
	return agent.Transcript{Run: run, Calls: calls.Made()}, err
}

// runOf reads a transcript's first line.
func runOf(path string) (run string, err error) {
	type meta struct {
		Type    string `json:"type"`
		Payload struct {
			Session string `json:"session_id"`
			Thread  string `json:"id"`
		} `json:"payload"`
	}
	err = transcript.EachEntry(path, func(first *meta) error {
		if first.Type == "session_meta" {
			run = cmp.Or(first.Payload.Session, first.Payload.Thread)
		}
		return transcript.ErrReadEnough
	})
	return run, err
}

// threadsOf returns a transcript, and the others of its run that lie beside it or under a later date.
func threadsOf(path, run string) (threads []string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	day := filepath.Dir(path)
	others := files.In(day, ".jsonl")
	if sessions := filepath.Join(day, "../../.."); filepath.Base(sessions) == "sessions" {
		others, err = transcript.Under(sessions)
	}
	threads = []string{path}
	for _, other := range others {
		if other == path || filepath.Dir(other) < day || !strings.HasPrefix(filepath.Base(other), "rollout-") {
			continue
		}
		// One that does not say whose it is cannot be counted to this run.
		if theirs, _ := runOf(other); theirs == run {
			threads = append(threads, other)
		}
	}
	return threads, err
}

type transcriptEntry struct {
	Type    string         `json:"type"`
	Payload jsontext.Value `json:"payload"`
}

var (
	// renames are the tools that the hook hears of by another name.
	renames = map[string]string{"exec_command": "Bash", "shell": "Bash", "shell_command": "Bash", "multi_agent_v1spawn_agent": "spawn_agent"}
	// scripted names the tool behind each thing that a script can do. Only these events show a script's calls.
	scripted = map[string]string{"CommandExecution": "Bash", "FileChange": "apply_patch", "ImageView": "view_image", "McpToolCall": "mcp"}
	// aborts begin Codex's answer to a call that it could not make.
	aborts = []string{"unsupported call: ", "unsupported custom tool call: ", "failed to parse function arguments: ", "apply_patch verification failed: "}
)

func (e *transcriptEntry) addTo(calls *transcript.Calls) error {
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
	if err := json.Unmarshal(e.Payload, &p, transcript.AsWritten); err != nil {
		return err
	}
	switch p.Type {
	case "function_call", "custom_tool_call":
		calls.Add(p.Call, hookName(p.Namespace, p.Name))
	case "local_shell_call":
		calls.Add(p.Call, "Bash")
	case "web_search_call":
		calls.Add("", "web_search")
	case "function_call_output", "custom_tool_call_output":
		if transcript.StartsWithAny(p.Output, aborts...) {
			calls.Abort(p.Call)
		}
	case "item_completed":
		tool, isCall := scripted[p.Item.Type]
		if p.Item.Server != "" {
			tool = hookName("mcp__"+p.Item.Server, p.Item.Tool)
		}
		if isCall && strings.HasPrefix(p.Item.ID, "exec-") {
			calls.Add(p.Item.ID, tool)
		}
	}
	return nil
}

func hookName(namespace, name string) string {
	switch {
	case strings.HasPrefix(namespace, "mcp__"):
		return strings.TrimSuffix(namespace, "__") + "__" + name
	case namespace != "functions":
		name = namespace + name
	}
	return cmp.Or(renames[name], name)
}
