package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/invariant"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/weakening"
)

// A Checking is an errand to run the four gates. Its options count only for an operator.
type Checking struct {
	Errand
	Again       bool `json:"again,omitzero"`       // run the commands, though this tree has their results
	Uncontained bool `json:"uncontained,omitzero"` // run them with no box, where there is none
}

// A trial is an exam of an approved outcome, which adds to that outcome's round.
type trial struct {
	*exam
	outcome            *outcome.Outcome
	Again, Uncontained bool
	onlyLooks          bool // it runs no command and asks no reviewer
}

// Check holds the workspace's tree to its outcome's basis, and records the result. What is known of that tree is not found out again.
func (g *Gate) Check(ctx context.Context, c Checking) (outcome.Report, error) {
	g.keepSeatKeys(c.Errand)
	return onOpen(ctx, g, c.Errand, func(d *desk, o *outcome.Outcome) (outcome.Report, error) {
		if o.State != outcome.Approved {
			return unapproved(o), nil
		}
		x, err := g.observe(ctx, d, c.Errand, o.Basis)
		if err != nil {
			return outcome.Report{}, err
		}
		t := &trial{exam: x, outcome: o, Again: c.Again && c.Operator, Uncontained: c.Uncontained}
		return t.run(ctx)
	})
}

func (t *trial) run(ctx context.Context) (report outcome.Report, err error) {
	if round := t.outcome.Round; round == nil || round.Tree != t.capture.Tree {
		if err := t.beginRound(); err != nil {
			return report, err
		}
	}
	if report, err = t.assess(ctx); err != nil {
		return report, err
	}
	return report, t.record(report)
}

// beginRound finds out all that follows from the tree alone.
func (t *trial) beginRound() error {
	if err := t.compare(); err != nil {
		return err
	}
	var commands []string
	for _, check := range slices.Concat(t.brief.Checks, t.brief.Predicates) {
		commands = append(commands, check.Run)
	}
	paths, pathsErr := t.checkPaths()
	weakened, weakeningErr := weakening.Find(t.change, commands)
	broken, invariantsErr := invariant.Check(t.brief.Rules, t.change)
	t.outcome.Rounds++
	t.outcome.Round = &outcome.Round{
		Number: t.outcome.Rounds, Tree: t.capture.Tree, Changed: len(t.change.Files), Governance: kept(paths), Weakening: kept(weakened), Invariants: kept(broken),
	}
	return errors.Join(pathsErr, weakeningErr, invariantsErr, t.weighObjections())
}

func (t *trial) assess(ctx context.Context) (report outcome.Report, err error) {
	round := t.outcome.Round
	stale, staleErr := t.checkCurrency()
	swapped, err := t.checkDependencies()
	if err := errors.Join(staleErr, err); err != nil {
		return report, err
	}
	failed, err := t.runCommands(ctx, t.brief.Checks)
	if err != nil {
		return report, err
	}
	denied, err := t.runCommands(ctx, t.brief.Predicates)
	if err != nil {
		return report, err
	}
	governance := t.waived(stale, round.Governance, t.checkLedger())
	behavior := t.waived(swapped, round.Weakening, failed)
	invariants := t.waived(round.Invariants, denied)
	// A reviewer costs time and money, and its pass could lift nothing.
	semantic, err := t.review(ctx, finding.Worst(slices.Concat(governance, behavior, invariants, t.waived(round.Objections))) != finding.Fail)
	return t.report(governance, behavior, invariants, t.waived(semantic)), err
}

// waived joins lists of findings, and marks those that the operator has accepted.
func (t *trial) waived(lists ...[]finding.Finding) []finding.Finding {
	findings := slices.Concat(lists...)
	for i, f := range findings {
		findings[i].Waived = f.Waiver != "" && slices.ContainsFunc(t.outcome.Waivers, func(w outcome.Waiver) bool { return w.ID == f.Waiver })
	}
	return findings
}
