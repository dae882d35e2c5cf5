package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
)

// Complete admits the work, if the last gate was clear for this very tree and all that it rested on still holds.
// A refusal is recorded, with digests of canonical state from before and after.
func (g *Gate) Complete(ctx context.Context, r Errand) (*outcome.Outcome, error) {
	return atDesk(ctx, g, r, func(d *desk) (*outcome.Outcome, error) {
		o, err := outcome.Find(g.Guard.Ledger, r.Workspace, r.ID)
		if err != nil {
			return nil, err
		}
		if o.Device = r.Device; o.State == outcome.Completed {
			if err := g.repair(repositoryOf(r.Workspace), o.Completion.Branch); err != nil {
				return nil, err
			}
		}
		before, err := g.stateDigest(r.Workspace)
		if err != nil {
			return nil, err
		}
		x, refusal := g.recheck(ctx, d, o, r)
		if refusal == nil {
			return o, g.admit(ctx, x, o)
		} else if _, refused := errors.AsType[Refusal](refusal); !refused {
			return nil, refusal
		}
		record := outcome.RefusalRecord{About: o.About(), Of: "completion", Why: refusal.Error(), Before: before}
		if record.After, err = g.stateDigest(r.Workspace); err != nil {
			return nil, err
		}
		if err := g.Guard.Ledger.Write(func(tx *ledger.Tx) error { return tx.Record(record, false) }); err != nil {
			return nil, err
		}
		return nil, refuse("not completed: %v", refusal)
	})
}

func (g *Gate) recheck(ctx context.Context, d *desk, o *outcome.Outcome, r Errand) (*exam, error) {
	switch {
	case !o.Open():
		return nil, refuse("the outcome %s is %s already", o.ID, o.State)
	case o.State != outcome.Approved:
		return nil, refuse("version %d of %s is not approved", o.Version, o.ID)
	case o.Round == nil || o.Round.Report == nil:
		return nil, refuse("no gate has run on this work: run `writ gate`")
	case !r.Seen.hasTermsOf(o):
		return nil, errNotSeen
	case r.Seen != nil && r.Seen.Tree != o.Round.Tree:
		return nil, refuse("the last gate is of another tree than the one that was shown: read its result first")
	}
	x, err := g.observe(ctx, d, r, o.Basis)
	switch {
	case err != nil:
		return nil, err
	case x.capture.Tree != o.Round.Tree:
		return nil, refuse("the tree has changed since the last gate: run `writ gate` again")
	case !o.Round.Report.Clear:
		return nil, refuse("the last gate was not clear: %s", firstReason(*o.Round.Report))
	}
	report, err := (&trial{exam: x, outcome: o, onlyLooks: true}).assess(ctx)
	if err == nil && !report.Clear {
		err = refuse("the gate is no longer clear: %s", firstReason(report))
	}
	return x, err
}

func firstReason(report outcome.Report) string {
	for _, result := range []finding.Result{finding.Fail, finding.ReviewRequired} {
		for name, gate := range report.Gates.All {
			if gate.Result == result {
				return fmt.Sprintf("%s: %s", name, gate.Findings[0])
			}
		}
	}
	return ""
}

func (g *Gate) admit(ctx context.Context, x *exam, o *outcome.Outcome) error {
	terms := o.Basis.Terms
	subject, _, _ := strings.Cut(strings.TrimSpace(o.Plan.Goal), "\n")
	commit, err := x.desk.store.Commit(ctx, o.Round.Tree, x.head, fmt.Sprintf("%s\n\nWrit-Outcome: %s\n", subject, o.ID))
	if err != nil {
		return err
	}
	next := canonical{repository: repositoryOf(o.Workspace), branch: terms.Branch, workspace: o.Workspace, outcome: o.Key(), commit: commit, tree: o.Round.Tree}
	o.Completion = &outcome.Completion{Basis: o.Basis.ID, Tree: next.tree, Commit: commit, OnTop: commit != x.head, Branch: terms.Branch, Failures: o.Failures, Waivers: o.Waivers}
	o.State, o.Round, o.Objections, o.Draft = outcome.Completed, nil, nil, nil
	err = g.write(o.Workspace, func(tx *ledger.Tx) error {
		// Another work tree of this repository has a turn of its own.
		if err := next.replace(tx, terms.Canonical); err != nil {
			return err
		}
		return errors.Join(advanceMatrix(tx, o), o.Save(tx, outcome.CompletionRecord{About: o.About(), Completion: *o.Completion}))
	})
	if err != nil {
		return err
	}
	if err := g.publish(next); err != nil {
		return fmt.Errorf("%s is completed in the ledger, but git is not yet updated, which `writ complete` and the next start try again: %w", o.ID, err)
	}
	return nil
}
