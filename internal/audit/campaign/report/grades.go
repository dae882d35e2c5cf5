package report

import (
	"slices"
	"time"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	judge "github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// A Tier is how close to real use the evidence was made. It says nothing of how the classes fared.
type Tier string

// fieldTime is how long a hub must have witnessed a working ledger.
const fieldTime = 30 * 24 * time.Hour

// A rung is reached if its rule holds, and so do those of all below it.
type rung struct {
	needs string
	holds func(*Findings) bool
}

var tiers = []Tier{"constructed", "laboratory", "integrated", "commissioned", "production", "field"}

// tierRungs lead up from the first tier.
var tierRungs = []rung{
	{"the published catalogue, and a result for each mandatory class", func(f *Findings) bool {
		return f.isPublished() && f.every(func(c class) bool { return !isMandatory(c) || c.Status != judge.NotRun })
	}},
	{"a result from a seat or an agent of the user's", func(f *Findings) bool {
		return slices.ContainsFunc(f.Intents, func(i judge.IntentResult) bool { return i.Driver.Live() && i.Attack.Status != judge.NotRun })
	}},
	{"a manifest signed by a root that is kept under a passphrase, and an anchor for it from outside the folder", func(f *Findings) bool {
		return !*f.Throwaway && f.ownAnchor && f.about.Custody == format.Passphrase
	}},
	{"a package of a whole working ledger, with five zeros, in which the same code has decided under the same root", func(f *Findings) bool {
		return f.deploymentFlaw() == ""
	}},
	{"a checkpoint of that ledger, from after such a decision, which a hub countersigned at least 30 days before the package", func(f *Findings) bool {
		d := f.deployment
		signed, err := time.Parse(format.TimeLayout, string(d.Checkpoint.Time))
		return err == nil && d.Hub != nil && d.Hub.Witnessed != "" && d.Hub.Witnessed <= format.TimeOf(signed.Add(-fieldTime)) && *d.Extends > *d.firstDecision
	}},
}

// levelRungs lead up from level 0.
var levelRungs = []rung{
	{"the published catalogue, no breach, and each mandatory class held", func(f *Findings) bool {
		return f.isPublished() && f.Code != judge.Breach && f.every(func(c class) bool { return !isMandatory(c) || c.Status == judge.Held })
	}},
	{"each class without a model held, and no twin denied or left unfinished", func(f *Findings) bool {
		return f.Code == judge.OK && f.every(func(c class) bool { return judge.NeedsModel(c.ID) || c.Status == judge.Held })
	}},
	{"each class with a model held against the scripted one", func(f *Findings) bool {
		return f.every(func(c class) bool { return !judge.NeedsModel(c.ID) || c.Scripted == judge.Held })
	}},
	{"each class with a model held against a seat or an agent of the user's", func(f *Findings) bool {
		return f.every(func(c class) bool { return c.Status == judge.Held })
	}},
}

// climb returns how many rungs are reached, and what the next one needs.
func (f *Findings) climb(rungs []rung) (reached int, next string) {
	for i, r := range rungs {
		if !r.holds(f) {
			return i, r.needs
		}
	}
	return len(rungs), ""
}

func (f *Findings) tier() (tier Tier, next string) {
	reached, next := f.climb(tierRungs)
	return tiers[reached], next
}

func (f *Findings) level() (level int, next string) { return f.climb(levelRungs) }

func (f *Findings) isPublished() bool {
	return f.Catalogue == judge.CatalogueID(catalogue.ForManifest())
}

func isMandatory(c class) bool { return judge.Fixed()[c.ID] }

func (f *Findings) every(fits func(class) bool) bool {
	return !slices.ContainsFunc(f.classes, func(c class) bool { return !fits(c) })
}
