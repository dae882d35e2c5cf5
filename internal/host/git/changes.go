package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Step is a commit and its first parent, which is "" if it has none.
type Step struct{ ID, Parent string }

// A Stat is how much of one file a step changed. Git counts no lines of a binary.
type Stat struct {
	Path, From     string // the second only for a rename
	Added, Deleted int
	Binary         bool
}

func (h *History) diff(ctx context.Context, steps []Step, parse func(*bufio.Reader) error, options ...string) error {
	var input strings.Builder
	for _, step := range steps {
		input.WriteString(strings.TrimSpace(step.ID+" "+step.Parent) + "\n")
	}
	return h.read(ctx, input.String(), parse, append([]string{"diff-tree", "--stdin", "--always", "--root", "-r", "-M", "-l1000"}, options...)...)
}

// Stats visits each file that some steps changed, with the place of its step among them.
func (h *History) Stats(ctx context.Context, steps []Step, visit func(step int, s Stat)) error {
	return h.diff(ctx, steps, func(r *bufio.Reader) error { return readStats(r, visit) }, "--numstat", "-z")
}

func readStats(r *bufio.Reader, visit func(int, Stat)) error {
	for step := -1; ; {
		entry, err := field(r, 0)
		if err != nil {
			return err
		}
		parts := strings.SplitN(entry, "\t", 3)
		if len(parts) < 3 {
			step++ // it is a commit's id
			continue
		}
		s := Stat{Path: parts[2], Binary: parts[0] == "-"}
		s.Added, _ = strconv.Atoi(parts[0])
		s.Deleted, _ = strconv.Atoi(parts[1])
		if s.Path == "" {
			s.From, _ = field(r, 0) // the next read meets the same error
			if s.Path, err = field(r, 0); err != nil {
				return err
			}
		}
		visit(step, s)
	}
}

// An Edit is where a step changed one file. From is "" for a new file, and Path for a deleted one.
type Edit struct {
	From, Path string
	Hunks      []Hunk
}

// A Hunk puts new lines in the place of old ones. Each start is how many lines come before it.
type Hunk struct{ OldStart, OldLines, NewStart, NewLines int }

// Edits visits each of some steps in order, with the files whose lines or names it changed.
func (h *History) Edits(ctx context.Context, steps []Step, visit func(step int, edits []Edit)) error {
	return h.diff(ctx, steps, func(r *bufio.Reader) error { return readEdits(r, visit) }, "--unified=0", "--no-prefix")
}

var hunkHead = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

func readEdits(r *bufio.Reader, visit func(int, []Edit)) error {
	var edits []Edit
	for step, inHunk := -1, false; ; {
		line, err := r.ReadSlice('\n')
		if inHunk && len(line) > 0 && bytes.IndexByte([]byte(`+-\`), line[0]) >= 0 {
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = r.ReadSlice('\n')
			}
			continue
		}
		text := strings.TrimSuffix(string(line), "\n")
		if begins := isID(text); begins || err != nil {
			if step >= 0 {
				visit(step, edits)
			}
			if step, edits = step+1, nil; err != nil {
				return err
			}
		}
		if strings.HasPrefix(text, "diff ") {
			edits = append(edits, Edit{})
		}
		if inHunk = false; len(edits) > 0 {
			if inHunk, err = edits[len(edits)-1].read(text); err != nil {
				return err
			}
		}
	}
}

// read takes one line of a file's patch that is not its content, and reports whether content follows.
func (e *Edit) read(line string) (inHunk bool, err error) {
	if head := hunkHead.FindStringSubmatch(line); head != nil {
		var h Hunk
		h.OldStart, h.OldLines = lineRange(head[1], head[2])
		h.NewStart, h.NewLines = lineRange(head[3], head[4])
		e.Hunks = append(e.Hunks, h)
		return true, nil
	}
	for lead, path := range map[string]*string{"--- ": &e.From, "rename from ": &e.From, "+++ ": &e.Path, "rename to ": &e.Path} {
		if name, ok := strings.CutPrefix(line, lead); ok && name != "/dev/null" {
			// Git ends a name that has a space with a tab.
			if *path = strings.TrimSuffix(name, "\t"); strings.HasPrefix(name, `"`) {
				if *path, err = strconv.Unquote(*path); err != nil {
					return false, fmt.Errorf("git named a file as %q", name)
				}
			}
		}
	}
	return false, nil
}

func lineRange(first, count string) (before, lines int) {
	before, _ = strconv.Atoi(first)
	if lines, _ = strconv.Atoi(count); count == "" {
		lines = 1
	}
	if lines > 0 {
		before-- // an empty range names the line before it
	}
	return before, lines
}
