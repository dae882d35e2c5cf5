package adapters

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/claude"
	"github.com/writ/writ/internal/agent/codex"
	"github.com/writ/writ/internal/guard/guardtest"
)

const (
	claudeLines = `{"type":"queue-operation","sessionId":"run","message":"anything"}
{"type":"user","sessionId":"run","message":{"content":"go"}}
{"type":"assistant","sessionId":"run","message":{"content":[{"type":"text","text":"two"},{"type":"tool_use","id":"a","name":"Bash","input":{"x":1,"x":2}},{"type":"tool_use","id":"b","name":"Edit"}]}}
{"type":"user","sessionId":"run","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"<tool_use_error> is only what it printed"}]}}
{"type":"user","sessionId":"run","message":{"content":[{"type":"tool_result","tool_use_id":"b","is_error":true,"content":"<tool_use_error>No such file</tool_use_error>"}]}}
{"type":"assistant","sessionId":"run","message":{"content":[{"type":"tool_use","id":"a","name":"Bash"},{"type":"tool_use","id":"c","name":"Agent"}]}}
`
	codexLines = `{"type":"session_meta","payload":{"id":"run","session_id":"run"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"a","name":"exec_command"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"a"}}}
{"type":"response_item","payload":{"type":"function_call","call_id":"b","name":"nope"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"unsupported call: nope"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"c","namespace":"mcp__notes","name":"add"}}
{"type":"response_item","payload":{"type":"function_call","call_id":"d","namespace":"clock","name":"sleep"}}
{"type":"response_item","payload":{"type":"web_search_call"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","id":"exec-1"}}}
`
	codexThread = `{"type":"session_meta","payload":{"id":"thread","session_id":"RUN"}}
{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"in-RUN","name":"apply_patch"}}
`
)

var recollections = []struct {
	transcripts agent.Transcripts
	file, lines string
	beside      map[string]string
	want        []agent.Recalled
}{
	{
		claude.Client{}.About().Transcripts, ".claude/projects/-work/run.jsonl", claudeLines,
		map[string]string{".claude/projects/-work/run/subagents/deep/agent-1.jsonl": `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"d","name":"Read"}]}}`},
		[]agent.Recalled{{ID: "a", Tool: "Bash"}, {ID: "c", Tool: "Agent"}, {ID: "d", Tool: "Read"}},
	},
	{
		codex.Client{}.About().Transcripts, ".codex/sessions/2027/01/31/rollout-1-run.jsonl", codexLines,
		map[string]string{
			".codex/sessions/2027/02/01/rollout-2-thread.jsonl": strings.ReplaceAll(codexThread, "RUN", "run"),
			".codex/sessions/2027/02/01/rollout-3-thread.jsonl": strings.ReplaceAll(codexThread, "RUN", "another"),
		},
		[]agent.Recalled{{ID: "a", Tool: "Bash"}, {ID: "c", Tool: "mcp__notes__add"}, {ID: "d", Tool: "clocksleep"}, {ID: "", Tool: "web_search"}, {ID: "exec-1", Tool: "apply_patch"}, {ID: "in-run", Tool: "apply_patch"}},
	},
}

func TestTranscriptsGiveEachCallThatWasMade(t *testing.T) {
	for _, r := range recollections {
		home := t.TempDir()
		for name, text := range r.beside {
			guardtest.WriteFile(t, filepath.Join(home, name), text)
		}
		if _, err := r.transcripts.Find("run", home, nil); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v before it was written", r.file, err)
		}
		for variant, text := range map[string]string{
			"clean":       r.lines,
			"from an app": "\uFEFF" + strings.ReplaceAll(r.lines, "\n", "\r\n\r\n"),
			"cut off":     r.lines + `{"type":"assistant","mess`,
			"long":        r.lines + `{"type":"image","data":"` + strings.Repeat("x", 1<<20) + "\"}\n",
		} {
			guardtest.WriteFile(t, filepath.Join(home, r.file), text)
			path, findErr := r.transcripts.Find("run", home, nil)
			got, err := r.transcripts.Read(path, "")
			if err := errors.Join(findErr, err); err != nil || got.Run != "run" || !slices.Equal(got.Calls, r.want) {
				t.Errorf("%s, %s: got %v, %v", r.file, variant, got, err)
			}
		}
		guardtest.WriteFile(t, filepath.Join(home, r.file), strings.Replace(r.lines, "\n", "\n{\"cut\n", 1))
		if _, err := r.transcripts.Read(filepath.Join(home, r.file), ""); err == nil || !strings.Contains(err.Error(), "run.jsonl:2:") {
			t.Errorf("%s: got %v for a damaged line", r.file, err)
		}
	}
}

// However a transcript is cut off, it is read, and gives no call that is not in it.
func FuzzTranscripts(f *testing.F) {
	f.Add(claudeLines, 300)
	f.Add(codexLines, 400)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		for _, r := range recollections {
			path := filepath.Join(t.TempDir(), "run.jsonl")
			guardtest.WriteFile(t, path, text)
			if _, err := r.transcripts.Read(path, ""); err != nil || !strings.HasSuffix(text, "\n") {
				continue
			}
			start := text[:min(max(cut, 0), len(text))]
			guardtest.WriteFile(t, path, start)
			if got, err := r.transcripts.Read(path, ""); err != nil && text == r.lines || len(got.Calls) > strings.Count(start, "{") {
				t.Errorf("got %v, %v", got, err)
			}
		}
	})
}
