// Package invariant holds a change, or a whole tree, to what standing rules check
// by themselves: patterns, import boundaries and bindings.
package invariant

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/host/git"
)

// maxPerFile is how many findings one rule gives for one file. The last says how many more there are.
const maxPerFile = 20

// Check returns the violations that a change introduces, and every stale binding.
// It reads only changed files and bound ones, and lists the tree only for a binding to a folder or a glob.
func Check(rules []rule.Rule, c change.Change) ([]finding.Finding, error) {
	base, head := newTree(c.Base), newTree(c.Head)
	var findings []finding.Finding
	for _, d := range c.Files {
		covering := slices.DeleteFunc(slices.Clone(rules), func(r rule.Rule) bool {
			return d.To == "" || len(r.Forbid)+len(r.Require) == 0 && r.Imports.IsZero() || !r.Covers(d.To)
		})
		if len(covering) == 0 {
			continue
		}
		found, err := checkFile(covering, d, base, head)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.To, err)
		}
		findings = append(findings, found...)
	}
	for _, r := range rules {
		for _, b := range r.Binds {
			found, err := checkBinding(r, b, head)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", r.Path, b.Line, err)
			}
			findings = append(findings, found...)
		}
	}
	return findings, errors.Join(base.err, head.err)
}

// CheckAll holds every file of a tree to the rules, excusing nothing as old. Of a rule
// that is about new violations only, it checks just the bindings.
func CheckAll(rules []rule.Rule, t change.Tree) ([]finding.Finding, error) {
	paths, err := t.Paths()
	if err != nil {
		return nil, err
	}
	c := change.Change{Base: change.Texts{}, Head: t}
	for _, p := range paths {
		c.Files = append(c.Files, git.Difference{To: p})
	}
	rules = slices.Clone(rules)
	for i, r := range rules {
		if r.NewOnly {
			rules[i] = rule.Rule{ID: r.ID, Path: r.Path, Binds: r.Binds}
		}
	}
	return Check(rules, c)
}

func checkFile(rules []rule.Rule, d git.Difference, base, head *tree) (findings []finding.Finding, err error) {
	now, err := head.file(d.To)
	if errors.Is(err, git.ErrTooLarge) {
		for _, r := range rules {
			findings = append(findings, unchecked(r, &source.File{Path: d.To}, "it is too large"))
		}
		return findings, nil
	} else if err != nil {
		return nil, err
	}
	empty := source.Read(d.From, nil)
	old := empty
	if d.From != "" {
		if old, err = base.file(d.From); errors.Is(err, git.ErrTooLarge) {
			old = empty
		} else if err != nil {
			return nil, err
		}
	}
	for _, r := range rules {
		if why := hidesContent(r, d, now); why != "" {
			findings = append(findings, unchecked(r, now, why))
		}
		before := old
		if !r.Covers(d.From) {
			before = empty // what is moved into the rule's paths is new to it
		}
		found := append(checkPatterns(r, before, now), checkImports(r, before, now, base, head)...)
		findings = append(findings, abridge(found)...)
	}
	return findings, nil
}

var commitID = regexp.MustCompile(`\A[0-9a-f]{40,64}\s*\z`)

// hidesContent says why a link or a submodule brings in text that the rule would not see, if it does.
func hidesContent(r rule.Rule, d git.Difference, f *source.File) string {
	switch {
	case d.Submodule && commitID.MatchString(f.Text) && len(r.Paths) > 0:
		return "it is a submodule"
	case d.Link && !strings.Contains(f.Text, "\n"):
		target := path.Join(path.Dir(d.To), f.Text)
		if path.IsAbs(f.Text) || !fs.ValidPath(target) || !r.Covers(target) || source.LanguageOf(target) != f.Language {
			return "it is a link to something that the rule does not check as such"
		}
	}
	return ""
}

// abridge keeps failures first, so that what it leaves out cannot change the result.
func abridge(findings []finding.Finding) []finding.Finding {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if a.Result != b.Result {
			return strings.Compare(string(a.Result), string(b.Result))
		}
		return a.Line - b.Line
	})
	if more := len(findings) - maxPerFile; more > 0 {
		findings = findings[:maxPerFile]
		findings[maxPerFile-1].Detail = fmt.Sprintf("The file has %d more findings under this rule.", more)
	}
	return findings
}

func violation(r rule.Rule, file string, line int, format string, args ...any) finding.Finding {
	return finding.Finding{Rule: r.ID, Result: finding.Fail, File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func unchecked(r rule.Rule, f *source.File, why string) finding.Finding {
	return finding.Finding{
		Rule: r.ID, Result: finding.ReviewRequired, File: f.Path,
		Message: fmt.Sprintf("The file cannot be checked: %s.", why),
		Waiver:  finding.WaiverFor("unchecked", r.ID, f.Path, why, f.Text),
	}
}
