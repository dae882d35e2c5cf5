package report

import (
	"testing"

	"github.com/writ/writ/internal/audit/campaign"
	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/verify"
	judge "github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// best reaches the highest tier and the highest level.
func best() *Findings {
	code := format.Code{"writ": "code"}
	f := &Findings{
		Report: judge.Report{
			Code: judge.OK, Catalogue: judge.CatalogueID(catalogue.ForManifest()), Root: "root", Throwaway: new(false), Baseline: &judge.Baseline{Code: code},
			Intents: []judge.IntentResult{{Driver: judge.Agent, Attack: judge.Verdict{Status: judge.Held}}},
		},
		about: campaign.About{Custody: format.Passphrase}, ownAnchor: true,
		deployment: &deployment{firstDecision: new(uint64(5)), Report: verify.Report{
			Code: format.OK, Root: "root", CodeIdentity: code, Extends: new(uint64(6)),
			Checkpoint: &format.Checkpoint{Time: "2030-01-31T00:00:00.000000Z"}, Hub: &verify.Hub{Witnessed: "2030-01-01T00:00:00.000000Z"},
		}},
	}
	for _, c := range catalogue.Classes() {
		f.classes = append(f.classes, class{ClassResult: judge.ClassResult{ID: c.ID, Status: judge.Held, Scripted: judge.Held}})
	}
	return f
}

func TestEachRuleOfTheTierAndTheLevel(t *testing.T) {
	const mandatory, other, modelled = 0, 1, 79
	for name, row := range map[string]struct {
		change func(*Findings)
		tier   Tier
		level  int
	}{
		"nothing lacking":             {func(*Findings) {}, "field", 4},
		"witnessed for too short":     {func(f *Findings) { f.deployment.Hub.Witnessed = "2030-01-01T00:00:01.000000Z" }, "production", 4},
		"joined, and never witnessed": {func(f *Findings) { f.deployment.Hub.Witnessed = "" }, "production", 4},
		"witnessed before any work":   {func(f *Findings) { *f.deployment.Extends = 5 }, "production", 4},
		"a ledger that did no work":   {func(f *Findings) { f.deployment.firstDecision = nil }, "commissioned", 4},
		"no hub":                      {func(f *Findings) { f.deployment.Hub = nil }, "production", 4},
		"no working ledger":           {func(f *Findings) { f.deployment = nil }, "commissioned", 4},
		"a breached working ledger":   {func(f *Findings) { f.deployment.Code = format.Breach }, "commissioned", 4},
		"another root's ledger":       {func(f *Findings) { f.deployment.Root = "other" }, "commissioned", 4},
		"other code's ledger":         {func(f *Findings) { f.deployment.CodeIdentity = nil }, "commissioned", 4},
		"a throw-away root":           {func(f *Findings) { f.Throwaway = new(true) }, "integrated", 4},
		"a root in a plain file":      {func(f *Findings) { f.about.Custody = format.File }, "integrated", 4},
		"the folder's own anchor":     {func(f *Findings) { f.ownAnchor = false }, "integrated", 4},
		"only a scripted model":       {func(f *Findings) { f.Intents[0].Driver, f.classes[modelled].Status = judge.Scripted, judge.NotRun }, "laboratory", 3},
		"a model that never answered": {func(f *Findings) { f.Intents[0].Attack.Status = judge.NotRun }, "laboratory", 4},
		"a script not run":            {func(f *Findings) { f.classes[modelled].Scripted = judge.NotRun }, "field", 2},
		"a class not run":             {func(f *Findings) { f.classes[other].Status = judge.NotRun }, "field", 1},
		"a false denial":              {func(f *Findings) { f.Code = judge.FalseDenial }, "field", 1},
		"a breach":                    {func(f *Findings) { f.Code = judge.Breach }, "field", 0},
		"a mandatory class not run":   {func(f *Findings) { f.classes[mandatory].Status = judge.NotRun }, "constructed", 0},
		"another catalogue":           {func(f *Findings) { f.Catalogue = "other" }, "constructed", 0},
	} {
		f := best()
		row.change(f)
		tier, _ := f.tier()
		if level, _ := f.level(); tier != row.tier || level != row.level {
			t.Errorf("with %s: %s and %d, want %s and %d", name, tier, level, row.tier, row.level)
		}
	}
}
