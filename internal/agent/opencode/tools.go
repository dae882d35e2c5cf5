package opencode

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable leaves some tools out on purpose, so that they are reviewed:
// lsp starts language servers, execute runs a program, and MCP resources come from a server.
var toolTable = tools.Table{
	"bash":        {Op: tools.RunCommand, Cosmetic: []string{"description", "timeout"}},
	"read":        {Op: readOp},
	"write":       {Op: writeOp},
	"edit":        {Op: editOp, Switches: []string{"replaceAll"}},
	"apply_patch": {Op: patchOp},
	"glob":        {Op: globOp},
	"grep":        {Op: grepOp},
	"webfetch":    {Op: tools.FetchURL, Cosmetic: []string{"timeout"}},
	"websearch":   {Op: tools.SearchWeb},
	"task":        {Op: taskOp, Cosmetic: []string{"description"}},

	"invalid":   tools.Inert,
	"plan_exit": tools.Inert,
	"question":  tools.Inert,
	"skill":     tools.Inert,
	"todowrite": tools.Inert,
}

func readOp(args *tools.Arguments) action.Op {
	return action.ReadFile{Path: pathOf(args, args.NonEmpty("filePath"))}
}

func writeOp(args *tools.Arguments) action.Op {
	return tools.Overwriting(pathOf(args, args.NonEmpty("filePath")), args.Text("content"))
}

func editOp(args *tools.Arguments) action.Op {
	path, before, after := pathOf(args, args.NonEmpty("filePath")), args.Text("oldString"), args.Text("newString")
	if everywhere := args.Flag("replaceAll"); before != "" {
		return tools.Substituting(path, before, after, everywhere)
	}
	return tools.Overwriting(path, after)
}

// patchOp reads Codex's format. OpenCode finds a header in no place where Codex would not.
func patchOp(args *tools.Arguments) action.Op {
	patch := args.Text("patchText")
	for line := range strings.Lines(patch) {
		// Go takes this character for white space, and JavaScript does not.
		if strings.HasPrefix(line, "***") && strings.ContainsRune(line, '\u0085') {
			args.Fail(errors.New("a path in the patch holds a control character"))
		}
	}
	changes := tools.PatchChanges(args, patch)
	for i := range changes {
		change := &changes[i]
		change.Path = files.Resolve(args.Dir, strings.TrimFunc(change.Path, tools.IsScriptSpace))
		if to := strings.TrimFunc(change.MoveTo, tools.IsScriptSpace); to != "" {
			change.MoveTo = files.Resolve(args.Dir, to)
		} else {
			change.MoveTo = ""
		}
	}
	return action.ChangeFiles{Changes: changes}
}

// globOp leaves out the pattern, which only filters what lies under the path.
func globOp(args *tools.Arguments) action.Op {
	args.Text("pattern")
	return action.ListFiles{Path: pathOf(args, args.OptionalText("path"))}
}

// grepOp searches the whole folder of anything that is not a folder itself, as OpenCode does.
func grepOp(args *tools.Arguments) action.Op {
	args.Text("pattern")
	root := files.Resolve(args.Dir, args.OptionalText("path"))
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		if target, err := filepath.EvalSymlinks(root); err == nil {
			root = target
		}
		root = filepath.Dir(root)
	}
	glob := args.OptionalText("include")
	if tools.IsGlobList(glob) {
		glob = "*" // one glob to OpenCode, which the guard would take for several
	}
	return action.SearchFiles{Path: root, Glob: glob}
}

// pathOf tidies only a relative path. OpenCode neither trims one nor expands ~.
func pathOf(args *tools.Arguments, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return files.Resolve(args.Dir, path)
}

// atMention finds @path as OpenCode does, with JavaScript's idea of white space.
var atMention = regexp.MustCompile(strings.ReplaceAll(`(?:^|[^\w\x60])@(\.?NAME*(?:\.NAME+)*)`, "NAME", `[^\s\v\pZ\x{FEFF}\x60,.]`))

// taskOp starts a sub-agent, whose own calls reach the hook. The files that its
// prompt mentions are attached with no call: one is a read, and several go to a person.
func taskOp(args *tools.Arguments) action.Op {
	var attached []string
	worktree := worktreeOf(args.Dir)
	for _, mention := range atMention.FindAllStringSubmatch(args.Text("prompt"), -1) {
		path := files.Resolve(worktree, mention[1])
		if strings.HasPrefix(mention[1], "~/") {
			path = args.AtHome(mention[1])
		}
		if _, err := os.Lstat(path); err == nil && mention[1] != "" && !slices.Contains(attached, path) {
			if attached = append(attached, path); len(attached) > 1 {
				return nil
			}
		}
	}
	if len(attached) == 0 {
		return action.Inert{}
	}
	return action.ReadFile{Path: attached[0]}
}

// worktreeOf returns the top of the repository, which outside of one OpenCode takes to be the root.
func worktreeOf(dir string) string {
	folders := files.ProjectFolders(dir)
	top := folders[len(folders)-1]
	if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
		return "/"
	}
	return top
}
