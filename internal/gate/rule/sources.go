package rule

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/host/saved"
)

// Limits, each far above real use.
const (
	MaxRules = 100
	MaxSize  = 64 << 10
	maxItems = 200 // in one list
)

// A Source is a rule's file, unparsed.
type Source struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// nearMisses are endings of files that were surely meant as rules, and must not be ignored in silence.
var nearMisses = []string{".md", ".md.txt", ".markdown", ".mdc", ".yaml", ".yml"}

// A tree gives a link's target as its content: one unfinished line that is a path, which no rule is.
var linkTarget = regexp.MustCompile(`\A(?:\S+|\.{0,2}/.*|.*\.md)\z`)

// Sources picks the rules' files out of paths, and reads them from t. They are sorted by path.
func Sources(t change.Tree, paths []string) ([]Source, error) {
	var sources []Source
	for _, p := range paths {
		if p == Folder || p == path.Dir(Folder) {
			return nil, fmt.Errorf("%s: must be a folder, not a link, a submodule or a file", p)
		}
		if !strings.HasPrefix(p, Folder+"/") || !slices.ContainsFunc(nearMisses, func(ending string) bool { return strings.HasSuffix(strings.ToLower(p), ending) }) {
			continue
		}
		if len(sources) == MaxRules {
			return nil, errTooMany
		}
		text, err := t.Read(p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p, err)
		}
		s := Source{Path: p, Text: string(text)}
		if s.Text, err = s.text(); err != nil {
			return nil, err
		}
		if linkTarget.MatchString(s.Text) {
			return nil, fmt.Errorf("%s:1: this is a link, or holds only a path: a rule must be a file with its own text", p)
		}
		sources = append(sources, s)
	}
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Path, b.Path) })
	return sources, nil
}

var (
	errTooMany = fmt.Errorf("%s: there are more than %d rules", Folder, MaxRules)
	validName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}\.md$`)
)

// text returns the file's text with plain line feeds, and refuses what is wrong with it whatever it says.
func (s Source) text() (string, error) {
	switch {
	case path.Dir(s.Path) != Folder:
		return "", fmt.Errorf("%s:1: a rule must lie directly in %s", s.Path, Folder)
	case !validName.MatchString(path.Base(s.Path)):
		return "", fmt.Errorf("%s:1: a rule's name is up to 64 letters from A to Z, digits, dots, dashes and underscores, and then .md", s.Path)
	case len(s.Text) > MaxSize:
		return "", fmt.Errorf("%s:1: a rule may be at most %d KiB", s.Path, MaxSize>>10)
	}
	text, err := saved.Text(s.Path, []byte(s.Text))
	return strings.ReplaceAll(string(text), "\r", "\n"), err
}
