package agent

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

// opencodeTools leaves some tools out on purpose, so that they are reviewed:
// lsp starts language servers, execute runs a program, and MCP resources come from a server.
var opencodeTools = toolTable{
	"bash":        {op: runCommand, cosmetic: []string{"description", "timeout"}},
	"read":        {op: opencodeRead},
	"write":       {op: opencodeWrite},
	"edit":        {op: opencodeEdit, switches: []string{"replaceAll"}},
	"apply_patch": {op: opencodePatch},
	"glob":        {op: opencodeGlob},
	"grep":        {op: opencodeGrep},
	"webfetch":    {op: fetchURL, cosmetic: []string{"timeout"}},
	"websearch":   {op: searchWeb},
	"task":        {op: opencodeTask, cosmetic: []string{"description"}},

	"invalid":   inert,
	"plan_exit": inert,
	"question":  inert,
	"skill":     inert,
	"todowrite": inert,
}

func opencodeRead(args *arguments) action.Op {
	return action.ReadFile{Path: opencodePath(args, args.nonEmpty("filePath"))}
}

func opencodeWrite(args *arguments) action.Op {
	return overwriting(opencodePath(args, args.nonEmpty("filePath")), args.text("content"))
}

func opencodeEdit(args *arguments) action.Op {
	path, before, after := opencodePath(args, args.nonEmpty("filePath")), args.text("oldString"), args.text("newString")
	if everywhere := args.flag("replaceAll"); before != "" {
		return substituting(path, before, after, everywhere)
	}
	return overwriting(path, after)
}

// opencodePatch reads Codex's format. OpenCode finds a header in no place where Codex would not.
func opencodePatch(args *arguments) action.Op {
	patch := args.text("patchText")
	for line := range strings.Lines(patch) {
		// Go takes this character for white space, and JavaScript does not.
		if strings.HasPrefix(line, "***") && strings.ContainsRune(line, '\u0085') {
			args.fail(errors.New("a path in the patch holds a control character"))
		}
	}
	changes := patchChanges(args, patch)
	for i := range changes {
		change := &changes[i]
		change.Path = resolve(args.dir, strings.TrimFunc(change.Path, isScriptSpace))
		if to := strings.TrimFunc(change.MoveTo, isScriptSpace); to != "" {
			change.MoveTo = resolve(args.dir, to)
		} else {
			change.MoveTo = ""
		}
	}
	return action.ChangeFiles{Changes: changes}
}

// opencodeGlob leaves out the pattern, which only filters what lies under the path.
func opencodeGlob(args *arguments) action.Op {
	args.text("pattern")
	return action.ListFiles{Path: opencodePath(args, args.optionalText("path"))}
}

// opencodeGrep searches the whole folder of anything that is not a folder itself, as OpenCode does.
func opencodeGrep(args *arguments) action.Op {
	args.text("pattern")
	root := resolve(args.dir, args.optionalText("path"))
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		if target, err := filepath.EvalSymlinks(root); err == nil {
			root = target
		}
		root = filepath.Dir(root)
	}
	glob := args.optionalText("include")
	if isGlobList(glob) {
		glob = "*" // one glob to OpenCode, which the guard would take for several
	}
	return action.SearchFiles{Path: root, Glob: glob}
}

// opencodePath tidies only a relative path. OpenCode neither trims one nor expands ~.
func opencodePath(args *arguments, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return resolve(args.dir, path)
}

// opencodeMention finds @path as OpenCode does, with JavaScript's idea of white space.
var opencodeMention = regexp.MustCompile(strings.ReplaceAll(`(?:^|[^\w\x60])@(\.?NAME*(?:\.NAME+)*)`, "NAME", `[^\s\v\pZ\x{FEFF}\x60,.]`))

// opencodeTask starts a sub-agent, whose own calls reach the hook. The files that its
// prompt mentions are attached with no call: one is a read, and several go to a person.
func opencodeTask(args *arguments) action.Op {
	var attached []string
	worktree := opencodeWorktree(args.dir)
	for _, mention := range opencodeMention.FindAllStringSubmatch(args.text("prompt"), -1) {
		path := resolve(worktree, mention[1])
		if strings.HasPrefix(mention[1], "~/") {
			path = claudePath(args, mention[1])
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

// opencodeWorktree returns the top of the repository, which outside of one OpenCode takes to be the root.
func opencodeWorktree(dir string) string {
	folders := projectFolders(dir)
	top := folders[len(folders)-1]
	if _, err := os.Lstat(filepath.Join(top, ".git")); err != nil {
		return "/"
	}
	return top
}
