// Package suite finds the tests in a file, and measures what each checks and what may keep it from running.
package suite

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/source"
)

// A Test is one test that a runner would discover. Its counts include the helpers that it calls.
type Test struct {
	File  string
	Group string // its classes or describe blocks
	Name  string
	Line  int
	Text  string // without its name, comments and layout

	Assertions  int
	Tautologies int // assertions that cannot fail, which are not among the others
	Loops       int
	Delegates   []string // helpers that it calls, and that assert or seem to
	Marks       []Mark
	Words       map[string]bool // the names and literals that say what it is about
}

// A Mark is something that keeps a test from running, or from failing.
type Mark struct {
	What string // as in "The test ..."
	When string // its condition, if any
	Line int
}

// A Suite is what one file holds.
type Suite struct {
	*source.File
	Focus []Mark // each turns off every test that lacks one

	dialect *dialect
	tests   []unit
	helpers []unit
	groups  []unit
	aliases []alias
	marks   []Mark // on the whole file
}

// A unit is a test, a helper or a group, from its decorators to its end.
type unit struct {
	name             string
	start, body, end int
	group            string
}

func (u unit) holds(offset int) bool { return u.start <= offset && offset < u.end }

// Options are what is known of the runner.
type Options struct {
	Unittest bool // Python's tests run under unittest, which finds fewer than pytest
}

var testFolder = regexp.MustCompile(`(?i)(?:^|/)(?:_*tests?_*|specs?|e2e|\w*test(?:ing|utils?|helpers?))/`)

// IsTestFile reports whether, by convention, a runner looks for tests in the file at p.
func IsTestFile(p string) bool {
	d := dialects[source.LanguageOf(p)]
	return d != nil && d.file.MatchString(p) && !source.Vendored(p) && (d.hidden == nil || !d.hidden.MatchString(p))
}

// Matters reports whether the file at p may hold tests or their helpers.
func Matters(p string) bool {
	return IsTestFile(p) || dialects[source.LanguageOf(p)] != nil && !source.Vendored(p) && (testFolder.MatchString(p) || path.Base(p) == "conftest.py")
}

// Read finds the tests and helpers of a file that [Matters].
func Read(f *source.File, options Options) *Suite {
	s := &Suite{File: f, dialect: dialects[f.Language]}
	s.dialect.split(s, options)
	s.aliases = s.findAliases()
	if !IsTestFile(f.Path) || options.Unittest && f.Language == source.Python && !strings.HasPrefix(path.Base(f.Path), "test") {
		s.tests = nil
	}
	if s.dialect.focus != nil {
		for _, m := range s.dialect.focus.FindAllStringIndex(f.Code, -1) {
			s.Focus = append(s.Focus, Mark{What: source.Squeeze(f.Code[m[0]:m[1]]), Line: f.Line(m[0])})
		}
	}
	return s
}

// Measure returns the tests of some files, which may use each other's helpers,
// and those helpers whose names say that they assert.
func Measure(suites []*Suite) (tests, checkers []*Test) {
	m := measurer{helpers: map[string][]helper{}, measured: map[helper]*Test{}}
	for _, s := range suites {
		for _, u := range s.helpers {
			m.helpers[u.name] = append(m.helpers[u.name], helper{s, u})
		}
	}
	for _, s := range suites {
		for _, u := range s.helpers {
			if assertLike.MatchString(u.name) {
				checkers = append(checkers, m.measure(s, u, 1))
			}
		}
		shared := s.sharedMarks()
		for _, u := range s.tests {
			t := m.measure(s, u, 0)
			t.Marks = slices.Concat(t.Marks, s.marks)
			for _, mark := range shared {
				if mark.scope.holds(u.start) {
					t.Marks = append(t.Marks, mark.Mark)
				}
			}
			tests = append(tests, t)
		}
	}
	return tests, checkers
}
