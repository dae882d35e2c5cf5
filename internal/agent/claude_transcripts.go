package agent

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// claudeTranscripts are projects/FOLDER/RUN.jsonl, with each sub-agent's under RUN/subagents.
type claudeTranscripts struct{}

func (claudeTranscripts) Find(run, home string, env map[string]string) (string, error) {
	if filepath.Base(run) != run {
		return "", fs.ErrNotExist
	}
	for _, project := range filesIn(filepath.Join(SettingsFolder(claude{}, home, env), "projects"), "") {
		path := filepath.Join(project, run+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fs.ErrNotExist
}

func (claudeTranscripts) Read(path, _ string) (Transcript, error) {
	calls, run := newCallList(), ""
	read := func(path string) error {
		return eachEntry(path, func(e *claudeEntry) error {
			run = cmp.Or(run, e.Run)
			return e.addTo(calls)
		})
	}
	if err := read(path); err != nil {
		return Transcript{}, err
	}
	subagents, err := transcriptsUnder(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"))
	for _, path := range subagents {
		err = errors.Join(err, read(path))
	}
	return Transcript{Run: run, Calls: calls.made()}, err
}

type claudeEntry struct {
	Type    string         `json:"type"`
	Run     string         `json:"sessionId"`
	Message jsontext.Value `json:"message"`
}

func (e *claudeEntry) addTo(calls *callList) error {
	if e.Type != "assistant" && e.Type != "user" || e.Message == nil {
		return nil
	}
	var message struct {
		Content jsontext.Value `json:"content"`
	}
	if err := json.Unmarshal(e.Message, &message, asWritten); err != nil || message.Content.Kind() != '[' {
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
	err := json.Unmarshal(message.Content, &blocks, asWritten)
	for _, block := range blocks {
		switch {
		case block.Type == "tool_use":
			calls.add(block.ID, block.Tool)
		// So it answers a call to no such tool, or with arguments that cannot apply.
		case block.Type == "tool_result" && block.Failed && startsWithAny(block.Content, "<tool_use_error>"):
			calls.abort(block.Answers)
		}
	}
	return err
}
