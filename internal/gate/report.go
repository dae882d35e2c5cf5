package gate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/words"
)

const (
	maxListed  = 100  // findings of one gate in a report, and failures in a completion
	maxKept    = 2000 // findings of one kind in a round
	maxMessage = 2 << 10
	maxDetail  = 8 << 10
)

// kept makes findings that quote the repository fit to store. Those past the limit become one.
func kept(findings []finding.Finding) []finding.Finding {
	if len(findings) > maxKept {
		rest := findings[maxKept:]
		more := finding.Finding{Rule: "many-more", Result: finding.Worst(rest), Message: fmt.Sprintf("There are %d more findings of this kind.", len(rest))}
		var waivers []string
		for _, f := range rest {
			waivers = append(waivers, f.Waiver)
		}
		if !slices.Contains(waivers, "") {
			more.Waiver = finding.WaiverFor(waivers...)
		}
		findings = append(findings[:maxKept], more)
	}
	for i := range findings {
		f := &findings[i]
		f.Message, f.Detail = redact.Text(f.Message, maxMessage), redact.Text(f.Detail, maxDetail)
	}
	return findings
}

func gateOf(findings []finding.Finding, summary string) outcome.Gate {
	weight := func(f finding.Finding) int {
		return slices.Index([]finding.Result{finding.Fail, finding.ReviewRequired, finding.Pass}, finding.Worst([]finding.Finding{f}))
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(weight(a), weight(b)) })
	listed := min(len(findings), maxListed)
	return outcome.Gate{Result: finding.Worst(findings), Summary: summary, Findings: findings[:listed], More: len(findings) - listed}
}

func count(n int, noun string) string {
	if n == 0 {
		return "no " + noun
	}
	return words.Plural(n, noun)
}

func (t *trial) report(governance, behavior, invariants, semantic []finding.Finding) outcome.Report {
	round := t.outcome.Round
	checks := count(len(t.brief.Checks), "check")
	if slices.ContainsFunc(round.Checks, func(r outcome.CheckResult) bool { return !r.Boxed }) {
		checks += ", uncontained"
	}
	reviewers, questions := reviewersOf(round), count(len(t.brief.Questions), "question")
	if len(reviewers) > 0 {
		questions += ", judged by " + outcome.Names(reviewers)
	}
	r := outcome.Report{Outcome: t.outcome.ID, Basis: t.basis.ID, Tree: round.Tree, Clear: true, Reviewers: reviewers, LeftOut: t.leftOut[:min(len(t.leftOut), maxListed)], Gates: outcome.Gates{
		Governance: gateOf(governance, count(round.Changed, "changed file")),
		Behavior:   gateOf(behavior, checks),
		Invariants: gateOf(invariants, count(len(t.brief.Rules), "standing rule")),
		Semantic:   gateOf(semantic, questions),
	}}
	for _, gate := range r.Gates.All {
		r.Clear = r.Clear && gate.Result == finding.Pass
	}
	return r
}

func reviewersOf(round *outcome.Round) (reviewers []outcome.Reviewer) {
	if round.Review == nil {
		return nil
	}
	for _, p := range round.Review.Packets {
		if p.Reviewer == nil {
			continue
		}
		heard := p.Panel()
		if len(heard) < max(p.Seats, 1) {
			heard = append(heard, *p.Reviewer)
		}
		for _, r := range heard {
			if i := slices.IndexFunc(reviewers, func(other outcome.Reviewer) bool { other.SameMaker = r.SameMaker; return other == r }); i < 0 {
				reviewers = append(reviewers, r)
			} else if r.SameMaker {
				reviewers[i] = r
			}
		}
	}
	return reviewers
}

// unapproved is the report on a plan that has no basis. It observed nothing, so it is not recorded.
func unapproved(o *outcome.Outcome) outcome.Report {
	notRun := gateOf([]finding.Finding{doubt("not-run", "", "There is no basis to check against.")}, "not run")
	waiting := failure("not-approved", o.File, "Version %d of the plan waits for the operator: `writ outcome approve %s`.", o.Version, o.ID)
	return outcome.Report{Outcome: o.ID, Gates: outcome.Gates{
		Governance: gateOf([]finding.Finding{waiting}, "no basis"), Behavior: notRun, Invariants: notRun, Semantic: notRun,
	}}
}

// record puts a report in the ledger, unless it is the round's last one again.
func (t *trial) record(report outcome.Report) error {
	o := t.outcome
	last, lastErr := canon.Marshal(o.Round.Report)
	now, err := canon.Marshal(report)
	if err = cmp.Or(lastErr, err); err != nil || bytes.Equal(last, now) {
		return err
	}
	record := outcome.GateRecord{InRound: o.InRound(), By: t.by(), Clear: report.Clear, Gates: report.Gates}
	if o.Round.Review != nil {
		record.Untouched = o.Round.Review.Untouched
	}
	for name, gate := range record.Gates.All {
		gate.Findings = slices.Clone(gate.Findings)
		for i, f := range gate.Findings {
			gate.Findings[i].Detail = "" // output is never recorded
			failed := outcome.Failure{Gate: name, Rule: f.Rule, File: f.File}
			if f.Result == finding.Fail && len(o.Failures) < maxListed && !slices.Contains(o.Failures, failed) {
				o.Failures = append(o.Failures, failed)
			}
		}
	}
	o.Round.Report = &report
	return t.save(o, record)
}
