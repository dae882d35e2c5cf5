package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

// A Report is the verifier's answer. Its members are in canonical order.
type Report struct {
	Checkpoint   *format.Checkpoint `json:"checkpoint,omitzero"`
	Code         format.Result      `json:"code"`
	CodeIdentity format.Code        `json:"code_identity,omitzero"`
	Completed    *replay.Completion `json:"completed,omitzero"`
	Custody      format.Custody     `json:"custody,omitzero"`
	Extends      *uint64            `json:"extends,omitzero"`
	Findings     []replay.Finding   `json:"findings,omitzero"`
	Hub          *Hub               `json:"hub,omitzero"`
	Line         *uint64            `json:"line,omitzero"`
	Message      string             `json:"message"`
	NotShown     []string           `json:"not_shown,omitzero"`
	Product      format.Product     `json:"product,omitzero"`
	Records      uint64             `json:"records"`
	Registry     format.Hash        `json:"registry,omitzero"`
	Root         format.Hash        `json:"root,omitzero"`
	Scope        string             `json:"scope,omitzero"`
	Tenant       format.Name        `json:"tenant,omitzero"`
	Verified     bool               `json:"verified"`
	Zeros        *format.Zeros      `json:"zeros,omitzero"`
}

// A Hub is the one that the ledger joined last.
type Hub struct {
	Key       format.Hash `json:"key"`
	Tenant    format.Name `json:"tenant"`
	Witnessed format.Time `json:"witnessed,omitzero"`
}

func (v *verifier) refusal(result format.Result, line uint64) Report {
	r := Report{Code: result, Message: result.Error(), Line: &line}
	if result == format.FalseClaim {
		r.derived(v.replay.Tally)
	}
	return r
}

func (r *Report) derived(tally replay.Tally) {
	r.Zeros, r.Findings = &tally.Zeros, append([]replay.Finding{}, tally.Findings...)
}

func (v *verifier) verified() Report {
	last := v.commissions.last
	r := Report{
		Verified: true, Code: format.OK, Scope: strings.Map(printable, v.scope), Records: v.records, Checkpoint: &v.checkpoint.Checkpoint,
		Tenant: last.Tenant, Product: last.Product, CodeIdentity: last.Code, Root: last.Root.ID(), Custody: cmp.Or(last.Custody, "unstated"),
		Hub: v.hub(), Registry: v.replay.Registry(), NotShown: v.notShown(),
	}
	if r.derived(v.replay.Tally); *r.Zeros != (format.Zeros{}) {
		r.Code = format.Breach
	}
	if v.scopeIs(format.OutcomePrefix) {
		r.Completed = v.replay.Completed
	}
	if r.Message = r.Code.Error(); v.Earlier != nil {
		r.Extends = &v.Earlier.Size
	}
	return r
}

func (v *verifier) hub() *Hub {
	joined := v.replay.Joined
	if joined == nil {
		return nil
	}
	hub := &Hub{Key: joined.Key.ID(), Tenant: joined.Tenant}
	if v.Earlier != nil && v.Earlier.Witness != nil {
		hub.Witnessed = v.Earlier.Witness.Time
	}
	return hub
}

// printable keeps an agent's choice of run id from reaching a terminal.
func printable(c rune) rune {
	if c < ' ' || c > '~' {
		return '?'
	}
	return c
}

func (v *verifier) notShown() []string {
	sentences := []string{
		"That each action's effects were rightly read from its command.",
		"That the agent's client showed Writ every call, and obeyed each answer.",
		"That the code which ran, the root's custody and the clock were as stated.",
		"That a person gave each answer.",
	}
	if v.Earlier == nil {
		sentences = append(sentences, "That no other version of this ledger exists: no earlier checkpoint was given.")
	}
	if v.scopeIs(format.RunPrefix) {
		sentences = append(sentences, "That the records left out hold no more of this run, no other use of its grants and no breach.")
	}
	if v.scopeIs(format.OutcomePrefix) {
		sentences = append(sentences, "That the records left out hold no more of this outcome, and no breach.")
	}
	if v.replay.Completed != nil {
		sentences = append(sentences, "That the checks were worth passing, that each rule was asked where it applies and only once, or that a reviewer judged rightly.")
	}
	if v.replay.HadRegistry {
		sentences = append(sentences, "Who holds the registry's roots, or that each amount was rightly read.")
	}
	if v.replay.Joined != nil {
		sentences = append(sentences, "Whose hub it is, or that the ledger has all that the hub handed out.")
	}
	counted := func(n uint64, sentence string) {
		if n > 0 {
			sentences = append(sentences, fmt.Sprintf(sentence, n))
		}
	}
	counted(v.replay.ReservedAtHub, "That the hub's reservations broke no constraint: the hub's own package shows that (reservations: %d).")
	counted(v.replay.Leavings, "That the team's rules held throughout: the ledger left them (times: %d).")
	counted(v.commissions.losses, "What the ledger held before it lost records (losses admitted: %d).")
	counted(v.replay.Uncommissioned, "Which code wrote the records before the first commission (records: %d).")
	counted(v.replay.Older, "That the code and the root above hold for every record: some were written under others (records: %d).")
	counted(v.replay.Undecided, "That some calls were decided: Writ did not see their whole run, and has only the result (calls: %d).")
	counted(v.replay.Unseen, "That some contained commands ran in the box: the agent reported a result, and Writ started nothing (calls: %d).")
	counted(v.replay.Unfinished, "How some commands ended: they were still running, or the daemon died (commands: %d).")
	counted(v.replay.ClockSteps, "That times are in order: the clock went back (steps: %d).")
	return sentences
}

// OK reports whether the package verifies, and shows no breach.
func (r Report) OK() bool { return r.Code == format.OK }

// Text returns the report for a person. Nothing in it needs escaping.
func (r Report) Text() string {
	var text strings.Builder
	line := func(form string, args ...any) { fmt.Fprintf(&text, form+"\n", args...) }
	switch {
	case r.Code == format.OK:
		line("verified: %s", r.Message)
	case r.Verified:
		line("breach: %s", r.Message)
	case *r.Line == 0:
		line("refused: %s [%s]", r.Message, string(r.Code))
	default:
		line("refused: %s [%s, line %d]", r.Message, string(r.Code), *r.Line)
	}
	if c := r.Checkpoint; c != nil {
		line("  scope     %s, with %d of %d records", r.Scope, r.Records, c.Size)
		line("  ledger    %s, of tenant %s", c.Ledger, r.Tenant)
		line("  signed    %s", c.Time)
		if r.Completed != nil {
			line("  completed tree %s", r.Completed.Tree)
		}
		if r.Extends != nil {
			line("  extends   a checkpoint of %d records", *r.Extends)
		}
		if h := r.Hub; h != nil {
			if h.Witnessed != "" {
				line("  witnessed %s", h.Witnessed)
			}
			line("  hub       %.16s, of tenant %s", h.Key, h.Tenant)
		}
		if r.Registry != "" {
			line("  registry  %.16s", r.Registry)
		}
		line("  root      %.16s, custody %s", r.Root, r.Custody)
		line("  product   %s %s", r.Product.Name, r.Product.Version)
		for _, program := range slices.Sorted(maps.Keys(r.CodeIdentity)) {
			line("  code      %s %.16s", program, r.CodeIdentity[program])
		}
	}
	if z := r.Zeros; z != nil {
		line("\n%s", z.Text())
	}
	for _, f := range r.Findings {
		line("  record %d: %s", f.Index, f.Finding)
	}
	if r.NotShown != nil {
		line("\nNot shown:\n  - %s", strings.Join(r.NotShown, "\n  - "))
	}
	return text.String()
}
