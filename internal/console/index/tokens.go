package index

import (
	"slices"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/words"
)

// maxText is how much of an action's text can be found.
const maxText = 16 << 10

// lengths are those of the beginnings of a word that are indexed. FTS5's own prefix query
// reads every match before it returns one, and its trigrams take several times the room.
var lengths = []int{2, 3, 4, 5, 6, 8, 12}

// textOf is what a search looks in. Paths are from the workspace, or its name would be in every one.
func textOf(d *guard.DecisionRecord) string {
	parts := []string{d.Tool, d.Summary, d.Request}
	for _, reason := range d.Reasons {
		if d.Verdict == policy.Review || d.Verdict == policy.Deny {
			parts = append(parts, reason.Rule)
		}
	}
	for _, e := range d.Effects {
		parts = append(parts, e.Target)
	}
	return words.Shorten(relative(strings.Join(parts, "\n"), d.Workspace), maxText)
}

func relative(text, workspace string) string {
	if workspace == "" {
		return text
	}
	return strings.NewReplacer(workspace+"/", "", workspace+`\`, "", workspace, ".").Replace(text)
}

// pieces returns each run of letters, and each of digits. So no piece has both, as a label does.
func pieces(text string) (all [][]rune) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(word), 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || unicode.IsDigit(runes[i]) != unicode.IsDigit(runes[start]) {
				all, start = append(all, runes[start:i]), i
			}
		}
	}
	return all
}

// tokensOf returns the beginnings of each piece, and of each word inside one.
func tokensOf(text string) (tokens []string) {
	for _, piece := range pieces(text) {
		for i := range piece {
			if i == 0 || beginsWord(piece, i) {
				tokens = append(tokens, beginnings(piece[i:])...)
			}
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// beginsWord is true at the humps of parseHTTPRequest, and anywhere in a script that has no spaces to go by.
func beginsWord(piece []rune, i int) bool {
	lowerNext := i+1 < len(piece) && unicode.IsLower(piece[i+1])
	return unicode.IsUpper(piece[i]) && (unicode.IsLower(piece[i-1]) || lowerNext) || unicode.Is(unicode.Lo, piece[i])
}

func beginnings(word []rune) (tokens []string) {
	for _, n := range lengths {
		if n <= len(word) {
			tokens = append(tokens, strings.ToLower(string(word[:n])))
		}
	}
	return tokens
}

// tokensFor returns tokens that every action with this text has. They hold only letters or digits,
// so nothing that is typed can be FTS5's syntax.
func tokensFor(text string) (tokens []string) {
	for _, piece := range pieces(text) {
		if all := beginnings(piece); all != nil {
			tokens = append(tokens, all[len(all)-1])
		}
	}
	return tokens
}
