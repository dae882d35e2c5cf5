package console

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/narrate"
)

// gatePatience is how long a page or a form waits for a gate that is running, which may take minutes.
const gatePatience = 3 * time.Second

func (r router) addOutcome() {
	runs := &gateRuns{console: r.Console, last: map[string]*gateRun{}}
	r.closers = append(r.closers, runs.wait)
	r.page("/outcome", "outcome", func(v *visit) (any, error) { return v.outcomePage(runs) })
	r.page("/outcome/approve", "outcome-approve", (*visit).approvalPage)
	r.page("/outcome/packet", "outcome-packet", (*visit).packetPage)

	r.decision("/outcome/approve", (*visit).approveOutcome)
	r.decision("/outcome/gate", func(v *visit, errand gate.Errand) (string, error) {
		err := runs.start(gate.Checking{Errand: errand, Again: v.PostForm.Has("again"), Uncontained: v.PostForm.Has("uncontained")})
		if err == nil {
			v.backToGates()
		}
		return "", err
	})
	// A waiver or an answer counts from the next gate, so each starts one, unless one is running.
	r.decision("/outcome/waive", func(v *visit, errand gate.Errand) (string, error) {
		waivers, err := r.Gate.Waive(r.Life, errand, []string{v.PostFormValue("finding")}, strings.TrimSpace(v.PostFormValue("note")))
		if err != nil {
			return "", err
		}
		_ = runs.start(gate.Checking{Errand: errand})
		v.backToGates()
		return "Waived " + waivers[0].String(), nil
	})
	r.decision("/outcome/answer", func(v *visit, errand gate.Errand) (string, error) {
		if err := v.answerPacket(errand); err != nil {
			return "", err
		}
		_ = runs.start(gate.Checking{Errand: errand})
		return "The answer counts.", nil
	})
	r.decision("/outcome/complete", func(_ *visit, errand gate.Errand) (string, error) {
		o, err := r.Gate.Complete(r.Life, errand)
		if err != nil || !o.Completion.OnTop {
			return "Completed " + errand.ID + ".", err
		}
		// Only now, and not on the page: later that command would drop the commits since.
		return "Completed " + o.ID + ". " + narrate.NotCommitted + " `" + narrate.CommitCommand(o.Completion) + "`", nil
	})
	r.decision("/outcome/abandon", func(v *visit, errand gate.Errand) (string, error) {
		_, err := r.Gate.Abandon(r.Life, errand, strings.TrimSpace(v.PostFormValue("note")))
		return "Abandoned " + errand.ID + ".", err
	})
}

// decision is a form about one outcome, bound to that outcome as its page showed it.
func (r router) decision(path string, act func(*visit, gate.Errand) (string, error)) {
	r.form(path, func(v *visit) (string, error) {
		version, err := strconv.Atoi(v.PostFormValue("version"))
		if err != nil || v.PostFormValue("w") == "" || v.PostFormValue("id") == "" {
			return "", refusal("The form must carry the workspace, the outcome and the version that were shown.")
		}
		_, errand, err := v.aboutOutcome()
		if err != nil {
			return "", err
		}
		errand.Seen = &gate.Seen{Version: version, Basis: v.PostFormValue("basis"), Tree: v.PostFormValue("tree")}
		return act(v, errand)
	})
}

// backToGates spares scrolling down again. A refusal does without, as it is said at the top.
func (v *visit) backToGates() { v.Form.Set("back", v.FormValue("back")+"#gates") }

// aboutOutcome is an errand about the workspace and the outcome that the fields "w" and "id" name.
func (v *visit) aboutOutcome() (Workspaces, gate.Errand, error) {
	w, err := v.workspaces()
	errand := v.asOperator(w.Chosen, v.FormValue("id"))
	errand.Remembered, errand.Patience = true, gatePatience
	return w, errand, err
}

// A shownOutcome is what each of an outcome's pages says of it.
type shownOutcome struct{ *outcome.Outcome }

var stateTones = map[outcome.State]string{outcome.Proposed: "warn", outcome.Approved: "calm", outcome.Completed: "good", outcome.Abandoned: "muted"}

func (o shownOutcome) Tone() string              { return stateTones[o.State] }
func (o shownOutcome) Seen() gate.Seen           { return gate.SeenOf(o.Outcome) }
func (o shownOutcome) Aim() []narrate.Entry      { return narrate.Aim(o.Plan) }
func (o shownOutcome) Means() []narrate.Entry    { return narrate.Means(o.Plan) }
func (o shownOutcome) Standing() []narrate.Entry { return narrate.Standing(o.Outcome) }
func (o shownOutcome) Waits() bool               { return o.State == outcome.Proposed || o.Draft != nil }

// At is the address of one of the outcome's pages.
func (o shownOutcome) At(page string, pairs ...any) string {
	return link(page, append([]any{"w", o.Workspace, "id", o.ID}, pairs...)...)
}

// Change is how the plan that waits differs from the approved one.
func (o shownOutcome) Change() (string, error) {
	if o.Basis == nil || !o.Waits() {
		return "", nil
	}
	return narrate.PlanChange(o.Basis.Plan, cmp.Or(o.Draft, &o.Proposal).Plan)
}

type outcomePage struct {
	shownOutcome // with no outcome if the workspace has none
	Workspaces   Workspaces
	All          []shownOutcome // newest first
	Waiting      int            // for an approval
	Run          gateRun
	NoBox        bool
	NoVariables  bool
}

func (v *visit) outcomePage(runs *gateRuns) (page outcomePage, err error) {
	db := v.console.Guard.Ledger
	var errand gate.Errand
	if page.Workspaces, errand, err = v.aboutOutcome(); err != nil {
		return page, err
	}
	// The run is read first, so that one which has ended is never shown with the results from before it.
	run := runs.of(errand.Workspace)
	if page.Outcome, err = outcome.Find(db, errand.Workspace, errand.ID); errors.Is(err, outcome.ErrNone) && errand.ID == "" {
		return page, nil
	} else if err != nil {
		return page, err
	}
	if run.isNewsOf(page.Outcome) {
		page.Run = run
	}
	page.NoVariables = len(errand.Env) == 0
	page.NoBox = page.State == outcome.Approved && v.console.Gate.CanContain() != nil
	all, err := outcome.All(db, errand.Workspace)
	for _, o := range slices.Backward(all) {
		if page.All = append(page.All, shownOutcome{o}); (shownOutcome{o}).Waits() {
			page.Waiting++
		}
	}
	return page, err
}
