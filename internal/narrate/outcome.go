package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/matrix"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/words"
)

// An Entry is what is said of an outcome under one label. With no items it is not shown.
type Entry struct {
	Label string
	Items []string // each may have several lines
	Warns bool
}

func entryOf[T any](label string, items ...T) Entry {
	return entryBy(label, items, func(item T) string { return strings.TrimSpace(fmt.Sprint(item)) })
}

func entryBy[T any](label string, items []T, say func(T) string) Entry {
	e := Entry{Label: label}
	for _, item := range items {
		e.Items = append(e.Items, say(item))
	}
	return e
}

// Plan is all that a plan says.
func Plan(p outcome.Plan) []Entry {
	return slices.Concat(Aim(p), []Entry{entryOf("criteria", p.Criteria...)}, Means(p))
}

// Aim is what the work is, and what it is not.
func Aim(p outcome.Plan) []Entry {
	return []Entry{entryOf("goal", p.Goal), entryOf("route", p.Route...), entryOf("scope", p.Scope...), entryOf("deferred", p.Deferred...)}
}

// Means is what a plan runs, and what its completion does to the matrix.
func Means(p outcome.Plan) []Entry {
	return []Entry{entryOf("checks", p.Checks...), entryBy("advances", p.Advances, func(a matrix.Advance) string {
		return strings.TrimSpace(fmt.Sprintf("%s / %s  %s %s", a.Area, a.Concern, strings.Join(a.Closes, " "), a.State))
	})}
}

// PlanChange is a unified diff from the approved plan, or "" if the other is the same.
func PlanChange(approved, proposed outcome.Plan) (string, error) {
	before, beforeErr := yaml.Marshal(approved)
	after, err := yaml.Marshal(proposed)
	return udiff.Unified("approved", "proposed", string(before), string(after)), cmp.Or(beforeErr, err)
}

// Offer is what an approval fixes besides the plan.
func Offer(o gate.Offer) []Entry {
	warning := func(label string, subjects []string, why string) Entry {
		e := entryBy(label, subjects, func(subject string) string { return terminal.Line(subject) + why })
		e.Warns = true
		return e
	}
	entries := []Entry{
		entryOf("base", fmt.Sprintf("%.12s on %s, with %s since", o.Terms.Base, o.Terms.Branch, words.Plural(o.Changed, "changed file"))),
		entryOf("rules", cmp.Or(strings.Join(o.Rules, " "), "none: `writ rules init` offers some")),
		entryOf("commands", o.Commands...),
		entryOf("installed", o.Installed...),
		entryBy("takes in", o.Terms.Accepted, func(a outcome.Accept) string { return terminal.Line(a.Path) }),
		warning("outside", o.Outside, " is changed already, and the gate will refuse it"),
		warning("ungated", o.Ungated, " changed between the last completion and the base, and no gate will look at that"),
	}
	if o.NoBox != "" {
		entries = append(entries, warning("box", []string{"none"}, ", so the checks will need `writ gate --uncontained`"))
	}
	return entries
}

// Standing is what the operator has decided about an outcome.
func Standing(o *outcome.Outcome) (entries []Entry) {
	if b := o.Basis; b != nil {
		entries = append(entries, entryOf("basis", fmt.Sprintf("%.16s: version %d, from %.12s on %s", b.ID, b.Terms.Version, b.Terms.Base, b.Terms.Branch)))
	}
	if o.Completion != nil {
		return append(entries, Completion(o.Completion)...)
	}
	return append(entries, Waivers(o.Waivers))
}

// Completion is where admitted work is, and what it got past.
func Completion(c *outcome.Completion) []Entry {
	return []Entry{
		entryOf("commit", fmt.Sprintf("%.12s, as %s%s", c.Commit, gate.CanonicalRefs, c.Branch)),
		entryOf("evidence", fmt.Sprintf("in %s, for any commit of the tree %.12s", gate.NotesRef, c.Tree)),
		entryBy("failed", c.Failures, func(f outcome.Failure) string {
			return terminal.Line(strings.TrimSpace(fmt.Sprintf("earlier, in %s: %s %s", f.Gate, f.Rule, f.File)))
		}),
		Waivers(c.Waivers),
	}
}

// NotCommitted leads up to [CommitCommand], after a completion for which Writ made the commit.
const NotCommitted = "Your branch does not have this tree yet. This commits exactly it, and changes no file:"

// CommitCommand moves the operator's branch to a completion.
func CommitCommand(c *outcome.Completion) string { return "git reset " + gate.CanonicalRefs + c.Branch }

// Waivers lists the findings that the operator has accepted.
func Waivers(waivers []outcome.Waiver) Entry {
	return entryBy("waived", waivers, func(w outcome.Waiver) string { return terminal.Line(w.String()) })
}

// Opinions is each seat's verdicts, where a rule asked for several.
func Opinions(review *outcome.Review) Entry {
	e := Entry{Label: "opinions"}
	if review == nil {
		return e
	}
	for _, issued := range review.Packets {
		for i, seat := range issued.Panel() {
			var verdicts []string
			for _, j := range issued.Opinions[i].Judgments {
				verdicts = append(verdicts, j.Question+" "+string(j.Verdict))
			}
			e.Items = append(e.Items, fmt.Sprintf("%.12s, by %s: %s", issued.Digest, seat, strings.Join(verdicts, ", ")))
		}
	}
	return e
}

// LeftOut names the files that a gate's tree does not have.
func LeftOut(r outcome.Report) string {
	return "Left out of the tree, as untracked and named like secrets: " + strings.Join(r.LeftOut, " ")
}
