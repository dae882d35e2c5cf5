package weakening

import (
	"fmt"
	"slices"

	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/weakening/suite"
)

// maxTestFile is the size of the largest file in which tests are compared.
const maxTestFile = 2 << 20

func (s *search) compareTests() {
	var before, after []*suite.Suite
	movedTo := map[string]string{}
	for _, d := range s.files {
		old, oldFault := s.suite(s.base, d.From)
		now, fault := s.suite(s.head, d.To)
		movedTo[d.From] = d.To
		if old != nil && oldFault == "" && fault == "" && now != nil && now.Unclosed && !old.Unclosed {
			fault = "a string or a comment in it is not closed"
		}
		// A new file weakens nothing, whatever is in it.
		if suite.IsTestFile(d.From) && oldFault+fault != "" {
			s.unreadable(d.Path(), max(oldFault, fault))
			continue
		}
		if old != nil {
			before = append(before, old)
		}
		if now != nil {
			after = append(after, now)
			s.compareFocus(old, now)
		}
	}
	oldTests, oldCheckers := suite.Measure(before)
	tests, checkers := suite.Measure(after)
	s.compareCheckers(oldCheckers, checkers, movedTo)
	p := pair(oldTests, tests, movedTo)
	for _, old := range p.before {
		if now := p.successor[old]; now != nil {
			s.compareTest(old, now, p)
		} else {
			s.report(Deleted, old.File, old.Line, old.Text, "The test %s is gone, or the runner no longer finds it.", nameOf(old))
		}
	}
}

// compareCheckers covers the tests in untouched files, which are not read.
func (s *search) compareCheckers(before, after []*suite.Test, movedTo map[string]string) {
	asserted := map[[2]string]bool{}
	for _, old := range before {
		asserted[[2]string{movedTo[old.File], nameOf(old)}] = old.Assertions > 0
	}
	for _, now := range after {
		if now.Assertions == 0 && asserted[[2]string{now.File, nameOf(now)}] {
			s.report(Emptied, now.File, now.Line, now.Text, "The helper %s no longer asserts anything.", nameOf(now))
		}
	}
}

func (s *search) suite(t *tree, path string) (found *suite.Suite, fault string) {
	if !suite.Matters(path) {
		return nil, ""
	}
	switch f := t.file(path); {
	case f == nil:
		return nil, ""
	case f.Text == tooLarge || len(f.Text) > maxTestFile:
		return nil, "it is too large"
	default:
		return suite.Read(f, suite.Options{Unittest: s.unittest}), ""
	}
}

func (s *search) unreadable(path, why string) {
	state := "gone"
	if f := s.head.file(path); f != nil {
		state = f.Text
	}
	s.report(Unreadable, path, 0, state, "The file's tests cannot be compared: %s.", why)
	s.findings[len(s.findings)-1].Result = finding.ReviewRequired
}

func (s *search) compareFocus(old, now *suite.Suite) {
	if len(now.Focus) > 0 && suite.IsTestFile(now.Path) && (old == nil || len(now.Focus) > len(old.Focus)) {
		s.report(Skipped, now.Path, now.Focus[len(now.Focus)-1].Line, now.Bare, "A test or a group is newly focused, which turns off the others.")
	}
}

func (s *search) compareTest(old, now *suite.Test, p *pairing) {
	state := stateOf(now)
	if mark, ok := newMark(old.Marks, now.Marks); ok {
		s.report(Skipped, now.File, now.Line, state, "The test %s now %s.", nameOf(now), mark.What)
	}
	switch {
	case now.Tautologies > old.Tautologies:
		s.report(Emptied, now.File, now.Line, state, "The test %s has a new assertion that cannot fail.", nameOf(now))
	case old.Assertions > 0 && now.Assertions == 0 && !p.wasSplit(old, now):
		s.report(Emptied, now.File, now.Line, state, "The test %s no longer asserts anything.", nameOf(now))
	case now.Assertions*2 < old.Assertions && !wasFolded(old, now) && !p.wasSplit(old, now):
		s.report(Emptied, now.File, now.Line, state, "The test %s has lost most of its assertions: %d of %d are left.", nameOf(now), now.Assertions, old.Assertions)
	case old.Assertions == 0 && now.Assertions == 0 && len(old.Words) > 1 && isBlank(now):
		s.report(Emptied, now.File, now.Line, state, "The test %s no longer does anything.", nameOf(now))
	}
}

// stateOf is what a waiver accepts: the test, and what its helpers and its file do to it.
func stateOf(t *suite.Test) string {
	facts := []any{t.Text, t.Assertions, t.Tautologies}
	for _, mark := range t.Marks {
		facts = append(facts, mark.What, mark.When)
	}
	return fmt.Sprintln(facts...)
}

func isBlank(t *suite.Test) bool {
	return len(t.Words) == 0 || len(t.Words) == 1 && t.Words["pass"]
}

// newMark returns a mark that the test did not have, or had on another condition.
func newMark(before, after []suite.Mark) (suite.Mark, bool) {
	had := map[[2]string]int{}
	for _, m := range before {
		had[[2]string{m.What, m.When}]++
	}
	for _, m := range after {
		key := [2]string{m.What, m.When}
		if had[key]--; had[key] < 0 {
			return m, true
		}
	}
	return suite.Mark{}, false
}

// wasFolded reports whether the same cases now go through a table or a helper.
func wasFolded(old, now *suite.Test) bool {
	newHelper := slices.ContainsFunc(now.Delegates, func(name string) bool { return !slices.Contains(old.Delegates, name) })
	return (now.Loops > old.Loops || newHelper) && kept(old, now.Words) >= 0.5
}

func nameOf(t *suite.Test) string { return fmt.Sprintf("%.160q", t.Group+t.Name) }
