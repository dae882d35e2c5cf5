// Package source reads program text just deeply enough for the gate's checks:
// what is code, what is a comment or a string, what it imports and what it declares.
package source

import (
	"path"
	"slices"
	"strings"
)

// A Language says how comments and strings are written.
type Language struct {
	lineComment   string
	blockComments bool // /* */
	nestedBlocks  bool
	quotes        []quote // longest opening first
	regexps       bool    // /literals/
	lifetimes     bool    // an apostrophe need not open a literal, and r#"strings"# exist
	formatPrefix  bool    // f"{code}"
}

type quote struct {
	mark      string
	raw       bool // a backslash escapes nothing
	multiline bool
	hole      string // opens code inside the string, up to the matching }
}

// The languages. JavaScript includes TypeScript.
var (
	Go         = &Language{lineComment: "//", blockComments: true, quotes: []quote{{mark: `"`}, {mark: `'`}, {mark: "`", raw: true, multiline: true}}}
	Python     = &Language{lineComment: "#", formatPrefix: true, quotes: []quote{{mark: `"""`, multiline: true}, {mark: `'''`, multiline: true}, {mark: `"`}, {mark: `'`}}}
	JavaScript = &Language{lineComment: "//", blockComments: true, regexps: true, quotes: []quote{{mark: `"`}, {mark: `'`}, {mark: "`", multiline: true, hole: "${"}}}
	Rust       = &Language{lineComment: "//", blockComments: true, nestedBlocks: true, lifetimes: true, quotes: []quote{{mark: `"`, multiline: true}, {mark: `'`}}}

	// Of these two families, only comments and strings are known.
	likeC     = &Language{lineComment: "//", blockComments: true, quotes: []quote{{mark: `"""`, multiline: true}, {mark: `"`}, {mark: `'`}}}
	likeShell = &Language{lineComment: "#", quotes: []quote{{mark: `"`}, {mark: `'`}}}
)

var byExtension = func() map[string]*Language {
	all := map[string]*Language{}
	for language, extensions := range map[*Language]string{
		Go:         "go",
		Python:     "py pyi pyw",
		JavaScript: "js jsx mjs cjs ts tsx mts cts vue svelte",
		Rust:       "rs",
		likeC:      "c h cc cpp cxx hpp cs java kt kts scala swift dart php proto",
		likeShell:  "sh bash zsh rb pl yaml yml toml",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			all["."+extension] = language
		}
	}
	return all
}()

// LanguageOf returns the language of the file at p, or nil.
func LanguageOf(p string) *Language { return byExtension[strings.ToLower(path.Ext(p))] }

var vendorFolders = []string{"vendor", "node_modules", "third_party", "site-packages", "testdata", ".venv"}

// Vendored reports whether p lies among dependencies or test data, and so is not the project's own code.
func Vendored(p string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(p), "/"), func(name string) bool { return slices.Contains(vendorFolders, name) })
}
