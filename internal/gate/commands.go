package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
)

func (g *Gate) runner() behavior.Runner { return behavior.Runner{Boxes: g.Guard.Boxes} }

// CanContain returns why checks have no box here, or nil if they have one.
func (g *Gate) CanContain() error { return g.runner().CanContain() }

// setting returns where the basis's commands run, and a digest of what they have besides the tree.
func (x *exam) setting() (s behavior.Setting, digest string, err error) {
	rules, err := x.Guard.Rules(x.Workspace)
	if err != nil {
		return s, "", err
	}
	environment, err := x.Guard.Key.Unseal(x.basis.Environment)
	if err != nil {
		return s, "", refuse("Writ's key has changed since the approval: approve the outcome again")
	}
	s = behavior.Setting{Workspace: x.Workspace, Installed: x.folders, Needs: rules.Needs}
	s.Env = strings.FieldsFunc(string(environment), func(c rune) bool { return c == 0 })
	described, err := canon.Marshal([]any{x.installed.Digest(), rules.Needs})
	return s, canon.Digest("writ/check-setting", described), err
}

// runCommands gives the findings of some checks, running those that have no result for this tree and setting.
func (t *trial) runCommands(ctx context.Context, checks []outcome.Check) (findings []finding.Finding, err error) {
	if len(checks) == 0 {
		return nil, nil
	}
	setting, digest, err := t.setting()
	if err != nil {
		return nil, err
	}
	round := t.outcome.Round
	for _, check := range checks {
		named := func(r outcome.CheckResult) bool { return r.Name == check.Name }
		if at := slices.IndexFunc(round.Checks, named); at >= 0 && round.Checks[at].Setting == digest && !t.Again {
			findings = append(findings, findingsOf(round.Checks[at])...)
			continue
		}
		run, hindrance := t.runCommand(ctx, setting, check)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if hindrance != "" {
			findings = append(findings, doubt(check.Name, "", "It did not run: %s", hindrance))
			continue
		}
		result := resultOf(t.Workspace, check, run)
		result.Setting = digest
		round.Checks = append(slices.DeleteFunc(round.Checks, named), result)
		round.Report = nil // an earlier clear result ends here, even if this gate does not
		err := t.save(t.outcome, outcome.CheckRecord{
			InRound: t.outcome.InRound(), Name: check.Name, Passed: result.Passed, Boxed: run.Boxed,
			ExitCode: run.ExitCode, TimedOut: run.TimedOut, DurationMS: run.Duration.Milliseconds(),
		})
		if err != nil {
			return nil, err
		}
		findings = append(findings, findingsOf(result)...)
	}
	return findings, nil
}

// runCommand returns how a check went, or else why it has no result.
func (t *trial) runCommand(ctx context.Context, setting behavior.Setting, check outcome.Check) (run behavior.Result, hindrance string) {
	if t.onlyLooks {
		return run, "the dependencies or the repository's needs have changed since it last did."
	}
	if t.Guard.MayDraw(t.Workspace, check.Run) {
		return run, "it may draw on a shared resource of the registry, and a check runs again and again with no reservation."
	}
	if setting.Uncontained = t.runner().CanContain() != nil; setting.Uncontained && (!t.Uncontained || !t.Operator) {
		return run, "there is no box here. The operator can let the checks run with their own powers: `writ gate --uncontained`."
	}
	t.say("running %s", check.Name)
	var err error
	if setting.Copy, err = t.desk.store.Checkout(ctx, t.capture.Tree); err != nil {
		return run, err.Error()
	}
	if run, err = t.runner().Run(ctx, setting, check.Run, check.Limit()); err != nil {
		return run, err.Error()
	}
	after, err := t.survey()
	if err != nil {
		return run, err.Error()
	}
	if disturbed := behavior.Disturbed(t.installed, after); len(disturbed) > 0 {
		return run, strings.Join(disturbed, " and ") + " changed meanwhile, so its result does not count."
	}
	return run, ""
}

func resultOf(workspace string, check outcome.Check, run behavior.Result) outcome.CheckResult {
	result := outcome.CheckResult{Name: check.Name, Passed: run.ExitCode == 0 && !run.TimedOut, Boxed: run.Boxed}
	if result.Passed {
		return result
	}
	result.Output, result.Places = run.Output, behavior.Locate(workspace, run.Output)
	if result.Message = fmt.Sprintf("`%s` exited with %d.", check.Run, run.ExitCode); run.TimedOut {
		result.Message = fmt.Sprintf("`%s` did not end within %v.", check.Run, check.Limit())
	}
	return result
}

func findingsOf(result outcome.CheckResult) (findings []finding.Finding) {
	if result.Passed {
		return nil
	}
	for _, place := range result.Places {
		findings = append(findings, finding.Finding{Rule: result.Name, Result: finding.Fail, File: place.File, Line: place.Line, Message: "The check fails here.", Detail: place.Message})
	}
	return append(findings, finding.Finding{Rule: result.Name, Result: finding.Fail, Message: result.Message, Detail: result.Output})
}

func (x *exam) checkDependencies() ([]finding.Finding, error) {
	if x.installed.Digest() == x.basis.Terms.Dependencies {
		return nil, nil
	}
	approved, err := x.desk.loadApproved(x.basis.Terms.Dependencies)
	if err != nil {
		return nil, err
	}
	return behavior.Changed(approved, x.installed), nil
}
