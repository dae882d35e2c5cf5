package invariant_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/invariant"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/host/git"
)

type files = change.Texts

func rules(t *testing.T, front string) []rule.Rule {
	t.Helper()
	parsed, err := rule.Parse([]rule.Source{{Path: ".writ/rules/r.md", Text: "---\n" + front + "\n---\nProse.\n"}})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// expect compares the findings' places. One that needs review ends in a question mark.
func expect(t *testing.T, front string, c change.Change, want string) {
	t.Helper()
	found, err := invariant.Check(rules(t, front), c)
	var places []string
	for _, f := range found {
		place := fmt.Sprintf("%s:%d", f.File, f.Line)
		if f.Result == finding.ReviewRequired && f.Waiver != "" {
			place = f.File + "?"
		}
		places = append(places, place)
	}
	if got := strings.Join(places, " "); err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func edit(before, after string) change.Change {
	return change.Between(files{"src/a.py": before}, files{"src/a.py": after})
}

func rename(from, before, to, after string) change.Change {
	return change.Change{Base: files{from: before}, Head: files{to: after}, Files: []git.Difference{{From: from, To: to}}}
}

const noEval = "paths: src\nforbid: 'eval\\('"

func TestOnlyWhatAChangeIntroducesIsForbidden(t *testing.T) {
	expect(t, noEval, edit("", "x\neval(a)"), "src/a.py:2")
	expect(t, noEval, edit("eval(a)", "if x:\r\n  eval(a)\r\n"), "")
	expect(t, noEval, edit("eval(a)", "eval(a)\neval(a)"), "src/a.py:2")
	expect(t, noEval, edit("eval(a)", "eval(b)"), "src/a.py:1")
	expect(t, noEval, rename("src/a.py", "eval(a)", "src/b.py", "eval(a)"), "")
	expect(t, noEval, rename("lib/a.py", "eval(a)", "src/a.py", "eval(a)"), "src/a.py:1")
	expect(t, noEval, rename("src/a.py", "", "lib/a.py", "eval(a)"), "")
	expect(t, noEval+"\nmatch: code", edit("", "# eval(\n'eval('\nf'{eval(a)}'"), "src/a.py:3")
}

func TestNoEncodingHidesAViolation(t *testing.T) {
	wide := strings.Join(strings.Split("\neval(a)", ""), "\x00")
	for _, text := range []string{"\xff\xfe" + wide + "\x00", "\xfe\xff\x00" + wide, wide, "\x00\neval(a)", "\xff\xfe\neval(a)", "\xff\xfe" + strings.Repeat("\x00", 20) + "\neval(a)"} {
		expect(t, noEval, edit("", text), "src/a.py:2")
	}
}

func TestRequireAppliesToChangedFiles(t *testing.T) {
	c := change.Between(files{"old.py": "x", "gone.py": "x", "a.py": "x"}, files{"old.py": "x", "a.py": "y", "b.py": "# Licence\n"})
	expect(t, "require: '^# Licence$'", c, "a.py:1")
}

func TestBoundaries(t *testing.T) {
	around := files{
		"go.mod": "module example.com/m\n", "src/app/__init__.py": "", "src/app/db/__init__.py": "", "src/app/ui/__init__.py": "",
		"web/tsconfig.json": `{"compilerOptions": {/* aliases */ "paths": {"@/*": ["./*"]}}}`,
	}
	for _, c := range []struct{ imports, path, crossing, within string }{
		{"forbid: internal/db", "ui/a.go", `import "example.com/m/internal/db/x"`, `import ("example.com/m/internal/dbx"; "other.com/internal/db")`},
		{"forbid: ./log", "ui/a.go", `import "example.com/m/log"`, `import "log"`},
		{"only: [std, ui]", "ui/a.go", `import "other.com/x"`, `import ("net/http"; "example.com/m/ui/x")`},
		{"forbid: app.db", "src/app/ui/a.py", "from .. import db", "from . import db"},
		{"forbid: src/app/db", "src/app/ui/a.py", "from app import db", "import app.dbx, db"},
		{"forbid: src/app/db/", "tools/a.py", "import_module('app.db.rows')", "'import app.db'"},
		{"only: [std, app.ui]", "src/app/ui/a.py", "import requests", "import os.path; from .b import c"},
		{"forbid: web/db", "web/ui/a.ts", "export * from '../ui/../db/x.js'", "import './db'"},
		{"forbid: web/db.ts", "web/ui/a.ts", "import('@/db')", "import 'db'"},
		{"forbid: fs", "web/ui/a.js", "require('node:fs/promises')", "require('fs-extra')"},
		{"forbid: '@aws-sdk/*'", "web/ui/a.js", "import '@aws-sdk/s3/x'", "import '@aws/s3'"},
		{"forbid: 'crate::db'", "src/ui/a.rs", "use super::super::{db::Row};", "use super::db;"},
		{"forbid: src/db", "src/ui/mod.rs", "use crate::db::Row;", "use self::db;"},
	} {
		t.Run(c.crossing, func(t *testing.T) {
			with := func(text string) files {
				tree := maps.Clone(around)
				if tree[c.path] = text; strings.HasSuffix(c.path, ".go") {
					tree[c.path] = "package a; " + text
				}
				return tree
			}
			front := "imports: {" + c.imports + "}"
			expect(t, front, unlisted(change.Between(around, with(c.crossing))), c.path+":1")
			expect(t, front, change.Between(around, with(c.within)), "")
			expect(t, front, change.Between(with(c.crossing), with("\n"+c.crossing)), "")
		})
	}
	front := "paths: ui\nimports: {forbid: db}"
	expect(t, front, rename("ui/a.js", "import '../db'", "ui/x/a.js", "import '../../db'"), "")
	expect(t, front, rename("ui/x/a.js", "import '../db'", "ui/a.js", "import '../db'"), "ui/a.js:1")
}

func TestABindingGoesStaleWithoutAChange(t *testing.T) {
	tree := files{"a/b.py": "def kept(): pass\n# def gone(): pass\n", "a/notes.txt": "def gone"}
	front := "binds:\n- a/b.py#kept\n- a/\n- 'a/*.py#kept'\n- a/b.py#gone\n- a#gone\n- a/c.py"
	expect(t, front, change.Between(tree, tree), ".writ/rules/r.md:6 .writ/rules/r.md:7 .writ/rules/r.md:8")
	expect(t, "binds: a/b.py#kept", unlisted(change.Between(tree, tree)), "")
}

// A faulty tree cannot be listed, and gives an error for the file src/a.py if it has one.
type faulty struct {
	change.Tree
	err error
}

func (faulty) Paths() ([]string, error) { return nil, errors.New("the tree was listed") }

func (f faulty) Read(path string) ([]byte, error) {
	if path == "src/a.py" && f.err != nil {
		return nil, f.err
	}
	return f.Tree.Read(path)
}

func unlisted(c change.Change) change.Change {
	return change.Change{Base: faulty{Tree: c.Base}, Head: faulty{Tree: c.Head}, Files: c.Files}
}

func TestWhatCannotBeCheckedDoesNotPass(t *testing.T) {
	expect(t, "imports: {forbid: db}", edit("", "'''\nimport db"), "src/a.py?")

	link := edit("", "../lib/a.py")
	link.Files[0].Link = true
	expect(t, noEval, link, "src/a.py?")

	c := edit("", "x")
	c.Head = faulty{c.Head, git.ErrTooLarge}
	expect(t, noEval, c, "src/a.py?")
	expect(t, "paths: lib\nforbid: x", c, "")
	c.Head = faulty{c.Head, errors.New("disk")}
	if _, err := invariant.Check(rules(t, noEval), c); err == nil {
		t.Error("a fault in reading was dropped")
	}
}

func TestTheStartingRulesCatchLeftoversAndNothingElse(t *testing.T) {
	clean := files{
		"a.go": "x() //nolint:errcheck // why", "a.md": "Title\n=======\n", "a.rs": "// dbg!(x)",
		"a.py": "x = 1  # type: ignore[misc]\n'breakpoint()'", "a.ts": "// debugger\nmodel.fit('x')\n// eslint-disable-next-line no-console",
	}
	dirty := files{
		"a.go": "x() //no" + "lint", "a.md": "<<<<<<< HEAD", "a.rs": "dbg!(x)", "a.py": "breakpoint()", "b.py": "# flake8: noqa",
		"a.ts": "it.only('x')", "b.ts": "  debugger;", "c.ts": "// @ts-ignore",
	}
	sources, _ := rule.Starter(clean)
	starting, err := rule.Parse(sources)
	if err != nil {
		t.Fatal(err)
	}
	for want, tree := range map[int]files{0: clean, len(dirty): dirty} {
		if found, err := invariant.Check(starting, change.Between(nil, tree)); err != nil || len(found) != want {
			t.Errorf("want %d findings, got %v, %v", want, found, err)
		}
	}
}

func TestAWholeTreeIsExcusedOnlyByNewOnly(t *testing.T) {
	for front, want := range map[string]int{noEval: 1, noEval + "\nnew_only: true": 0, noEval + "\nnew_only: true\nbinds: gone.py": 1} {
		if found, err := invariant.CheckAll(rules(t, front), files{"src/a.py": "eval(a)"}); err != nil || len(found) != want {
			t.Errorf("%q: got %v, %v", front, found, err)
		}
	}
}
