package cursor

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable has the names that Cursor shows to a hook. Task is left out, so
// that it is reviewed: a sub-agent may run on another machine, and nothing documented says when.
var toolTable = tools.Table{
	// The action's folder stands for both names of the argument.
	"Shell":  {Op: shellOp, Cosmetic: []string{"description", "timeout", "cwd", "working_directory"}},
	"Read":   {Op: readOp},
	"Write":  {Op: writeOp},
	"Delete": {Op: deleteOp},
	"Grep":   {Op: grepOp},
}

// unnamedServer stands for the MCP server, which Cursor does not name before a call.
const unnamedServer = "?"

// toolCall finds the folder in which a call would run, and refuses to guess between roots.
func (p *hookPayload) toolCall(root string) (tools.Call, error) {
	call := tools.Call{Tool: p.Tool, Input: objectInString(p.Input)}
	if name, isMCP := strings.CutPrefix(p.Tool, "MCP:"); isMCP && name != "" {
		call.MCP = action.CallMCP{Server: unnamedServer, Tool: name}
	}
	var named struct {
		Dir        string `json:"cwd"`
		Documented string `json:"working_directory"`
		File       string `json:"file_path"`
	}
	_, builtIn := toolTable[p.Tool]
	if builtIn && call.Input.Kind() == '{' {
		if err := protocol.Decode(call.Input, &named); err != nil {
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

func shellOp(args *tools.Arguments) action.Op {
	command := args.Text("command")
	if runtime.GOOS == "windows" {
		return nil // it may be PowerShell's
	}
	return action.Shell{Command: command}
}

func readOp(args *tools.Arguments) action.Op {
	return action.ReadFile{Path: pathOf(args, args.NonEmpty("file_path"))}
}

// writeOp is also an edit, which arrives as the whole new file.
func writeOp(args *tools.Arguments) action.Op {
	return tools.Overwriting(pathOf(args, args.NonEmpty("file_path")), args.Text("content"))
}

func deleteOp(args *tools.Arguments) action.Op {
	return action.ChangeFiles{Changes: []action.Change{{Path: pathOf(args, args.NonEmpty("file_path")), Delete: true}}}
}

// grepOp is also how a listing arrives. It is one only if it can show nothing but names.
func grepOp(args *tools.Arguments) action.Op {
	if args.Has("path") {
		return nil // it would search there, or in file_path
	}
	root, glob := pathOf(args, args.OptionalText("file_path")), args.OptionalText("glob")
	if args.Text("pattern") == "" && args.OptionalText("output_mode") == "files_with_matches" {
		base, rest := doublestar.SplitPattern(filepath.ToSlash(glob))
		return action.ListFiles{Path: files.Resolve(root, base), Glob: rest}
	}
	if tools.IsGlobList(glob) {
		glob = "*"
	}
	return action.SearchFiles{Path: root, Glob: glob}
}

// pathOf refuses a path that Cursor might trim, expand or take for a URL.
func pathOf(args *tools.Arguments, path string) string {
	if path != strings.TrimFunc(path, tools.IsScriptSpace) || strings.HasPrefix(path, "file:") {
		args.Fail(fmt.Errorf("the path %.200q may not mean what it says; write it plainly and in full", path))
	}
	return tools.UnambiguousPath(args, args.Dir, withoutURISlash(path))
}
