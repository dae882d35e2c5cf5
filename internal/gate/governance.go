package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
)

func failure(rule, file, form string, args ...any) finding.Finding {
	return finding.Finding{Rule: rule, Result: finding.Fail, File: file, Message: fmt.Sprintf(form, args...)}
}

func doubt(rule, file, form string, args ...any) finding.Finding {
	return finding.Finding{Rule: rule, Result: finding.ReviewRequired, File: file, Message: fmt.Sprintf(form, args...)}
}

// touched returns both ends of each difference.
func (x *exam) touched() (paths []string) {
	for _, file := range x.change.Files {
		paths = append(paths, file.From, file.To)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// asStored is a name as JSON gives it back.
func asStored(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }

// contentOf returns a keyed digest of a file's exact name, and its content as the tree has it.
func (x *exam) contentOf(path string) (string, error) {
	content, err := x.change.Head.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "absent", nil
	case errors.Is(err, git.ErrTooLarge):
		return x.capture.Tree, nil
	}
	return x.Guard.Key.Digest("writ/accepted", slices.Concat([]byte(path), []byte{0}, content)), err
}

// accept lists the uncommitted files that an approval takes in: the plan, and Writ's own settings.
func (x *exam) accept(o *outcome.Outcome) error {
	if err := x.compare(); err != nil {
		return err
	}
	for _, path := range x.touched() {
		if path == o.File && holdsPlan(o.Workspace, path, o.PlanDigest) || action.ProtectedPath(path) {
			content, err := x.contentOf(path)
			if err != nil {
				return err
			}
			x.basis.Terms.Accepted = append(x.basis.Terms.Accepted, outcome.Accept{Path: asStored(path), Content: content})
		}
	}
	return nil
}

// checkPaths holds each changed file to the scope.
func (x *exam) checkPaths() (findings []finding.Finding, err error) {
	plan := x.basis.Plan
	for _, path := range x.touched() {
		accept := outcome.Accept{Path: asStored(path)}
		isProtected := action.ProtectedPath(path)
		if isProtected || slices.ContainsFunc(x.basis.Terms.Accepted, func(a outcome.Accept) bool { return a.Path == accept.Path }) {
			if accept.Content, err = x.contentOf(path); err != nil {
				return nil, err
			}
		}
		putoff := slices.IndexFunc(plan.Deferred, func(p outcome.Putoff) bool { return action.Matches(p.Paths, path) })
		switch {
		case slices.Contains(x.basis.Terms.Accepted, accept):
		case strings.HasPrefix(strings.ToLower(path), ".writ/"):
			findings = append(findings, failure("rules-changed", path, "Writ's own rules and settings change only with a new approval."))
		case putoff >= 0:
			findings = append(findings, failure("deferred", path, "The plan puts this off: %s", plan.Deferred[putoff].What))
		case !action.Matches(plan.Scope, path):
			findings = append(findings, failure("out-of-scope", path, "It is changed, and the scope is %s.", strings.Join(plan.Scope, " ")))
		case isProtected:
			f := failure("protected-file", path, "Other programs run or obey this file, so the operator must accept its change.")
			f.Waiver = finding.WaiverFor(f.Rule, path, accept.Content)
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// checkCurrency finds what has overtaken the basis, which no tree shows.
func (x *exam) checkCurrency() (findings []finding.Finding, err error) {
	terms := x.basis.Terms
	descends, descentErr := x.desk.descendsFrom(terms.Base, x.head)
	last, err := x.canonicalOf(x.Workspace, terms.Branch)
	if err := errors.Join(descentErr, err); err != nil {
		return nil, err
	}
	note := func(stale bool, f finding.Finding) {
		if stale {
			findings = append(findings, f)
		}
	}
	_, book, rulesErr := readRules(x.Workspace)
	note(x.branch != terms.Branch, failure("other-branch", "", "The basis is for the branch %s, which is not checked out.", terms.Branch))
	note(!descends, failure("base-moved", "", "HEAD does not descend from the base %.12s. The operator can approve again with --base.", terms.Base))
	note(last.commit != terms.Canonical, failure("canonical-moved", "", "Other work was completed on %s after this basis was approved.", terms.Branch))
	note(rulesErr != nil || book != terms.RuleBook, failure("rules-changed", rule.Folder, "The standing rules are not those that were approved."))
	for _, inexact := range x.capture.Inexact {
		f := doubt("not-exact", inexact.Path, "The tree may not show this as it is: %s.", strings.TrimSuffix(inexact.Why, "."))
		f.Waiver = finding.WaiverFor(f.Rule, inexact.Path, inexact.Why)
		findings = append(findings, f)
	}
	return findings, nil
}

// checkLedger replays the ledger for breaches since the approval, other than those that are known to be elsewhere.
func (x *exam) checkLedger() (findings []finding.Finding) {
	breaches, err := x.follower.Breaches(x.Guard.Ledger.Reader)
	if err != nil {
		return []finding.Finding{doubt("ledger-unchecked", "", "%v", err)}
	}
	for _, breach := range breaches {
		if breach.Index < x.basis.Index {
			continue
		}
		workspace := x.Workspace
		_ = x.Guard.Ledger.Row("SELECT runs.workspace FROM records JOIN runs USING (run) WHERE idx = ?", breach.Index).Scan(&workspace)
		if workspace == x.Workspace {
			findings = append(findings, failure("breach", "", "Record %d of the ledger shows a breach during this work: %s.", breach.Index, breach.Finding))
		}
	}
	return findings
}
