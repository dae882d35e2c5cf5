package agent

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/guard/action"
)

// These read the tools that several agents have in the same form.

func runCommand(args *arguments) action.Op {
	return action.Shell{Command: args.text("command")}
}

func fetchURL(args *arguments) action.Op {
	return action.Fetch{URLs: []string{args.nonEmpty("url")}}
}

func searchWeb(args *arguments) action.Op {
	return action.SearchWeb{Query: args.text("query")}
}

func overwriting(path, content string) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(string) (string, bool) { return content, true }}}}
}

// substituting replaces a text that occurs once, or else everywhere.
func substituting(path, before, after string, everywhere bool) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(old string) (string, bool) {
		matches := strings.Count(old, before)
		return strings.ReplaceAll(old, before, after), matches == 1 || everywhere && matches > 1
	}}}}
}

func patchChanges(args *arguments, patch string) []action.Change {
	changes, err := parsePatch(patch)
	if err != nil {
		args.fail(err)
	}
	return changes
}

// unambiguousPath refuses a path that may not mean what it says. Codex drops tabs and
// carriage returns from the middle of one, and its versions differ over ~.
func unambiguousPath(args *arguments, dir, path string) string {
	switch {
	case strings.ContainsFunc(path, unicode.IsControl):
		args.fail(fmt.Errorf("the path %.200q holds a control character", path))
	case startsAtHome(path):
		args.fail(fmt.Errorf("the path %.200q starts with ~; write it in full", path))
	}
	return resolve(dir, path)
}

// isScriptSpace reports whether JavaScript counts r as white space.
func isScriptSpace(r rune) bool {
	return r == '\uFEFF' || unicode.IsSpace(r) && r != '\u0085'
}
