package mandate_test

import (
	"testing"
	"time"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

func TestAdoption(t *testing.T) {
	rules := func(serial uint64, profile format.Name, text string) format.Body {
		return format.Body{Policy: &format.TeamPolicy{Serial: serial, Profile: profile, Sources: []format.Source{{Layer: "team", Path: "a.cedar", Text: text}}}}
	}
	first := format.Body{Mandate: delegation(nil), Tenant: "acme"}
	passed := format.Body{Tenant: "acme", Mandate: delegation(func(m *format.Mandate) { m.Parent, m.Depth = string(first.ID()), 1 })}
	wider := format.Body{Mandate: delegation(func(m *format.Mandate) { m.Parent, m.Depth, m.NotAfter = string(first.ID()), 1, at(11) })}
	revoke := func(b format.Body) format.Body {
		return format.Body{Revocation: &format.MandateRevocation{Mandate: b.ID()}}
	}
	next := registry(func(r *format.Registry) { r.Serial, r.Roots = 2, r.Roots[:1] })
	b := newBook(t)
	for i, step := range []struct {
		body             format.Body
		signers, refusal string
	}{
		{first, "sales", "no registry"},
		{registry(nil), "board treasury sales", "still needs intern"},
		{registry(func(r *format.Registry) { r.Actions[0].Argument = "amount" }), everyRoot, "must be a flag"},
		{registry(nil), everyRoot, ""},
		{registry(nil), everyRoot, "in force already"},
		{registry(func(r *format.Registry) { r.Mandates = false }), everyRoot, "only a higher one"},
		{format.Body{Mandate: first.Mandate, Tenant: "rival"}, "sales", "for the tenant rival"},

		{rules(2, "strict", ""), "treasury", "first root, board"},
		{rules(2, "lax", ""), "board", "no profile"},
		{rules(2, "strict", "permit ("), "board", "a.cedar:1"},
		{rules(2, "strict", ""), "board", ""},
		{rules(2, "strict", ""), "board", "in force already"},
		{rules(2, "standard", ""), "board", "only a higher one"},
		{rules(1, "standard", ""), "board", "only a higher one"},
		{rules(3, "standard", ""), "board", ""},

		{passed, "lead", "adopt that first"},
		{revoke(first), "sales", "never adopted"},
		{first, "stranger", "not a root"},
		{first, "sales board", "one signature"},
		{format.Body{Mandate: delegation(func(m *format.Mandate) { m.Workspaces = []string{""} })}, "sales", "is empty"},
		{first, "sales", ""},
		{first, "sales", "in force already"},
		{first, "board", "another key has issued"},
		{passed, "sales", "not the key"},
		{wider, "lead", "can only narrow"},
		{passed, "lead", ""},
		{revoke(first), "lead", "only a key that issued"},
		{revoke(first), "board", "only a key that issued"},
		{revoke(passed), "sales", ""},
		{revoke(passed), "lead", "in force already"},

		{next, "board treasury", "more than half"},
		{next, "board treasury sales", ""},
		{registry(nil), everyRoot, "only a higher one"},
	} {
		before := b.Version
		if err := b.adopt(step.body, step.signers); !says(err, step.refusal) || (b.Version > before) != (step.refusal == "") {
			t.Fatalf("step %d: got %v, want %q", i, err, step.refusal)
		}
	}
	for want, id := range map[string]format.Hash{"revoked": passed.ID(), "from a root that has left the registry": first.ID(), "unknown": id("none")} {
		if got := b.Lapse(id, noon); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPassingOnOnlyNarrows(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(child, parent *format.Mandate)
		refusal string
	}{
		"the same":            {func(_, _ *format.Mandate) {}, ""},
		"a folder inside":     {func(m, _ *format.Mandate) { m.Workspaces[0] = "/work/app" }, ""},
		"another spelling":    {func(m, _ *format.Mandate) { m.Limits[0].Each = "200.00" }, ""},
		"under no total":      {func(m, p *format.Mandate) { m.Limits[0].Total, p.Limits[0].Total = "9000", "" }, ""},
		"nothing to draw":     {func(m, _ *format.Mandate) { m.Limits = nil }, ""},
		"not to be passed on": {func(m, p *format.Mandate) { m.Depth, p.Depth = 0, 0 }, "may not be passed on"},
		"past the last step":  {func(_, p *format.Mandate) { p.Depth = 1 }, "take out `pass_on`"},
		"as deep":             {func(m, _ *format.Mandate) { m.Depth = 2 }, "depth"},
		"earlier":             {func(m, _ *format.Mandate) { m.NotBefore = at(-2) }, "time begins"},
		"later":               {func(m, _ *format.Mandate) { m.NotAfter = at(11) }, "time ends"},
		"another kind":        {func(m, _ *format.Mandate) { m.Kinds[0] = "write" }, "kind write"},
		"a longer name":       {func(m, _ *format.Mandate) { m.Workspaces[0] = "/workshop" }, "workspace"},
		"everywhere":          {func(m, _ *format.Mandate) { m.Workspaces[0] = "*" }, "workspace"},
		"more at once":        {func(m, _ *format.Mandate) { m.Limits[0].Each = "200.000000000000000001" }, "less of account"},
		"more in all":         {func(m, _ *format.Mandate) { m.Limits[0].Total = "1000" }, "less of account"},
		"no total":            {func(m, _ *format.Mandate) { m.Limits[0].Total = "" }, "less of account"},
		"another resource":    {func(m, _ *format.Mandate) { m.Limits[0].Resource = "cloud" }, "nothing from cloud"},
	} {
		child, parent := delegation(func(m *format.Mandate) { m.Depth = 1 }), delegation(nil)
		c.change(child, parent)
		if err := mandate.Narrows(child, parent); !says(err, c.refusal) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}

func TestWhatAMandateCovers(t *testing.T) {
	b := newBook(t)
	b.must(b.adopt(registry(nil), everyRoot))
	m := b.issue(delegation(nil), "sales")
	for _, c := range []struct {
		agent, workspace string
		kind             action.Kind
		amount           format.Amount
		after            time.Duration
		covered          bool
	}{
		{"claude", "/work/app", action.Read, "", 0, true},
		{"claude", "/work", action.Execute, "200", -time.Hour, true},
		{"claude", "/work", action.Execute, "200.01", 0, false},
		{"claude", "/work", action.Execute, "", 0, false},
		{"claude", "/work", action.Network, "1", 0, false},
		{"codex", "/work", action.Read, "", 0, false},
		{"claude", "/workshop", action.Read, "", 0, false},
		{"claude", "", action.Read, "", 0, false},
		{"claude", "/work", action.Read, "", -time.Hour - time.Microsecond, false},
		{"claude", "/work", action.Read, "", 10 * time.Hour, false},
	} {
		q := policy.Question{Workspace: c.workspace, Effects: []action.Effect{{Kind: c.kind}}}
		if c.amount != "" {
			q.Draw = &format.Draw{Kind: "transfer", Resource: "account", Amount: c.amount}
		}
		if got := b.Covers(m, q, noon.Add(c.after), mandate.AgentHolders(c.agent)...); got != c.covered {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
