package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// These bound how many sub-agents and transcripts are kept in mind, and how long an id of theirs may be.
const (
	maxRemembered = 4096
	maxName       = 256
)

// copilotMemory holds what no single payload says.
var copilotMemory = struct {
	sync.Mutex
	runs  map[string]string      // by sub-agent
	modes map[string]copilotMode // by transcript
}{runs: map[string]string{}, modes: map[string]copilotMode{}}

// A copilotMode is what the first bytes of a transcript say.
type copilotMode struct {
	read            int64
	known, planning bool
}

func remember[V any](values map[string]V, key string, value V) {
	copilotMemory.Lock()
	defer copilotMemory.Unlock()
	if len(values) == maxRemembered {
		clear(values)
	}
	values[key] = value
}

func recall[V any](values map[string]V, key string) V {
	copilotMemory.Lock()
	defer copilotMemory.Unlock()
	return values[key]
}

// copilotRun returns the run of a sub-agent. Its payloads name only its parent,
// and one that is itself a sub-agent was heard when it started this one.
func copilotRun(subagent, parent string) string {
	run := cmp.Or(recall(copilotMemory.runs, parent), parent)
	if max(len(subagent), len(run)) <= maxName {
		remember(copilotMemory.runs, subagent, run)
	}
	return run
}

// copilotPlans reports whether a run is in plan mode. Its transcript says, and each line is read once.
// That is written a little late, so the command line stands in for it at first.
func copilotPlans(run string, from Process) bool {
	path, _ := copilotTranscripts{}.Find(run, from.Env["HOME"], from.Env)
	mode := recall(copilotMemory.modes, path)
	if !mode.known || path == "" {
		launch, _ := copilotLaunchOf(from) // if it cannot be read, Objects refuses
		mode = copilotMode{known: true, planning: launch.has("--plan") || slices.Contains(launch.flags["--mode"], "plan")}
	}
	mode.read, _ = copilotEvents(path, mode.read, "session.mode_changed", func(e copilotEvent) {
		if e.Agent == "" {
			mode.planning = e.Data.Mode == "plan"
		}
	})
	remember(copilotMemory.modes, path, mode)
	return mode.planning
}

// copilotTranscripts reads a run's log of events, which holds its sub-agents' too.
type copilotTranscripts struct{}

func (copilotTranscripts) Find(run, home string, env map[string]string) (string, error) {
	if len(run) > maxName || !filepath.IsLocal(run) || filepath.Base(run) != run {
		return "", fs.ErrNotExist
	}
	path := filepath.Join(SettingsFolder(copilot{}, home, env), "session-state", run, "events.jsonl")
	_, err := os.Stat(path)
	return path, err
}

func (copilotTranscripts) Read(path, run string) (Transcript, error) {
	transcript := Transcript{Run: run}
	_, err := copilotEvents(path, 0, "session.start", func(e copilotEvent) { transcript.Run = cmp.Or(transcript.Run, e.Data.Session) })
	if err == nil {
		_, err = copilotEvents(path, 0, "tool.execution_start", func(e copilotEvent) {
			transcript.Calls = append(transcript.Calls, Recalled{Tool: e.Data.Tool})
		})
	}
	if err == nil && transcript.Run == "" {
		err = fmt.Errorf("%s names no run: give the events.jsonl of a Copilot CLI session", path)
	}
	return transcript, err
}

type copilotEvent struct {
	Type  string `json:"type"`
	Agent string `json:"agentId"`
	Data  struct {
		Session string `json:"sessionId"`
		Tool    string `json:"toolName"`
		Mode    string `json:"newMode"`
	} `json:"data"`
}

// copilotEvents visits the events of one type from an offset on, and returns where the last whole line ends.
func copilotEvents(path string, offset int64, kind string, visit func(copilotEvent)) (int64, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return offset, err
	}
	defer file.Close()
	if offset > size { // it was rewound
		offset = 0
	}
	lines, mark := bufio.NewReader(io.NewSectionReader(file, offset, size-offset)), []byte(`"`+kind+`"`)
	for {
		line, err := lines.ReadBytes('\n')
		var event copilotEvent
		if bytes.Contains(line, mark) && decode(line, &event) == nil && event.Type == kind {
			visit(event)
		}
		if errors.Is(err, io.EOF) {
			return offset, nil
		} else if err != nil {
			return offset, err
		}
		offset += int64(len(line))
	}
}
