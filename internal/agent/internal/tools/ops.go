package tools

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/guard/action"
)

// RunCommand reads a tool that runs its argument "command".
func RunCommand(args *Arguments) action.Op {
	return action.Shell{Command: args.Text("command")}
}

// FetchURL reads a tool that fetches its argument "url".
func FetchURL(args *Arguments) action.Op {
	return action.Fetch{URLs: []string{args.NonEmpty("url")}}
}

// SearchWeb reads a tool that searches for its argument "query".
func SearchWeb(args *Arguments) action.Op {
	return action.SearchWeb{Query: args.Text("query")}
}

// Overwriting replaces the whole of a file.
func Overwriting(path, content string) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(string) (string, bool) { return content, true }}}}
}

// Substituting replaces a text that occurs once, or else everywhere.
func Substituting(path, before, after string, everywhere bool) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(old string) (string, bool) {
		matches := strings.Count(old, before)
		return strings.ReplaceAll(old, before, after), matches == 1 || everywhere && matches > 1
	}}}}
}

// PatchChanges is [ParsePatch], with its fault kept in args.
func PatchChanges(args *Arguments, patch string) []action.Change {
	changes, err := ParsePatch(patch)
	if err != nil {
		args.Fail(err)
	}
	return changes
}

// UnambiguousPath refuses a path that may not mean what it says. Codex drops tabs and
// carriage returns from the middle of one, and its versions differ over ~.
func UnambiguousPath(args *Arguments, dir, path string) string {
	switch {
	case strings.ContainsFunc(path, unicode.IsControl):
		args.Fail(fmt.Errorf("the path %.200q holds a control character", path))
	case files.StartsAtHome(path):
		args.Fail(fmt.Errorf("the path %.200q starts with ~; write it in full", path))
	}
	return files.Resolve(dir, path)
}

// IsScriptSpace reports whether JavaScript counts r as white space.
func IsScriptSpace(r rune) bool {
	return r == '\uFEFF' || unicode.IsSpace(r) && r != '\u0085'
}

// IsGlobList reports whether Claude Code would split a glob into several,
// which it does at white space and at commas outside braces.
func IsGlobList(glob string) bool {
	depth := 0
	return strings.ContainsFunc(glob, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return IsScriptSpace(r) || r == ',' && depth <= 0
	})
}
