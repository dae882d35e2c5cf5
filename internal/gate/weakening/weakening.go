// Package weakening finds where a change makes the tests that grade it easier to pass.
package weakening

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/host/git"
)

// What a finding's Rule can be.
const (
	Deleted    = "test-deleted"
	Skipped    = "test-skipped"
	Emptied    = "test-emptied"
	Harness    = "test-harness-changed"
	Rewritten  = "test-command-rewritten"
	Narrowed   = "test-selection-narrowed"
	Unreadable = "test-unreadable"
)

// Find returns the weakened tests of a change. The commands are the basis's checks.
func Find(c change.Change, commands []string) ([]finding.Finding, error) {
	if len(c.Files) == 0 {
		return nil, nil
	}
	s := &search{base: &tree{Tree: c.Base}, head: &tree{Tree: c.Head}, files: c.Files}
	s.compareCommands(commands)
	s.compareTests()
	s.compareHarness()
	s.compareSettings()
	if err := errors.Join(s.base.err, s.head.err); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return s.findings, nil
}

type search struct {
	base, head *tree
	files      []git.Difference
	unittest   bool // the checks run Python's tests with unittest
	findings   []finding.Finding
}

// report adds a failure whose waiver lasts for as long as state is the same.
func (s *search) report(rule, file string, line int, state, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	s.findings = append(s.findings, finding.Finding{
		Rule: rule, Result: finding.Fail, File: file, Line: line, Message: message,
		Waiver: finding.WaiverFor(rule, file, message, state),
	})
}

// A tree keeps the first fault in reading, so that the search need not check each.
type tree struct {
	change.Tree
	listing []string
	err     error
}

// tooLarge stands for the text of a file that a tree does not give out.
const tooLarge = "(too large to read)"

// file returns nil if there is none at path.
func (t *tree) file(path string) *source.File {
	if !fs.ValidPath(path) || path == "." {
		return nil
	}
	data, err := t.Read(path)
	switch {
	case err == nil:
		return source.Read(path, data)
	case errors.Is(err, git.ErrTooLarge):
		return source.Read(path, []byte(tooLarge))
	case !errors.Is(err, fs.ErrNotExist) && t.err == nil:
		t.err = fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// paths is slow for a large tree, so it is asked only to settle a suspicion.
func (t *tree) paths() []string {
	if t.listing == nil && t.err == nil {
		t.listing, t.err = t.Paths()
	}
	return t.listing
}
