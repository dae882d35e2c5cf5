package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/host/git"
)

// An Approval is an operator's errand to fix a basis.
type Approval struct {
	Errand
	Base string `json:"base,omitempty"` // a revision
	// Hash is the start of the id of the basis that the operator saw.
	Hash    string `json:"hash,omitempty"`
	Preview bool   `json:"preview,omitzero"`
}

// An Offer is a basis, as the operator sees it before and after approving it.
type Offer struct {
	*outcome.Outcome
	Basis     string          `json:"hash"` // the basis's id
	Terms     outcome.Terms   `json:"terms"`
	Rules     []string        `json:"rules"`     // all the standing ones, by id
	Commands  []outcome.Check `json:"commands"`  // the rules' own
	Installed []string        `json:"installed"` // the folders of dependencies
	Changed   int             `json:"changed"`   // files that differ from the base already
	Outside   []string        `json:"outside"`   // the first of those that the gate would refuse
	Ungated   []string        `json:"ungated"`   // the first files that differ between the branch's last completion and the base
	NoBox     string          `json:"no_box,omitempty"`
}

const shortestHash = 12

// Approve fixes a basis: this version of the plan, a base commit, and the rules and dependencies as they now are.
func (g *Gate) Approve(ctx context.Context, a Approval) (Offer, error) {
	if !a.Preview {
		g.keepSeatKeys(a.Errand)
	}
	return onOpen(ctx, g, a.Errand, func(d *desk, o *outcome.Outcome) (Offer, error) {
		if other, err := g.Governing(o.Workspace); err != nil {
			return Offer{}, err
		} else if other != nil && other.ID != o.ID {
			return Offer{}, refuse("the outcome %s is under way here: complete or abandon it first, or use another work tree", other.ID)
		}
		recorded := o.Version
		if o.Draft != nil {
			o.Proposal, o.Draft = *o.Draft, nil
			o.Version = recorded + 1
		} else if o.State == outcome.Approved {
			o.Version, o.ProposedBy = recorded+1, outcome.ByOperator
		}
		x, offer, err := g.offer(ctx, d, o, a)
		switch {
		case err != nil || a.Preview:
			return offer, err
		case a.Hash != "" && (len(a.Hash) < shortestHash || !strings.HasPrefix(offer.Basis, a.Hash)):
			return offer, refuse("the plan, the base, the rules or the dependencies are not those that were shown with that hash")
		case a.Hash == "" && o.ProposedBy == outcome.ByAgent:
			return offer, refuse("an agent proposed this version, and could change it: read it with `writ outcome approve %s --preview`, and give its --hash", o.ID)
		}
		return offer, g.fix(x, o, o.Version != recorded)
	})
}

func (g *Gate) offer(ctx context.Context, d *desk, o *outcome.Outcome, a Approval) (_ *exam, offer Offer, err error) {
	b := &outcome.Basis{Plan: o.Plan, Terms: outcome.Terms{Outcome: o.Key(), Workspace: o.Workspace, Version: o.Version, Plan: o.PlanDigest}}
	if err := g.chooseBase(ctx, d, o, a, &b.Terms); err != nil {
		return nil, offer, err
	}
	if b.Sources, b.Terms.RuleBook, err = readRules(o.Workspace); err != nil {
		return nil, offer, err
	}
	x, err := g.observe(ctx, d, a.Errand, b)
	if err != nil {
		return nil, offer, err
	}
	environment := []byte(strings.Join(behavior.Environment(a.Env), "\x00"))
	b.StartTree, b.Environment, b.Terms.Dependencies = x.capture.Tree, g.Guard.Key.Seal(environment), x.installed.Digest()
	b.Terms.Require(x.brief)
	if err := x.accept(o); err != nil {
		return nil, offer, err
	}
	if b.ID, err = b.Terms.Digest(); err != nil {
		return nil, offer, err
	}

	offer = Offer{Outcome: o, Basis: b.ID, Terms: b.Terms, Commands: x.brief.Predicates, Installed: x.folders, Changed: len(x.change.Files)}
	for _, r := range x.brief.Rules {
		offer.Rules = append(offer.Rules, r.ID)
	}
	offer.Ungated = x.ungated(ctx)
	outside, err := x.checkPaths()
	for _, f := range outside[:min(len(outside), maxListed)] {
		offer.Outside = append(offer.Outside, f.File)
	}
	if fault := x.runner().CanContain(); fault != nil {
		offer.NoBox = fault.Error()
	}
	return x, offer, err
}

// ungated returns what a completion would carry along unchecked, as it came before the base.
func (x *exam) ungated(ctx context.Context) (paths []string) {
	terms := x.basis.Terms
	if terms.Canonical == "" || terms.Canonical == terms.Base {
		return nil
	}
	var files []git.Difference
	last, err := x.desk.importBase(ctx, terms.Canonical)
	if err == nil {
		files, err = x.desk.store.Diff(ctx, last, terms.BaseTree)
	}
	if err != nil {
		return []string{"(the last completion can no longer be read)"}
	}
	for _, file := range files[:min(len(files), maxListed)] {
		paths = append(paths, file.Path())
	}
	return paths
}

// chooseBase keeps an earlier base where it can, or approving again would take in the commits since, unchecked.
func (g *Gate) chooseBase(ctx context.Context, d *desk, o *outcome.Outcome, a Approval, t *outcome.Terms) error {
	if _, err := d.openStore(); err != nil {
		return err
	}
	head, branch, err := d.repository().Head()
	switch {
	case errors.Is(err, git.ErrNoCommit):
		return errors.New("the repository has no commit yet, and an outcome needs one as its base")
	case err != nil:
		return err
	case branch == "":
		return errors.New("HEAD is detached, and an outcome belongs to a branch")
	}
	wanted := a.Base
	if o.Basis != nil {
		wanted = cmp.Or(wanted, o.Basis.Terms.Base)
	}
	if t.Base, _, err = d.repository().Resolve(cmp.Or(wanted, head)); err != nil {
		return fmt.Errorf("the base %q: %w; name another with --base", wanted, err)
	}
	if descends, err := d.descendsFrom(t.Base, head); err != nil {
		return err
	} else if !descends {
		return refuse("HEAD does not descend from the base %.12s: name another with --base", t.Base)
	}
	last, err := g.canonicalOf(o.Workspace, branch)
	if t.Branch, t.Canonical = branch, last.commit; err != nil {
		return err
	}
	t.BaseTree, err = d.importBase(ctx, t.Base)
	return err
}

func (g *Gate) fix(x *exam, o *outcome.Outcome, isNewVersion bool) (err error) {
	// A completion is signed, so its evidence should be from under a commission.
	if err := g.Instance.Found(); err != nil {
		return err
	}
	b := x.basis
	if err := x.desk.keepApproved(x.installed); err != nil {
		return err
	}
	var facts []ledger.Fact
	if isNewVersion {
		facts = append(facts, o.Proposed())
	}
	o.Objections = stillAsked(o, x.brief, b.Terms.Base)
	o.State, o.Basis, o.Round, o.Waivers = outcome.Approved, b, nil, nil
	return g.write(o.Workspace, func(tx *ledger.Tx) (err error) {
		if b.Index, err = ledger.Size(tx); err != nil {
			return err
		}
		return o.Save(tx, append(facts, outcome.BasisRecord{About: o.About(), Basis: b.ID, Terms: b.Terms})...)
	})
}

// stillAsked returns the objections that a new basis does not dissolve.
func stillAsked(o *outcome.Outcome, brief outcome.Brief, base string) []packet.Objection {
	if o.Basis == nil || o.Basis.Terms.Base != base {
		return nil
	}
	before, _ := outcome.BriefOf(o.Basis.Plan, o.Basis.Sources)
	wording := func(b outcome.Brief, id string) string {
		if i := slices.IndexFunc(b.Questions, func(q packet.Question) bool { return q.ID == id }); i >= 0 {
			return b.Questions[i].Text
		}
		return ""
	}
	return slices.DeleteFunc(o.Objections, func(j packet.Objection) bool { return wording(before, j.Question) != wording(brief, j.Question) })
}
