// Package transcript reads the JSON Lines in which agents write down their runs.
package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// maxTranscriptLine leaves room for a result that holds images.
const maxTranscriptLine = 128 << 20

// AsWritten is for a transcript, which repeats what a model wrote as it wrote it.
var AsWritten = json.JoinOptions(protocol.LenientText, jsontext.AllowDuplicateNames(true))

// ErrReadEnough ends [EachEntry] early.
var ErrReadEnough = errors.New("the rest is not needed")

// EachEntry streams a file that has one JSON value a line. The last may be cut off, as the agent may still be writing.
func EachEntry[T any](path string, visit func(*T) error) error {
	file, _, err := files.Open(path)
	if err != nil {
		return fmt.Errorf("read the transcript %s: %w", path, err)
	}
	defer file.Close()
	lines, ended := bufio.NewScanner(file), false
	lines.Buffer(nil, maxTranscriptLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		ended = advance > 0 && data[advance-1] == '\n'
		return advance, line, err
	})
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		var entry T
		if err = json.Unmarshal(line, &entry, AsWritten); err == nil {
			err = visit(&entry)
		} else if _, cut := errors.AsType[*jsontext.SyntacticError](err); cut && !ended {
			break
		}
		if errors.Is(err, ErrReadEnough) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s:%d: this line may hide a call, so take it out of a copy and read that: %w", path, number, err)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is over the limit of %d MB", path, number, maxTranscriptLine>>20)
	}
	return lines.Err()
}

// Under lists those in a folder, which need not exist, and below it.
func Under(folder string) (paths []string, err error) {
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil
		} else if strings.HasSuffix(path, ".jsonl") {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// A Calls gathers a run's calls by id, each once however often its transcripts repeat it.
type Calls struct {
	calls   []agent.Recalled
	listed  map[string]bool
	aborted map[string]bool
}

// NewCalls returns an empty list.
func NewCalls() *Calls { return &Calls{listed: map[string]bool{}, aborted: map[string]bool{}} }

// Add lists a call, unless its id is there already.
func (l *Calls) Add(id, tool string) {
	if id == "" || !l.listed[id] {
		l.calls, l.listed[id] = append(l.calls, agent.Recalled{ID: id, Tool: tool}), true
	}
}

// Abort leaves out a call that the agent itself turned down, before its hooks and without running it.
func (l *Calls) Abort(id string) { l.aborted[id] = id != "" }

// Made returns the calls that were not aborted, in order.
func (l *Calls) Made() []agent.Recalled {
	return slices.DeleteFunc(l.calls, func(call agent.Recalled) bool { return l.aborted[call.ID] })
}

// StartsWithAny reports whether a value is a string with one of some beginnings.
func StartsWithAny(value jsontext.Value, starts ...string) bool {
	var text string
	if json.Unmarshal(value, &text, AsWritten) != nil {
		return false
	}
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}
