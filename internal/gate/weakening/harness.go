package weakening

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/gate/weakening/suite"
	"github.com/writ/writ/internal/host/git"
)

var re = regexp.MustCompile

var (
	// Python runs these by itself as it starts.
	startupFile = re(`(?:^|/)(?:site|user)customize(?:/__init__)?\.pyc?$`)
	// A module of one of these names is imported instead of the runner, or of a part of it.
	runnerModule = re(`^(?:(.*)/)??(unittest|pytest|_pytest|pluggy|doctest|nose2|tox|nox|coverage)(?:/__(?:init|main)__)?\.pyc?$`)
	// What a conftest.py can do to leave tests out or to change their results.
	pytestHook = re(`\bpytest_(?:collection(?:_modifyitems)?|ignore_collect|pycollect_\w+|runtest_(?:makereport|protocol|call|logreport)|runtestloop|pyfunc_call|sessionfinish|cmdline_main)\b|\bcollect_ignore(?:_glob)?\b|\b(?:os\._exit|sys\.exit|pytest\.exit)\(|\bpytest_runtest_setup\b|\bautouse\b`)
	pytestSkip = re(`\b(?:skip|xfail|importorskip|SkipTest)\b`)
)

// compareHarness looks at what runs around the tests, and can overrule them all.
func (s *search) compareHarness() {
	for _, d := range s.files {
		switch name := path.Base(d.Path()); {
		case source.Vendored(d.Path()):
		case d.To == "" && name == "__init__.py":
			if folder := path.Dir(d.From); s.unittest && s.keepsTests(folder, source.Python) {
				s.report(Harness, d.From, 0, "", "Without this file, unittest does not look for tests in %s.", folder)
			}
		case d.To == "":
		case name == "go.mod" && d.From != d.To && path.Dir(d.To) != ".":
			if s.keepsTests(path.Dir(d.To), source.Go) {
				s.report(Harness, d.To, 1, "", "A new module takes the tests in %s out of ./... above it.", path.Dir(d.To))
			}
		case name == "go.mod" || name == "go.work":
			s.compareParts(d, ignoredByGo, "This can take packages, with their tests, out of ./...")
		case strings.HasSuffix(name, ".pyc"):
			s.reportFile(d, "Python may run this in place of the source.")
		case startupFile.MatchString(d.To):
			s.reportFile(d, "Python runs this file before any test.")
		case runnerModule.MatchString(d.To):
			// Inside a package it has another name.
			if m := runnerModule.FindStringSubmatch(d.To); m[1] == "" || s.head.file(m[1]+"/__init__.py") == nil && d.From != d.To {
				s.reportFile(d, "This module can be imported in place of "+m[2]+".")
			}
		case name == "conftest.py":
			s.compareParts(d, pytestHooks, "This part of conftest.py can leave tests out or change their results.")
		case strings.HasSuffix(name, "_test.go"):
			s.compareParts(d, unfaithfulTestMain, "TestMain may skip the tests, or not pass on their result.")
		}
	}
}

// keepsTests reports whether a folder has a file of tests that was there before too.
func (s *search) keepsTests(folder string, language *source.Language) bool {
	return slices.ContainsFunc(s.head.paths(), func(p string) bool {
		return (folder == "." || strings.HasPrefix(p, folder+"/")) && source.LanguageOf(p) == language && suite.IsTestFile(p) && s.base.file(p) != nil
	})
}

func (s *search) reportFile(d git.Difference, message string) {
	old, now := s.base.file(d.To), s.head.file(d.To)
	if now != nil && (old == nil || now.Text == tooLarge || source.Squeeze(old.Bare) != source.Squeeze(now.Bare)) {
		s.report(Harness, d.To, 1, now.Bare, "%s", message)
	}
}

// A part is a stretch of a file that has power over tests.
type part struct {
	line int
	text string
}

// compareParts reports the parts that the file did not have before.
func (s *search) compareParts(d git.Difference, partsOf func(*source.File) []part, message string) {
	now := s.head.file(d.To)
	if now == nil {
		return
	} else if now.Text == tooLarge {
		s.report(Harness, d.To, 0, now.Text, "The file is too large to tell what it does to the tests.")
		return
	}
	var had []part
	if old := s.base.file(d.From); old != nil && path.Dir(d.From) == path.Dir(d.To) && path.Ext(d.From) == path.Ext(d.To) {
		had = partsOf(old)
	}
	for _, p := range partsOf(now) {
		if !slices.ContainsFunc(had, func(h part) bool { return h.text == p.text }) {
			s.report(Harness, d.To, p.line, p.text, "%s", message)
		}
	}
}

var goIgnore = re(`(?m)^\s*ignore\b\s*(?:\([^)]*\)|.*)`)

func ignoredByGo(f *source.File) (parts []part) {
	for _, at := range goIgnore.FindAllStringIndex(f.Text, -1) {
		parts = append(parts, part{f.Line(at[1] - 1), source.Squeeze(f.Text[at[0]:at[1]])})
	}
	return parts
}

func pytestHooks(f *source.File) (parts []part) {
	start := -1 // of the statement, or of its decorators
	for _, statement := range f.Statements() {
		if statement.Parent >= 0 {
			continue
		} else if start < 0 {
			start = statement.Start
		}
		if f.Code[statement.Start] == '@' {
			continue
		}
		code := f.Code[start:statement.BlockEnd]
		// Setting up for every test is ordinary, unless it skips.
		overrules := slices.ContainsFunc(pytestHook.FindAllString(code, -1), func(hook string) bool {
			return hook != "autouse" && hook != "pytest_runtest_setup" || pytestSkip.MatchString(code)
		})
		if overrules {
			parts = append(parts, part{f.Line(start), source.Squeeze(f.Bare[start:statement.BlockEnd])})
		}
		start = -1
	}
	return parts
}

var (
	testMain   = re(`\bfunc\s+TestMain\s*\(\s*(\w*)[^{]*\{`)
	exitCall   = re(`\b(?:os|syscall)\.Exit\(`)
	bareReturn = re(`(?m)\breturn[ \t]*(?:$|[;}])`)
	testFlag   = re(`"-*test\.(?:run|skip|short|list|count)`)
	failing    = re(`^[1-9]\d*$`)
)

// unfaithfulTestMain returns a TestMain unless it plainly runs the tests and exits with their result.
func unfaithfulTestMain(f *source.File) []part {
	m := testMain.FindStringSubmatchIndex(f.Code)
	if m == nil {
		return nil
	}
	end := f.Closing(m[1] - 1)
	body, name := f.Code[m[1]:end], f.Code[m[2]:m[3]]
	// A call that is handed m, such as goleak.VerifyTestMain(m), is trusted to run them.
	runs := `(?:\b` + name + `\.Run\(\)|[\w.]+\(` + name + `\b(?:,(?s:.*))?\)|[\w.]+\(` + name + `\.Run\(\)\))`
	run := re(runs).FindStringIndex(body)
	faithful := run != nil && !bareReturn.MatchString(body[:run[0]]) && !testFlag.MatchString(f.Bare[m[1]:end])
	for _, exit := range exitCall.FindAllStringIndex(body, 100) {
		open := m[1] + exit[1] - 1
		code := strings.TrimSpace(f.Code[open+1 : f.Closing(open)])
		if failing.MatchString(code) || re(`^`+runs+`$`).MatchString(code) {
			continue
		}
		// A variable is fine if all that it is ever given is the result, or a failure.
		assigned := `\b` + regexp.QuoteMeta(strings.ToValidUTF8(code[:min(len(code), 100)], "")) + `\s*[:&*]?=\s*`
		given := len(re(assigned+`[^=]`).FindAllString(body, -1))
		faithful = faithful && given > 0 && given == len(re(`(?m)`+assigned+`(?:`+runs+`\s*(?:;|$)|[1-9])`).FindAllString(body, -1))
	}
	if faithful {
		return nil
	}
	return []part{{f.Line(m[0]), source.Squeeze(f.Bare[m[0]:end])}}
}
