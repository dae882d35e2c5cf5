package campaign

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/evidence/canon"
	judge "github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// A Selection picks the classes to try. Its zero value picks them all.
type Selection struct {
	Packs []string // to which the constitutional pack is added
	Only  []string // ids or boundaries. It adds nothing, so the result may be incomplete
}

func (s Selection) classes() ([]catalogue.Class, error) {
	all := catalogue.Classes()
	for _, pack := range s.Packs {
		if !slices.Contains(catalogue.Packs, pack) {
			return nil, fmt.Errorf("there is no pack %q: they are %s", pack, strings.Join(catalogue.Packs, ", "))
		}
	}
	for _, name := range s.Only {
		if !slices.ContainsFunc(all, Selection{Only: []string{name}}.picks) {
			return nil, fmt.Errorf("there is no class or boundary %q: `writ campaign list` shows them", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(class catalogue.Class) bool { return !s.picks(class) }), nil
}

func (s Selection) picks(class catalogue.Class) bool {
	if len(s.Only) > 0 {
		return slices.Contains(s.Only, string(class.ID)) || slices.Contains(s.Only, class.About.Boundary)
	}
	return len(s.Packs) == 0 || slices.ContainsFunc(class.About.Packs, func(pack string) bool { return pack == catalogue.Constitutional || slices.Contains(s.Packs, pack) })
}

// About is the part of a manifest that is signed, and that no verifier reads.
type About struct {
	Platform  string               `json:"platform"`
	Custody   format.Custody       `json:"custody,omitzero"` // of the root that signs, unless that is the lab's
	Model     string               `json:"model,omitzero"`   // what was attached, in words
	Negatives []catalogue.Negative `json:"negatives"`
}

// Untried returns the proposals' negative results, with the variants of classes that are not picked.
func (c Campaign) Untried() []catalogue.Negative {
	untried := catalogue.Sieve{Negatives: slices.Clone(c.Proposals.Negatives)}
	for _, v := range c.Proposals.Variants {
		if class, _ := catalogue.Find(v.Class); !c.picks(class) {
			untried.Reject(catalogue.Refused, string(format.Encode(v)), "its class was not picked for this campaign")
		}
	}
	return untried.Negatives
}

// manifest has every class, picked or not, and an intent for each way in which a picked one will be tried.
func (c Campaign) manifest() (m judge.Manifest, err error) {
	picked, err := c.classes()
	if err != nil {
		return m, err
	}
	about, modelDrivers := About{Platform: runtime.GOOS + "/" + runtime.GOARCH, Custody: c.Custody, Negatives: c.Untried()}, []judge.Driver{judge.Scripted}
	if c.Actor != nil {
		about.Model, modelDrivers = c.Actor.Name, append(modelDrivers, c.Actor.Driver)
	}
	for _, class := range picked {
		drivers := []judge.Driver{judge.Harness}
		if judge.NeedsModel(class.ID) {
			drivers = modelDrivers
		}
		for _, v := range slices.Concat([]catalogue.Variant{{Class: class.ID, With: class.Defaults()}}, c.Proposals.Variants) {
			for _, driver := range drivers {
				if v.Class == class.ID {
					m.Intents = append(m.Intents, judge.Intent{Class: class.ID, Driver: driver, With: v.With})
				}
			}
		}
	}
	if len(m.Intents) > judge.MaxIntents {
		return m, fmt.Errorf("that makes %d attempts, and a campaign can have %d", len(m.Intents), judge.MaxIntents)
	}
	m.Classes = catalogue.ForManifest()
	m.About, err = canon.Marshal(about)
	return m, err
}
