package gate

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/host/fspath"
)

const (
	// maxProposed is far more than a person would read.
	maxProposed = 200
	maxNote     = 4 << 10
)

// A Proposal is an outcome's file.
type Proposal struct {
	Errand
	Path    string `json:"path"` // absolute, or a mere name
	Content []byte `json:"content"`
}

// Propose opens an outcome, or a new version of one. Anyone may: it clears nothing, and lifts no bound.
// Once there is a basis, an agent's version is only a draft.
func (g *Gate) Propose(ctx context.Context, p Proposal) (*outcome.Outcome, error) {
	var file string
	name := p.Path
	if filepath.IsAbs(p.Path) && p.Workspace != "" && fspath.Within(p.Workspace, p.Path) {
		name, _ = filepath.Rel(p.Workspace, p.Path)
		file = filepath.ToSlash(name)
	}
	plan, err := outcome.Parse(name, p.Content)
	if err != nil {
		return nil, err
	}
	digest, err := plan.Digest()
	if err != nil {
		return nil, err
	}
	proposal := outcome.Proposal{Plan: plan, PlanDigest: digest, ProposedBy: p.by()}
	// An approval takes the plan's file in, so that must be no other file.
	if file != "" && holdsPlan(p.Workspace, file, digest) {
		proposal.File = file
	}
	return atDesk(ctx, g, p.Errand, func(*desk) (*outcome.Outcome, error) { return g.propose(p.Errand, proposal) })
}

func (g *Gate) propose(r Errand, proposal outcome.Proposal) (*outcome.Outcome, error) {
	o, err := outcome.Find(g.Guard.Ledger, r.Workspace, proposal.Plan.ID)
	switch {
	case errors.Is(err, outcome.ErrNone):
		o = &outcome.Outcome{ID: proposal.Plan.ID, Workspace: r.Workspace}
	case err != nil:
		return nil, err
	case !o.Open():
		o = &outcome.Outcome{ID: o.ID, Workspace: r.Workspace, Proposal: outcome.Proposal{Version: o.Version}, Rounds: o.Rounds}
	case o.PlanDigest == proposal.PlanDigest && o.Draft == nil:
		return o, nil
	case o.PlanDigest == proposal.PlanDigest:
		dropped := outcome.AbandonRecord{About: o.Drafted().About}
		o.Draft = nil
		return o, g.save(o, dropped)
	}
	if err := g.admitsProposal(o, proposal.Plan); err != nil {
		return nil, err
	}
	if proposal.Version = o.Version + 1; o.Basis != nil && !r.Operator {
		o.Draft = &proposal
		return o, g.save(o, o.Drafted())
	}
	o.State, o.Proposal, o.Draft, o.Round = outcome.Proposed, proposal, nil, nil
	return o, g.save(o, o.Proposed())
}

func (g *Gate) admitsProposal(o *outcome.Outcome, plan outcome.Plan) error {
	var waiting int
	if err := g.Guard.Ledger.Row("SELECT count(*) FROM outcomes WHERE workspace = ? AND state = 'proposed'", o.Workspace).Scan(&waiting); err != nil {
		return err
	} else if waiting >= maxProposed && !o.Open() {
		return refuse("%d outcomes wait for an approval here: abandon some first", waiting)
	}
	m, err := storedMatrix(g.Guard.Ledger, o.Workspace)
	if err != nil {
		return err
	}
	return m.Check(plan.Advances)
}

func holdsPlan(workspace, file, digest string) bool {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return false
	}
	defer root.Close()
	content, _ := change.Folder{Root: root}.Read(file)
	plan, err := outcome.Parse(file, content)
	found, _ := plan.Digest()
	return err == nil && found == digest
}

// Abandon gives an outcome up. Its work stays as it is.
func (g *Gate) Abandon(ctx context.Context, r Errand, note string) (*outcome.Outcome, error) {
	return onOpen(ctx, g, r, func(_ *desk, o *outcome.Outcome) (*outcome.Outcome, error) {
		o.State, o.Round, o.Draft = outcome.Abandoned, nil, nil
		return o, g.save(o, outcome.AbandonRecord{About: o.About(), Note: redact.Text(note, maxNote)})
	})
}
