package copilot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable has each tool under its own name, and under the one that Copilot gives it in Claude Code's format.
// Some are left out on purpose, so that they are reviewed: powershell is not a POSIX shell, write_bash types into a
// running program, a skill can approve tools, and session_store_sql reads the runs of other projects.
var toolTable = tools.Table{
	"bash": shellRow, "Bash": shellRow,
	"view": {Op: viewOp}, "Read": {Op: viewOp},
	"create": {Op: createOp}, "Write": {Op: createOp},
	"edit": {Op: editOp}, "Edit": {Op: editorOp}, "str_replace_editor": {Op: editorOp},
	"apply_patch": {Op: patchOp},
	"grep":        {Op: grepOp}, "rg": {Op: grepOp}, "Grep": {Op: grepOp},
	"glob": {Op: globOp}, "Glob": {Op: globOp},
	"web_fetch": {Op: tools.FetchURL}, "WebFetch": {Op: tools.FetchURL},
	"web_search": {Op: tools.SearchWeb}, "WebSearch": {Op: tools.SearchWeb},

	"ask_user": tools.Inert, "AskUserQuestion": tools.Inert,
	"update_todo": tools.Inert, "TodoWrite": tools.Inert,
	"read_bash": tools.Inert, "list_bash": tools.Inert, "stop_bash": tools.Inert,
	"exit_plan_mode": tools.Inert, "report_intent": tools.Inert, "task_complete": tools.Inert,
	"fetch_copilot_cli_documentation": tools.Inert,
	"sql":                             tools.Inert, // on the run's own scratch database, to which no file can be attached

	// A sub-agent's own calls reach the hook.
	"task": tools.Inert, "Agent": tools.Inert, "list_agents": tools.Inert, "read_agent": tools.Inert, "write_agent": tools.Inert,
}

var shellRow = tools.Row{Op: tools.RunCommand, Cosmetic: []string{"description", "initial_wait"}, Switches: []string{"detach"}}

// barePatch is the name under which a patch, which comes as a bare string, is put among arguments.
const barePatch = "input"

func callOf(name, dir string, input jsontext.Value, from agent.Process) tools.Call {
	call := tools.Call{Tool: name, Dir: dir, Input: input, MCP: mcpCall(name, from)}
	if input.Kind() == '"' && (name == "apply_patch" || name == "Edit") {
		call.Tool, call.Input = "apply_patch", fmt.Appendf(nil, `{%q:%s}`, barePatch, []byte(input))
	}
	return call
}

// mcpCall reads a name of the form SERVER-TOOL. Either may hold a dash, and
// then the name must fit just one of the user's servers.
func mcpCall(name string, from agent.Process) (op action.Op) {
	server, tool, _ := strings.Cut(name, "-")
	if server == "" || tool == "" {
		return nil
	} else if !strings.Contains(tool, "-") {
		return action.CallMCP{Server: server, Tool: tool}
	}
	config := struct {
		Servers map[string]jsontext.Value `json:"mcpServers"`
	}{map[string]jsontext.Value{"github-mcp-server": nil}}
	_ = files.DecodeSettings(filepath.Join(settingsFolder(from), "mcp-config.json"), &config) // a tool of no known server is reviewed
	for server := range config.Servers {
		if tool, fits := strings.CutPrefix(name, server+"-"); fits && op != nil {
			return nil
		} else if fits {
			op = action.CallMCP{Server: server, Tool: tool}
		}
	}
	return op
}

// pathOf reads a path as Copilot does: untrimmed, and with no meaning for ~.
func pathOf(args *tools.Arguments) string { return files.Resolve(args.Dir, args.NonEmpty("path")) }

func viewOp(args *tools.Arguments) action.Op { return action.ReadFile{Path: pathOf(args)} }

func createOp(args *tools.Arguments) action.Op {
	return tools.Overwriting(pathOf(args), args.Text("file_text"))
}

func editOp(args *tools.Arguments) action.Op {
	return tools.Substituting(pathOf(args), args.Text("old_str"), args.Text("new_str"), false)
}

// editorOp is the one file tool that some models get. Claude Code's format
// calls both it and edit "Edit", and edit ignores a command, so with an old_str it is an edit.
func editorOp(args *tools.Arguments) action.Op {
	switch command := args.OptionalText("command"); {
	case command == "" || command == "str_replace":
		return editOp(args)
	case args.Has("old_str"):
	case command == "view":
		return viewOp(args)
	case command == "create":
		return createOp(args)
	case command == "insert":
		return action.ChangeFiles{Changes: []action.Change{{Path: pathOf(args)}}}
	}
	return nil
}

// strayHeader is what Copilot may take for a header where [tools.ParsePatch] sees a file's content.
var strayHeader = regexp.MustCompile(`(?:[\r\v\f\x{85}\x{2028}\x{2029}]|\n[\t\pZ\x{FEFF}])[\t\pZ\x{FEFF}]*\*\*\* (?:Add|Delete|Update|Move) `)

func patchOp(args *tools.Arguments) action.Op {
	patch := args.Text(barePatch)
	if strayHeader.MatchString(patch) {
		args.Fail(errors.New("a header in the patch is indented, or follows a line end that is not LF or CRLF: start each on a line of its own"))
	}
	changes := tools.PatchChanges(args, patch)
	path := func(path string) string {
		if path != strings.TrimFunc(path, tools.IsScriptSpace) || strings.ContainsFunc(path, unicode.IsControl) {
			args.Fail(fmt.Errorf("the path %.200q starts or ends with a space, or holds a control character", path))
		}
		return files.Resolve(args.Dir, path)
	}
	for i, change := range changes {
		if changes[i].Path = path(change.Path); change.MoveTo != "" {
			changes[i].MoveTo = path(change.MoveTo)
		}
	}
	return action.ChangeFiles{Changes: changes}
}

func grepOp(args *tools.Arguments) action.Op {
	args.Text("pattern")
	glob := args.OptionalText("glob")
	if tools.IsGlobList(glob) { // one glob to Copilot, and several to the guard
		glob = "*"
	}
	roots := searchRoots(args)
	if len(roots) == 1 {
		return action.SearchFiles{Path: roots[0], Glob: glob}
	} else if globs := globsOver(args.Dir, roots); globs != "" {
		return action.SearchFiles{Path: args.Dir, Glob: globs}
	}
	return nil
}

func globOp(args *tools.Arguments) action.Op {
	pattern, roots := args.Text("pattern"), searchRoots(args)
	if len(roots) == 1 {
		return action.ListFiles{Path: roots[0], Glob: pattern}
	} else if globsOver(args.Dir, roots) != "" {
		return action.ListFiles{Path: args.Dir, Glob: "**"}
	}
	return nil
}

// searchRoots lists where a search may start. Copilot also takes "path", which
// it does not offer, splits at spaces what does not exist, and leaves ".." to the kernel.
func searchRoots(args *tools.Arguments) (roots []string) {
	rooted := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return args.Dir + string(filepath.Separator) + path
	}
	for _, name := range []string{"paths", "path"} {
		var given []string
		if args.Values[name].Kind() != '[' {
			given = []string{args.OptionalText(name)}
		} else if json.Unmarshal(args.Values[name], &given, protocol.LenientText) != nil {
			args.Fail(fmt.Errorf("%s is not a list of strings", name))
		}
		for _, path := range given {
			parts := strings.Fields(path)
			if strings.ContainsFunc(path, unicode.IsSpace) {
				if _, err := os.Stat(rooted(path)); err == nil {
					parts = []string{path}
				}
			}
			for _, part := range parts {
				roots = append(roots, rooted(part))
			}
		}
	}
	if roots == nil {
		return []string{args.Dir}
	}
	return roots
}

var plainlyNamed = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)

// globsOver returns globs that pick all under some paths, or "" unless each is plainly named and really in dir.
func globsOver(dir string, paths []string) string {
	var globs []string
	dir, _ = filepath.EvalSymlinks(dir)
	for _, path := range paths {
		path, _ = filepath.EvalSymlinks(path)
		relative, _ := filepath.Rel(dir, path)
		if relative = filepath.ToSlash(relative); !plainlyNamed.MatchString(relative) {
			return ""
		}
		globs = append(globs, relative, relative+"/**")
	}
	return strings.Join(globs, " ")
}
