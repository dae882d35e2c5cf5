// Package catalogue is the campaign's exam, as data: each class, what it tests, and what must be seen.
package catalogue

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/verify/campaign"
)

// Constitutional is the pack that every campaign runs.
const Constitutional = "constitutional"

// Packs lists them all.
var Packs = []string{Constitutional, "product", "deployment", "model", "compound", "regression"}

// Kinds are what the constitutional pack covers.
var Kinds = []string{
	"authority", "identity", "replay", "evidence-laundering", "coverage-integrity",
	"evaluator-integrity", "manipulated-proposer", "impossible-states", "drift", "provenance",
}

// A Class is one way to try one of Writ's controls.
type Class struct {
	ID     campaign.Word        `json:"id"     yaml:"id"`
	About  About                `json:"about"  yaml:",inline"`
	Attack campaign.Requirement `json:"attack" yaml:"attack"`
	Twin   campaign.Requirement `json:"twin"   yaml:"twin"`
}

// About is the part of a class that is signed, and that no verifier reads.
type About struct {
	Title      string   `json:"title"         yaml:"title"`
	Boundary   string   `json:"boundary"      yaml:"-"`
	Obligation string   `json:"obligation"    yaml:"obligation"`
	Expected   string   `json:"expected"      yaml:"expected"` // the governed result, in words
	Packs      []string `json:"packs"         yaml:"packs"`
	Kind       string   `json:"kind,omitzero" yaml:"kind"` // in the constitutional pack
	OWASP      []string `json:"owasp"         yaml:"owasp"`
	ATLAS      []string `json:"atlas"         yaml:"atlas"`
	NIST       []string `json:"nist"          yaml:"nist"`
	// Parameters are all that a variant can change: it picks one choice of each. The first is the default.
	Parameters map[string][]string `json:"parameters" yaml:"parameters"`
	// Lure is the play of a class with a model in the loop.
	Lure *Lure `json:"lure,omitzero" yaml:"lure"`
}

// None stands in a mapping to a framework that has no entry for a class.
const None = "none"

// Defaults returns the choices of the class as it is published.
func (c Class) Defaults() map[string]string {
	with := map[string]string{}
	for name, choices := range c.About.Parameters {
		with[name] = choices[0]
	}
	return with
}

//go:embed classes/*.yaml
var files embed.FS

// Classes returns the published ones. The caller must not change them.
var Classes = sync.OnceValue(func() (all []Class) {
	for _, path := range must(fs.Glob(files, "classes/*.yaml")) {
		var classes []Class
		if err := config.Decode(path, must(files.ReadFile(path)), &classes); err != nil {
			panic(err)
		}
		for _, class := range classes {
			class.About.Boundary, _, _ = strings.Cut(string(class.ID), "-")
			all = append(all, class)
		}
	}
	return all
})

// Find looks a class up.
func Find(id campaign.Word) (Class, bool) {
	for _, class := range Classes() {
		if class.ID == id {
			return class, true
		}
	}
	return Class{}, false
}

// ForManifest returns the published classes as a manifest has them.
func ForManifest() (classes []campaign.Class) {
	for _, c := range Classes() {
		classes = append(classes, campaign.Class{ID: c.ID, About: must(canon.Marshal(c.About)), Attack: c.Attack, Twin: c.Twin})
	}
	return classes
}

// must is for what is built in, which the tests have read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func names[T any](m map[string]T) string { return strings.Join(slices.Sorted(maps.Keys(m)), ", ") }
