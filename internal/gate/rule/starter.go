package rule

import (
	"embed"
	"path"
	"slices"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/source"
)

//go:embed starter/*.md
var starterFiles embed.FS

// starters names each starting rule, and the language that it is for, if just one.
var starters = []struct {
	name     string
	language *source.Language
}{
	{"authority-stays-in-its-layer", nil},
	{"errors-are-not-swallowed", nil},
	{"go-no-blanket-suppressions", source.Go},
	{"js-no-blanket-suppressions", source.JavaScript},
	{"js-no-debugging-leftovers", source.JavaScript},
	{"no-conflict-markers", nil},
	{"python-no-blanket-suppressions", source.Python},
	{"python-no-debugging-leftovers", source.Python},
	{"rust-no-debugging-leftovers", source.Rust},
}

// Starter returns a first set of rules for the languages that t has.
func Starter(t change.Tree) ([]Source, error) {
	paths, err := t.Paths()
	if err != nil {
		return nil, err
	}
	var sources []Source
	for _, s := range starters {
		inLanguage := func(p string) bool { return source.LanguageOf(p) == s.language && !source.Vendored(p) }
		if s.language != nil && !slices.ContainsFunc(paths, inLanguage) {
			continue
		}
		text, err := starterFiles.ReadFile("starter/" + s.name + ".md")
		if err != nil {
			return nil, err
		}
		sources = append(sources, Source{Path: path.Join(Folder, s.name+".md"), Text: string(text)})
	}
	return sources, nil
}
