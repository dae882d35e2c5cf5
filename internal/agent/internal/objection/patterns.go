package objection

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/agent/internal/files"
)

// Patterns reads rules in Claude Code's notation, such as Bash(git push *) and Read(./.env), which other agents have taken up.
type Patterns struct {
	Home  string
	Bases []string // what the start of a path pattern may be relative to
}

// Matcher returns nil for a rule that says nothing about shell commands.
func (p Patterns) Matcher(rule, source string) func(*Survey) bool {
	tool, pattern, hasPattern := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rule), ")"), "(")
	pattern = strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(pattern)
	named := func(path string) bool { return p.NamesPath(pattern, source, path) }
	switch {
	case !hasPattern && (tool == "Bash" || tool == "*"):
		return func(*Survey) bool { return true }
	case !hasPattern:
	case tool == "Bash" || tool == "Monitor":
		return func(s *Survey) bool {
			return slices.ContainsFunc(s.Texts, func(text string) bool { return NamesCommand(pattern, text) })
		}
	case tool == "Read":
		return func(s *Survey) bool { return slices.ContainsFunc(s.Reads, named) }
	case tool == "Edit" || tool == "Write":
		return func(s *Survey) bool { return slices.ContainsFunc(s.Writes, named) }
	}
	return nil
}

// NamesCommand reads a last " *" or ":*" as any further words, or none.
func NamesCommand(pattern, text string) bool {
	if strings.HasSuffix(pattern, " *") || strings.HasSuffix(pattern, ":*") {
		start := strings.TrimSpace(pattern[:len(pattern)-2])
		return Wildcard(start, text) || Wildcard(start+" *", text) || Wildcard(pattern, text)
	}
	return Wildcard(pattern, text)
}

// Wildcard reports whether text fits a pattern in which * is any run of characters.
func Wildcard(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, fits := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return fits && text == ""
	}
	for i := 1; fits && i < len(parts)-1; i++ {
		_, text, fits = strings.Cut(text, parts[i])
	}
	return fits && strings.HasSuffix(text, parts[len(parts)-1])
}

// NamesPath reads a pattern as git would a line of .gitignore, except that //
// starts at the root, ~/ at home, and / at the project or beside the settings.
func (p Patterns) NamesPath(pattern, source, path string) bool {
	bases := p.Bases
	switch pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/"); {
	case strings.HasPrefix(pattern, "//"):
		bases, pattern = []string{"/"}, pattern[2:]
	case strings.HasPrefix(pattern, "~/"):
		bases, pattern = []string{p.Home}, pattern[2:]
	case strings.HasPrefix(pattern, "/"):
		bases, pattern = append(slices.Clip(bases), filepath.Dir(source)), pattern[1:]
	case !strings.Contains(strings.TrimSuffix(pattern, "/**"), "/"):
		pattern = "**/" + pattern
	}
	return slices.ContainsFunc(bases, func(base string) bool {
		relative, _ := filepath.Rel(base, path)
		relative = filepath.ToSlash(relative)
		return files.Within(base, path) && (doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative))
	})
}
