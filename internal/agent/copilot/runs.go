package copilot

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

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// These bound how many sub-agents and transcripts are kept in mind, and how long an id of theirs may be.
const (
	maxRemembered = 4096
	maxName       = 256
)

// memory holds what no single payload says.
var memory = struct {
	sync.Mutex
	runs  map[string]string    // by sub-agent
	modes map[string]modeSoFar // by transcript
}{runs: map[string]string{}, modes: map[string]modeSoFar{}}

// A modeSoFar is what the first bytes of a transcript say.
type modeSoFar struct {
	read            int64
	known, planning bool
}

func remember[V any](values map[string]V, key string, value V) {
	memory.Lock()
	defer memory.Unlock()
	if len(values) == maxRemembered {
		clear(values)
	}
	values[key] = value
}

func recall[V any](values map[string]V, key string) V {
	memory.Lock()
	defer memory.Unlock()
	return values[key]
}

// runOf returns the run of a sub-agent. Its payloads name only its parent,
// and one that is itself a sub-agent was heard when it started this one.
func runOf(subagent, parent string) string {
	run := cmp.Or(recall(memory.runs, parent), parent)
	if max(len(subagent), len(run)) <= maxName {
		remember(memory.runs, subagent, run)
	}
	return run
}

// plans reports whether a run is in plan mode. Its transcript says, and each line is read once.
// That is written a little late, so the command line stands in for it at first.
func plans(run string, from agent.Process) bool {
	path, _ := transcripts{}.Find(run, from.Env["HOME"], from.Env)
	mode := recall(memory.modes, path)
	if !mode.known || path == "" {
		launch, _ := invocationOf(from) // if it cannot be read, Objects refuses
		mode = modeSoFar{known: true, planning: launch.has("--plan") || slices.Contains(launch.flags["--mode"], "plan")}
	}
	mode.read, _ = eachOfType(path, mode.read, "session.mode_changed", func(e logEntry) {
		if e.Agent == "" {
			mode.planning = e.Data.Mode == "plan"
		}
	})
	remember(memory.modes, path, mode)
	return mode.planning
}

// transcripts reads a run's log of events, which holds its sub-agents' too.
type transcripts struct{}

func (transcripts) Find(run, home string, env map[string]string) (string, error) {
	if len(run) > maxName || !filepath.IsLocal(run) || filepath.Base(run) != run {
		return "", fs.ErrNotExist
	}
	path := filepath.Join(agent.SettingsFolder(Client{}, home, env), "session-state", run, "events.jsonl")
	_, err := os.Stat(path)
	return path, err
}

func (transcripts) Read(path, run string) (agent.Transcript, error) {
	transcript := agent.Transcript{Run: run}
	_, err := eachOfType(path, 0, "session.start", func(e logEntry) { transcript.Run = cmp.Or(transcript.Run, e.Data.Session) })
	if err == nil {
		_, err = eachOfType(path, 0, "tool.execution_start", func(e logEntry) {
			transcript.Calls = append(transcript.Calls, agent.Recalled{Tool: e.Data.Tool})
		})
	}
	if err == nil && transcript.Run == "" {
		err = fmt.Errorf("%s names no run: give the events.jsonl of a Copilot CLI session", path)
	}
	return transcript, err
}

type logEntry struct {
	Type  string `json:"type"`
	Agent string `json:"agentId"`
	Data  struct {
		Session string `json:"sessionId"`
		Tool    string `json:"toolName"`
		Mode    string `json:"newMode"`
	} `json:"data"`
}

// eachOfType visits the events of one type from an offset on, and returns where the last whole line ends.
func eachOfType(path string, offset int64, kind string, visit func(logEntry)) (int64, error) {
	file, size, err := files.Open(path)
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
		var event logEntry
		if bytes.Contains(line, mark) && protocol.Decode(line, &event) == nil && event.Type == kind {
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
