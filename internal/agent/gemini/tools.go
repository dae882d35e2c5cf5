package gemini

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable leaves out read_mcp_resource on purpose, so that it is reviewed: its URI may name any file.
var toolTable = tools.Table{
	shellTool:           {Op: shellOp, Cosmetic: []string{"description", "delay_ms", ordering}, Switches: []string{"is_background"}},
	"read_file":         {Op: readOp, Cosmetic: []string{ordering}},
	"read_many_files":   {Op: readManyOp, Cosmetic: []string{ordering}},
	"write_file":        {Op: writeOp, Cosmetic: []string{ordering}},
	"replace":           {Op: replaceOp, Cosmetic: []string{ordering}, Switches: []string{"allow_multiple"}},
	"list_directory":    {Op: listOp, Cosmetic: []string{ordering}},
	"glob":              {Op: globOp, Cosmetic: []string{ordering}},
	"grep_search":       {Op: grepOp, Cosmetic: []string{ordering}},
	"web_fetch":         {Op: fetchOp, Cosmetic: []string{ordering}},
	"google_web_search": {Op: tools.SearchWeb, Cosmetic: []string{ordering}},

	"search_file_content": {Op: grepOp, Cosmetic: []string{ordering}},

	"activate_skill":            tools.Inert,
	"ask_user":                  tools.Inert,
	"complete_task":             tools.Inert,
	"enter_plan_mode":           tools.Inert,
	"exit_plan_mode":            tools.Inert,
	"get_internal_docs":         tools.Inert,
	"invoke_agent":              tools.Inert, // the sub-agent's own calls reach the hook
	"list_background_processes": tools.Inert,
	"list_mcp_resources":        tools.Inert,
	"read_background_output":    tools.Inert,
	"tracker_add_dependency":    tools.Inert,
	"tracker_create_task":       tools.Inert,
	"tracker_get_task":          tools.Inert,
	"tracker_list_tasks":        tools.Inert,
	"tracker_update_task":       tools.Inert,
	"tracker_visualize":         tools.Inert,
	"update_topic":              tools.Inert,
	"write_todos":               tools.Inert,
}

// ordering is an argument of every tool, which only says when it starts.
const ordering = "wait_for_previous"

func shellOp(args *tools.Arguments) action.Op {
	args.Text("command")
	return action.Shell{Command: commandOf(args)}
}

// commandOf returns a command as Gemini CLI hands it to the shell.
func commandOf(args *tools.Arguments) string {
	command := strings.TrimFunc(args.OptionalText("command"), tools.IsScriptSpace)
	if strings.HasSuffix(command, `\`) {
		return command + " "
	}
	return command
}

func readOp(args *tools.Arguments) action.Op {
	return action.ReadFile{Path: fileOf(args)}
}

// readManyOp stands for a search of the whole folder, since the tool matches names in any case.
func readManyOp(args *tools.Arguments) action.Op {
	var patterns []string
	if json.Unmarshal(args.Values["include"], &patterns, protocol.LenientText) != nil || slices.ContainsFunc(patterns, globMayLeave.MatchString) {
		return nil
	}
	return action.SearchFiles{Path: args.Dir, Glob: "*"}
}

// globMayLeave matches a glob that could name something outside its folder, or that is one of git's magic pathspecs.
var globMayLeave = regexp.MustCompile(`(^|[{,(|])([/:]|\w:)|\.\.|\\|(^|[^\w*])\.[^\w/]`)

func writeOp(args *tools.Arguments) action.Op {
	content := args.Text("content")
	return action.ChangeFiles{Changes: []action.Change{{
		Path:    fileOf(args),
		Rewrite: func(old string) (string, bool) { return withLineEndsOf(old, content), true },
	}}}
}

// replaceOp gives a diff only for an exact match. Failing that, Gemini CLI
// tries looser ones and may ask a model, so a person is shown the arguments.
func replaceOp(args *tools.Arguments) action.Op {
	before, after, everywhere := args.Text("old_string"), args.Text("new_string"), args.Flag("allow_multiple")
	path := fileOf(args)
	// This tool decodes a path once more after it has followed links.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		refuseEscapes(args, target)
	}
	return action.ChangeFiles{Changes: []action.Change{{Path: path, Rewrite: func(old string) (string, bool) {
		if before == "" { // creates the file
			return after, old == ""
		}
		text, before := withLF(old), withLF(before)
		matches := strings.Count(text, before)
		edited := strings.ReplaceAll(text, before, withLF(after))
		if edited = strings.TrimSuffix(edited, "\n"); strings.HasSuffix(text, "\n") {
			edited += "\n"
		}
		return withLineEndsOf(old, edited), matches == 1 || everywhere && matches > 1
	}}}}
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func withLineEndsOf(old, text string) string {
	if strings.Contains(old, "\r\n") {
		return strings.ReplaceAll(withLF(text), "\n", "\r\n")
	}
	return text
}

func listOp(args *tools.Arguments) action.Op {
	return action.ListFiles{Path: files.Resolve(args.Dir, args.Text("dir_path")), Glob: "*"}
}

func globOp(args *tools.Arguments) action.Op {
	return action.ListFiles{Path: searchRoot(args), Glob: args.Text("pattern")}
}

var (
	endsInExtension = regexp.MustCompile(`(?:^|/)(\*\.(?:\w+|\{[\w,]+\}))$`)
	plainPath       = regexp.MustCompile(`^[\w./-]*\w$`)
	// If git grep refuses a pattern, the tool falls back on grep, which reads ignored files too.
	gitTakes = regexp.MustCompile(strings.ReplaceAll(`^(?:WORD|\((?:WORD)*\)[*+?]?)*$`, "WORD",
		`[|^$]|(?:[^][(){}|^$*+?\\\x00-\x1f]|\\[][(){}|^$*+?.\\/sSwWd]|\[\^?(?:a-z|A-Z|0-9|[\w"'. ])+\])[*+?]?|\\b`))
)

// grepOp widens include_pattern to what any of ripgrep, git grep and grep would make of it, as the tool may use each.
func grepOp(args *tools.Arguments) action.Op {
	search := action.SearchFiles{Path: searchRoot(args)}
	pattern, include, ignoresNothing := args.Text("pattern"), args.OptionalText("include_pattern"), args.Flag("no_ignore")
	switch extension := endsInExtension.FindStringSubmatch(include); {
	case globMayLeave.MatchString(include), strings.HasPrefix(pattern, "-"): // git would take that for an option
		return nil
	case extension != nil && include[0] != '!':
		search.Glob = extension[1]
	case plainPath.MatchString(include):
		search.Glob = include + " " + include + "/**"
	case include != "" || ignoresNothing || !gitTakes.MatchString(pattern):
		search.Glob = "*"
	}
	return search
}

const maxAddresses = 64

// fetchOp finds the addresses as the tool does: each word of the prompt that holds "://".
func fetchOp(args *tools.Arguments) action.Op {
	addresses := slices.DeleteFunc(strings.FieldsFunc(args.OptionalText("prompt"), tools.IsScriptSpace),
		func(word string) bool { return !strings.Contains(word, "://") })
	if args.Has("url") {
		addresses = append(addresses, args.NonEmpty("url"))
	}
	switch {
	case len(addresses) == 0:
		return nil
	case len(addresses) > maxAddresses:
		args.Fail(fmt.Errorf("it names over %d addresses: fetch fewer at a time", maxAddresses))
	}
	return action.Fetch{URLs: addresses}
}
