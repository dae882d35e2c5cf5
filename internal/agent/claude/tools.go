package claude

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable leaves some tools out on purpose, so that they are reviewed:
// PowerShell is not a POSIX shell, a Skill can run commands that reach no hook,
// and the workflow, work tree, schedule and messaging tools act on the world.
var toolTable = tools.Table{
	"Bash":         {Op: tools.RunCommand, Cosmetic: []string{"description", "timeout"}, Switches: []string{"run_in_background", "dangerouslyDisableSandbox"}},
	"Monitor":      {Op: monitorOp, Cosmetic: []string{"description", "timeout_ms"}},
	"Read":         {Op: readOp},
	"Write":        {Op: writeOp},
	"Edit":         {Op: editOp, Switches: []string{"replace_all"}},
	"NotebookEdit": {Op: notebookEditOp},
	"Glob":         {Op: globOp},
	"Grep":         {Op: grepOp},
	"WebFetch":     {Op: tools.FetchURL},
	"WebSearch":    {Op: tools.SearchWeb},
	"Agent":        {Op: subagentOp, Cosmetic: []string{"description"}},
	"Task":         {Op: subagentOp, Cosmetic: []string{"description"}},

	"AskUserQuestion":  tools.Inert,
	"CronList":         tools.Inert,
	"EnterPlanMode":    tools.Inert,
	"ExitPlanMode":     tools.Inert,
	"ListAgents":       tools.Inert,
	"ReportFindings":   tools.Inert,
	"ScheduleWakeup":   tools.Inert,
	"StructuredOutput": tools.Inert,
	"TaskCreate":       tools.Inert,
	"TaskGet":          tools.Inert,
	"TaskList":         tools.Inert,
	"TaskOutput":       tools.Inert,
	"TaskStop":         tools.Inert,
	"TaskUpdate":       tools.Inert,
	"TodoWrite":        tools.Inert,
	"ToolSearch":       tools.Inert,
}

// monitorOp follows either a command or a WebSocket.
func monitorOp(args *tools.Arguments) action.Op {
	if args.Has("ws") {
		return nil
	}
	return tools.RunCommand(args)
}

func readOp(args *tools.Arguments) action.Op {
	return action.ReadFile{Path: pathOf(args, args.NonEmpty("file_path"))}
}

func writeOp(args *tools.Arguments) action.Op {
	content := args.Text("content")
	return tools.Overwriting(pathOf(args, args.NonEmpty("file_path")), content)
}

func editOp(args *tools.Arguments) action.Op {
	before, after, everywhere := args.Text("old_string"), args.Text("new_string"), args.Flag("replace_all")
	path := pathOf(args, args.NonEmpty("file_path"))
	if before == "" { // creates the file
		return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(old string) (string, bool) { return after, old == "" }}}}
	}
	return tools.Substituting(path, before, after, everywhere)
}

func notebookEditOp(args *tools.Arguments) action.Op {
	source := args.Text("new_source")
	return action.ChangeFiles{Changes: []action.Change{{
		Path:  pathOf(args, args.NonEmpty("notebook_path")),
		Patch: "+" + strings.ReplaceAll(source, "\n", "\n+") + "\n",
	}}}
}

// globOp moves the fixed start of a pattern into the path, since a pattern
// like /etc/* names a folder of its own.
func globOp(args *tools.Arguments) action.Op {
	root := searchRoot(args)
	base, glob := doublestar.SplitPattern(filepath.ToSlash(args.Text("pattern")))
	return action.ListFiles{Path: files.Resolve(root, pathOf(args, base)), Glob: glob}
}

func grepOp(args *tools.Arguments) action.Op {
	args.Text("pattern")
	glob := args.OptionalText("glob")
	if tools.IsGlobList(glob) {
		glob = "*" // covers every file that the list could select, ignored ones too
	}
	return action.SearchFiles{Path: searchRoot(args), Glob: glob}
}

// subagentOp is inert because the sub-agent's own calls reach the hook. An
// isolated one makes a git work tree, or runs on another machine.
func subagentOp(args *tools.Arguments) action.Op {
	if args.Has("isolation") {
		return nil
	}
	return action.Inert{}
}

func searchRoot(args *tools.Arguments) string {
	return files.Resolve(args.Dir, pathOf(args, args.OptionalText("path")))
}

// pathOf reads a path as Claude Code does: trimmed, and with ~ for home.
func pathOf(args *tools.Arguments, path string) string {
	return args.AtHome(strings.TrimFunc(path, tools.IsScriptSpace))
}
