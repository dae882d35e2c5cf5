package agent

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

	"github.com/writ/writ/internal/guard/action"
)

// copilotTools has each tool under its own name, and under the one that Copilot gives it in Claude Code's format.
// Some are left out on purpose, so that they are reviewed: powershell is not a POSIX shell, write_bash types into a
// running program, a skill can approve tools, and session_store_sql reads the runs of other projects.
var copilotTools = toolTable{
	"bash": copilotShell, "Bash": copilotShell,
	"view": {op: copilotView}, "Read": {op: copilotView},
	"create": {op: copilotCreate}, "Write": {op: copilotCreate},
	"edit": {op: copilotEdit}, "Edit": {op: copilotEditor}, "str_replace_editor": {op: copilotEditor},
	"apply_patch": {op: copilotPatch},
	"grep":        {op: copilotGrep}, "rg": {op: copilotGrep}, "Grep": {op: copilotGrep},
	"glob": {op: copilotGlob}, "Glob": {op: copilotGlob},
	"web_fetch": {op: fetchURL}, "WebFetch": {op: fetchURL},
	"web_search": {op: searchWeb}, "WebSearch": {op: searchWeb},

	"ask_user": inert, "AskUserQuestion": inert,
	"update_todo": inert, "TodoWrite": inert,
	"read_bash": inert, "list_bash": inert, "stop_bash": inert,
	"exit_plan_mode": inert, "report_intent": inert, "task_complete": inert,
	"fetch_copilot_cli_documentation": inert,
	"sql":                             inert, // on the run's own scratch database, to which no file can be attached

	// A sub-agent's own calls reach the hook.
	"task": inert, "Agent": inert, "list_agents": inert, "read_agent": inert, "write_agent": inert,
}

var copilotShell = tool{op: runCommand, cosmetic: []string{"description", "initial_wait"}, switches: []string{"detach"}}

// barePatch is the name under which a patch, which comes as a bare string, is put among arguments.
const barePatch = "input"

func copilotCall(name, dir string, input jsontext.Value, from Process) toolCall {
	call := toolCall{Tool: name, Dir: dir, Input: input, MCP: copilotMCP(name, from)}
	if input.Kind() == '"' && (name == "apply_patch" || name == "Edit") {
		call.Tool, call.Input = "apply_patch", fmt.Appendf(nil, `{%q:%s}`, barePatch, []byte(input))
	}
	return call
}

// copilotMCP reads a name of the form SERVER-TOOL. Either may hold a dash, and
// then the name must fit just one of the user's servers.
func copilotMCP(name string, from Process) (op action.Op) {
	server, tool, _ := strings.Cut(name, "-")
	if server == "" || tool == "" {
		return nil
	} else if !strings.Contains(tool, "-") {
		return action.CallMCP{Server: server, Tool: tool}
	}
	config := struct {
		Servers map[string]jsontext.Value `json:"mcpServers"`
	}{map[string]jsontext.Value{"github-mcp-server": nil}}
	_ = DecodeSettings(filepath.Join(copilotFolder(from), "mcp-config.json"), &config) // a tool of no known server is reviewed
	for server := range config.Servers {
		if tool, fits := strings.CutPrefix(name, server+"-"); fits && op != nil {
			return nil
		} else if fits {
			op = action.CallMCP{Server: server, Tool: tool}
		}
	}
	return op
}

// copilotPath reads a path as Copilot does: untrimmed, and with no meaning for ~.
func copilotPath(args *arguments) string { return resolve(args.dir, args.nonEmpty("path")) }

func copilotView(args *arguments) action.Op { return action.ReadFile{Path: copilotPath(args)} }

func copilotCreate(args *arguments) action.Op {
	return overwriting(copilotPath(args), args.text("file_text"))
}

func copilotEdit(args *arguments) action.Op {
	return substituting(copilotPath(args), args.text("old_str"), args.text("new_str"), false)
}

// copilotEditor is the one file tool that some models get. Claude Code's format
// calls both it and edit "Edit", and edit ignores a command, so with an old_str it is an edit.
func copilotEditor(args *arguments) action.Op {
	switch command := args.optionalText("command"); {
	case command == "" || command == "str_replace":
		return copilotEdit(args)
	case args.has("old_str"):
	case command == "view":
		return copilotView(args)
	case command == "create":
		return copilotCreate(args)
	case command == "insert":
		return action.ChangeFiles{Changes: []action.Change{{Path: copilotPath(args)}}}
	}
	return nil
}

// strayHeader is what Copilot may take for a header where [parsePatch] sees a file's content.
var strayHeader = regexp.MustCompile(`(?:[\r\v\f\x{85}\x{2028}\x{2029}]|\n[\t\pZ\x{FEFF}])[\t\pZ\x{FEFF}]*\*\*\* (?:Add|Delete|Update|Move) `)

func copilotPatch(args *arguments) action.Op {
	patch := args.text(barePatch)
	if strayHeader.MatchString(patch) {
		args.fail(errors.New("a header in the patch is indented, or follows a line end that is not LF or CRLF: start each on a line of its own"))
	}
	changes := patchChanges(args, patch)
	path := func(path string) string {
		if path != strings.TrimFunc(path, isScriptSpace) || strings.ContainsFunc(path, unicode.IsControl) {
			args.fail(fmt.Errorf("the path %.200q starts or ends with a space, or holds a control character", path))
		}
		return resolve(args.dir, path)
	}
	for i, change := range changes {
		if changes[i].Path = path(change.Path); change.MoveTo != "" {
			changes[i].MoveTo = path(change.MoveTo)
		}
	}
	return action.ChangeFiles{Changes: changes}
}

func copilotGrep(args *arguments) action.Op {
	args.text("pattern")
	glob := args.optionalText("glob")
	if isGlobList(glob) { // one glob to Copilot, and several to the guard
		glob = "*"
	}
	roots := copilotRoots(args)
	if len(roots) == 1 {
		return action.SearchFiles{Path: roots[0], Glob: glob}
	} else if globs := globsOver(args.dir, roots); globs != "" {
		return action.SearchFiles{Path: args.dir, Glob: globs}
	}
	return nil
}

func copilotGlob(args *arguments) action.Op {
	pattern, roots := args.text("pattern"), copilotRoots(args)
	if len(roots) == 1 {
		return action.ListFiles{Path: roots[0], Glob: pattern}
	} else if globsOver(args.dir, roots) != "" {
		return action.ListFiles{Path: args.dir, Glob: "**"}
	}
	return nil
}

// copilotRoots lists where a search may start. Copilot also takes "path", which
// it does not offer, splits at spaces what does not exist, and leaves ".." to the kernel.
func copilotRoots(args *arguments) (roots []string) {
	rooted := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return args.dir + string(filepath.Separator) + path
	}
	for _, name := range []string{"paths", "path"} {
		var given []string
		if args.values[name].Kind() != '[' {
			given = []string{args.optionalText(name)}
		} else if json.Unmarshal(args.values[name], &given, lenientText) != nil {
			args.fail(fmt.Errorf("%s is not a list of strings", name))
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
		return []string{args.dir}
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
