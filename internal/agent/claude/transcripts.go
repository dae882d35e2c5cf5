package claude

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/transcript"
)

// transcripts are projects/FOLDER/RUN.jsonl, with each sub-agent's under RUN/subagents.
type transcripts struct{}

func (transcripts) Find(run, home string, env map[string]string) (string, error) {
	if filepath.Base(run) != run {
		return "", fs.ErrNotExist
	}
	for _, project := range files.In(filepath.Join(agent.SettingsFolder(Client{}, home, env), "projects"), "") {
		path := filepath.Join(project, run+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fs.ErrNotExist
}

func (transcripts) Read(path, _ string) (agent.Transcript, error) {
	calls, run := transcript.NewCalls(), ""
	read := func(path string) error {
		return transcript.EachEntry(path, func(e *transcriptEntry) error {
			run = cmp.Or(run, e.Run)
			return e.addTo(calls)
		})
	}
	if err := read(path); err != nil {
		return agent.Transcript{}, err
	}
	subagents, err := transcript.Under(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"))
	for _, path := range subagents {
		err = errors.Join(err, read(path))
	}
	return agent.Transcript{Run: run, Calls: calls.Made()}, err
}

type transcriptEntry struct {
	Type    string         `json:"type"`
	Run     string         `json:"sessionId"`
	Message jsontext.Value `json:"message"`
}

func (e *transcriptEntry) addTo(calls *transcript.Calls) error {
	if e.Type != "assistant" && e.Type != "user" || e.Message == nil {
		return nil
	}
	var message struct {
		Content jsontext.Value `json:"content"`
	}
	if err := json.Unmarshal(e.Message, &message, transcript.AsWritten); err != nil || message.Content.Kind() != '[' {
		return err
	}
	var blocks []struct {
		Type    string         `json:"type"`
		ID      string         `json:"id"`
		Tool    string         `json:"name"`
		Answers string         `json:"tool_use_id"`
		Failed  bool           `json:"is_error"`
		Content jsontext.Value `json:"content"`
	}
	err := json.Unmarshal(message.Content, &blocks, transcript.AsWritten)
	for _, block := range blocks {
		switch {
		case block.Type == "tool_use":
			calls.Add(block.ID, block.Tool)
		// So it answers a call to no such tool, or with arguments that cannot apply.
		case block.Type == "tool_result" && block.Failed && transcript.StartsWithAny(block.Content, "<tool_use_error>"):
			calls.Abort(block.Answers)
		}
	}
	return err
}
