package gemini

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/transcript"
)

// transcripts are JSON Lines under tmp/PROJECT/chats, with sub-agents' in a folder named for the run.
type transcripts struct{}

// A transcriptEntry is one line. A message is written again whenever it grows.
type transcriptEntry struct {
	Session string `json:"sessionId"`
	Calls   []struct {
		ID     string `json:"id"`
		Name   string `json:"name"`
		Result []struct {
			Answer struct {
				Response struct {
					Error any `json:"error"`
				} `json:"response"`
			} `json:"functionResponse"`
		} `json:"result"`
	} `json:"toolCalls"`
}

// rejected matches the errors for a call that Gemini CLI drops before any hook.
var rejected = regexp.MustCompile(`^(Tool "[^"]*" not found|params\b|Path not in workspace)`)

func (transcripts) Find(run, home string, env map[string]string) (string, error) {
	const namedBy = 8 // the letters of the run's id in a file's name
	for _, project := range files.In(filepath.Join(agent.SettingsFolder(Client{}, home, env), "tmp"), "") {
		for _, path := range files.In(filepath.Join(project, "chats"), "-"+run[:min(namedBy, len(run))]+".jsonl") {
			var found agent.Transcript
			if _ = readTranscript(path, &found); found.Run == run {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("there is no transcript of Gemini CLI's run %.80q: %w", run, fs.ErrNotExist)
}

func (transcripts) Read(path, _ string) (agent.Transcript, error) {
	var whole agent.Transcript
	if err := readTranscript(path, &whole); err != nil {
		return agent.Transcript{}, err
	}
	if !filepath.IsLocal(whole.Run) {
		return agent.Transcript{}, fmt.Errorf("%s names no run, so it is not a transcript of Gemini CLI", path)
	}
	for _, sub := range files.In(filepath.Join(filepath.Dir(path), whole.Run), ".jsonl") {
		if err := readTranscript(sub, &whole); err != nil {
			return agent.Transcript{}, err
		}
	}
	return whole, nil
}

// readTranscript keeps calls that were later rewound, since they still ran.
func readTranscript(path string, into *agent.Transcript) error {
	seen := map[string]bool{}
	return transcript.EachEntry(path, func(entry *transcriptEntry) error {
		into.Run = cmp.Or(into.Run, entry.Session)
		for _, call := range entry.Calls {
			rejected := len(call.Result) > 0 && rejected.MatchString(fmt.Sprint(call.Result[0].Answer.Response.Error))
			if !seen[call.ID] && !rejected {
				into.Calls = append(into.Calls, agent.Recalled{Tool: call.Name})
			}
			seen[call.ID] = true
		}
		return nil
	})
}
