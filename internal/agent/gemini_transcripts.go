package agent

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
)

// geminiTranscripts are JSON Lines under tmp/PROJECT/chats, with sub-agents' in a folder named for the run.
type geminiTranscripts struct{}

// A geminiEntry is one line. A message is written again whenever it grows.
type geminiEntry struct {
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

// geminiRejected matches the errors for a call that Gemini CLI drops before any hook.
var geminiRejected = regexp.MustCompile(`^(Tool "[^"]*" not found|params\b|Path not in workspace)`)

func (geminiTranscripts) Find(run, home string, env map[string]string) (string, error) {
	const namedBy = 8 // the letters of the run's id in a file's name
	for _, project := range filesIn(filepath.Join(SettingsFolder(gemini{}, home, env), "tmp"), "") {
		for _, path := range filesIn(filepath.Join(project, "chats"), "-"+run[:min(namedBy, len(run))]+".jsonl") {
			var found Transcript
			if _ = readGeminiTranscript(path, &found); found.Run == run {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("there is no transcript of Gemini CLI's run %.80q: %w", run, fs.ErrNotExist)
}

func (geminiTranscripts) Read(path, _ string) (Transcript, error) {
	var whole Transcript
	if err := readGeminiTranscript(path, &whole); err != nil {
		return Transcript{}, err
	}
	if !filepath.IsLocal(whole.Run) {
		return Transcript{}, fmt.Errorf("%s names no run, so it is not a transcript of Gemini CLI", path)
	}
	for _, sub := range filesIn(filepath.Join(filepath.Dir(path), whole.Run), ".jsonl") {
		if err := readGeminiTranscript(sub, &whole); err != nil {
			return Transcript{}, err
		}
	}
	return whole, nil
}

// readGeminiTranscript keeps calls that were later rewound, since they still ran.
func readGeminiTranscript(path string, into *Transcript) error {
	seen := map[string]bool{}
	return eachEntry(path, func(entry *geminiEntry) error {
		into.Run = cmp.Or(into.Run, entry.Session)
		for _, call := range entry.Calls {
			rejected := len(call.Result) > 0 && geminiRejected.MatchString(fmt.Sprint(call.Result[0].Answer.Response.Error))
			if !seen[call.ID] && !rejected {
				into.Calls = append(into.Calls, Recalled{Tool: call.Name})
			}
			seen[call.ID] = true
		}
		return nil
	})
}
