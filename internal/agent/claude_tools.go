package agent

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/guard/action"
)

// claudeTools leaves some tools out on purpose, so that they are reviewed:
// PowerShell is not a POSIX shell, a Skill can run commands that reach no hook,
// and the workflow, work tree, schedule and messaging tools act on the world.
var claudeTools = toolTable{
	"Bash":         {op: runCommand, cosmetic: []string{"description", "timeout"}, switches: []string{"run_in_background", "dangerouslyDisableSandbox"}},
	"Monitor":      {op: claudeMonitor, cosmetic: []string{"description", "timeout_ms"}},
	"Read":         {op: claudeRead},
	"Write":        {op: claudeWrite},
	"Edit":         {op: claudeEdit, switches: []string{"replace_all"}},
	"NotebookEdit": {op: claudeNotebookEdit},
	"Glob":         {op: claudeGlob},
	"Grep":         {op: claudeGrep},
	"WebFetch":     {op: fetchURL},
	"WebSearch":    {op: searchWeb},
	"Agent":        {op: claudeSubagent, cosmetic: []string{"description"}},
	"Task":         {op: claudeSubagent, cosmetic: []string{"description"}},

	"AskUserQuestion":  inert,
	"CronList":         inert,
	"EnterPlanMode":    inert,
	"ExitPlanMode":     inert,
	"ListAgents":       inert,
	"ReportFindings":   inert,
	"ScheduleWakeup":   inert,
	"StructuredOutput": inert,
	"TaskCreate":       inert,
	"TaskGet":          inert,
	"TaskList":         inert,
	"TaskOutput":       inert,
	"TaskStop":         inert,
	"TaskUpdate":       inert,
	"TodoWrite":        inert,
	"ToolSearch":       inert,
}

// claudeMonitor follows either a command or a WebSocket.
func claudeMonitor(args *arguments) action.Op {
	if args.has("ws") {
		return nil
	}
	return runCommand(args)
}

func claudeRead(args *arguments) action.Op {
	return action.ReadFile{Path: claudePath(args, args.nonEmpty("file_path"))}
}

func claudeWrite(args *arguments) action.Op {
	content := args.text("content")
	return overwriting(claudePath(args, args.nonEmpty("file_path")), content)
}

func claudeEdit(args *arguments) action.Op {
	before, after, everywhere := args.text("old_string"), args.text("new_string"), args.flag("replace_all")
	path := claudePath(args, args.nonEmpty("file_path"))
	if before == "" { // creates the file
		return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(old string) (string, bool) { return after, old == "" }}}}
	}
	return substituting(path, before, after, everywhere)
}

func claudeNotebookEdit(args *arguments) action.Op {
	source := args.text("new_source")
	return action.ChangeFiles{Changes: []action.Change{{
		Path:  claudePath(args, args.nonEmpty("notebook_path")),
		Patch: "+" + strings.ReplaceAll(source, "\n", "\n+") + "\n",
	}}}
}

// claudeGlob moves the fixed start of a pattern into the path, since a pattern
// like /etc/* names a folder of its own.
func claudeGlob(args *arguments) action.Op {
	root := claudeSearchRoot(args)
	base, glob := doublestar.SplitPattern(filepath.ToSlash(args.text("pattern")))
	return action.ListFiles{Path: resolve(root, claudePath(args, base)), Glob: glob}
}

func claudeGrep(args *arguments) action.Op {
	args.text("pattern")
	glob := args.optionalText("glob")
	if isGlobList(glob) {
		glob = "*" // covers every file that the list could select, ignored ones too
	}
	return action.SearchFiles{Path: claudeSearchRoot(args), Glob: glob}
}

// isGlobList reports whether Claude Code would split a glob into several,
// which it does at white space and at commas outside braces.
func isGlobList(glob string) bool {
	depth := 0
	return strings.ContainsFunc(glob, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return isScriptSpace(r) || r == ',' && depth <= 0
	})
}

// claudeSubagent is inert because the sub-agent's own calls reach the hook. An
// isolated one makes a git work tree, or runs on another machine.
func claudeSubagent(args *arguments) action.Op {
	if args.has("isolation") {
		return nil
	}
	return action.Inert{}
}

func claudeSearchRoot(args *arguments) string {
	return resolve(args.dir, claudePath(args, args.optionalText("path")))
}

// claudePath reads a path as Claude Code does: trimmed, and with ~ for home.
func claudePath(args *arguments, path string) string {
	path = strings.TrimFunc(path, isScriptSpace)
	if !startsAtHome(path) {
		return path
	}
	home := args.env["HOME"]
	if home == "" {
		args.fail(errors.New("a path starts with ~, and HOME is not set"))
	}
	return filepath.Join(home, path[1:])
}
