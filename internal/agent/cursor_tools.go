package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/guard/action"
)

// cursorTools has the names that Cursor shows to a hook. Task is left out, so
// that it is reviewed: a sub-agent may run on another machine, and nothing documented says when.
var cursorTools = toolTable{
	// The action's folder stands for both names of the argument.
	"Shell":  {op: cursorShell, cosmetic: []string{"description", "timeout", "cwd", "working_directory"}},
	"Read":   {op: cursorRead},
	"Write":  {op: cursorWrite},
	"Delete": {op: cursorDelete},
	"Grep":   {op: cursorGrep},
}

// unnamedServer stands for the MCP server, which Cursor does not name before a call.
const unnamedServer = "?"

// toolCall finds the folder in which a call would run, and refuses to guess between roots.
func (p *cursorPayload) toolCall(root string) (toolCall, error) {
	call := toolCall{Tool: p.Tool, Input: objectInString(p.Input)}
	if name, isMCP := strings.CutPrefix(p.Tool, "MCP:"); isMCP && name != "" {
		call.MCP = action.CallMCP{Server: unnamedServer, Tool: name}
	}
	var named struct {
		Dir        string `json:"cwd"`
		Documented string `json:"working_directory"`
		File       string `json:"file_path"`
	}
	_, builtIn := cursorTools[p.Tool]
	if builtIn && call.Input.Kind() == '{' {
		if err := decode(call.Input, &named); err != nil {
			return call, err
		}
	}
	dir := p.Dir
	if p.Tool == "Shell" {
		dir, named.File = cmp.Or(named.Dir, named.Documented, p.Dir), ""
	}
	switch call.Dir = cmp.Or(withoutURISlash(dir), root); {
	case !filepath.IsAbs(call.Dir):
		return call, fmt.Errorf("the working directory is %.200q, which is not an absolute path; write it in full", dir)
	case named.Dir != "" && named.Documented != "" && named.Dir != named.Documented:
		return call, errors.New("the call names two working directories; give one")
	case builtIn && dir == "" && len(p.Roots) > 1 && !filepath.IsAbs(named.File):
		return call, errors.New("the workspace has several roots, and the call names none; give its working directory or path in full")
	}
	return call, nil
}

func cursorShell(args *arguments) action.Op {
	command := args.text("command")
	if runtime.GOOS == "windows" {
		return nil // it may be PowerShell's
	}
	return action.Shell{Command: command}
}

func cursorRead(args *arguments) action.Op {
	return action.ReadFile{Path: cursorPath(args, args.nonEmpty("file_path"))}
}

// cursorWrite is also an edit, which arrives as the whole new file.
func cursorWrite(args *arguments) action.Op {
	return overwriting(cursorPath(args, args.nonEmpty("file_path")), args.text("content"))
}

func cursorDelete(args *arguments) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: cursorPath(args, args.nonEmpty("file_path")), Delete: true}}}
}

// cursorGrep is also how a listing arrives. It is one only if it can show nothing but names.
func cursorGrep(args *arguments) action.Op {
	if args.has("path") {
		return nil // it would search there, or in file_path
	}
	root, glob := cursorPath(args, args.optionalText("file_path")), args.optionalText("glob")
	if args.text("pattern") == "" && args.optionalText("output_mode") == "files_with_matches" {
		base, rest := doublestar.SplitPattern(filepath.ToSlash(glob))
		return action.ListFiles{Path: resolve(root, base), Glob: rest}
	}
	if isGlobList(glob) {
		glob = "*"
	}
	return action.SearchFiles{Path: root, Glob: glob}
}

// cursorPath refuses a path that Cursor might trim, expand or take for a URL.
func cursorPath(args *arguments, path string) string {
	if path != strings.TrimFunc(path, isScriptSpace) || strings.HasPrefix(path, "file:") {
		args.fail(fmt.Errorf("the path %.200q may not mean what it says; write it plainly and in full", path))
	}
	return unambiguousPath(args, args.dir, withoutURISlash(path))
}
