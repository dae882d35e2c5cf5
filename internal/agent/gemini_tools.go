package agent

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/action"
)

// geminiTools leaves out read_mcp_resource on purpose, so that it is reviewed: its URI may name any file.
var geminiTools = toolTable{
	geminiShellTool:     {op: geminiShell, cosmetic: []string{"description", "delay_ms", geminiOrdering}, switches: []string{"is_background"}},
	"read_file":         {op: geminiRead, cosmetic: []string{geminiOrdering}},
	"read_many_files":   {op: geminiReadMany, cosmetic: []string{geminiOrdering}},
	"write_file":        {op: geminiWrite, cosmetic: []string{geminiOrdering}},
	"replace":           {op: geminiReplace, cosmetic: []string{geminiOrdering}, switches: []string{"allow_multiple"}},
	"list_directory":    {op: geminiList, cosmetic: []string{geminiOrdering}},
	"glob":              {op: geminiGlob, cosmetic: []string{geminiOrdering}},
	"grep_search":       {op: geminiGrep, cosmetic: []string{geminiOrdering}},
	"web_fetch":         {op: geminiFetch, cosmetic: []string{geminiOrdering}},
	"google_web_search": {op: searchWeb, cosmetic: []string{geminiOrdering}},

	"search_file_content": {op: geminiGrep, cosmetic: []string{geminiOrdering}},

	"activate_skill":            inert,
	"ask_user":                  inert,
	"complete_task":             inert,
	"enter_plan_mode":           inert,
	"exit_plan_mode":            inert,
	"get_internal_docs":         inert,
	"invoke_agent":              inert, // the sub-agent's own calls reach the hook
	"list_background_processes": inert,
	"list_mcp_resources":        inert,
	"read_background_output":    inert,
	"tracker_add_dependency":    inert,
	"tracker_create_task":       inert,
	"tracker_get_task":          inert,
	"tracker_list_tasks":        inert,
	"tracker_update_task":       inert,
	"tracker_visualize":         inert,
	"update_topic":              inert,
	"write_todos":               inert,
}

// geminiOrdering is an argument of every tool, which only says when it starts.
const geminiOrdering = "wait_for_previous"

func geminiShell(args *arguments) action.Op {
	args.text("command")
	return action.Shell{Command: geminiCommand(args)}
}

// geminiCommand returns a command as Gemini CLI hands it to the shell.
func geminiCommand(args *arguments) string {
	command := strings.TrimFunc(args.optionalText("command"), isScriptSpace)
	if strings.HasSuffix(command, `\`) {
		return command + " "
	}
	return command
}

func geminiRead(args *arguments) action.Op {
	return action.ReadFile{Path: geminiFile(args)}
}

// geminiReadMany stands for a search of the whole folder, since the tool matches names in any case.
func geminiReadMany(args *arguments) action.Op {
	var patterns []string
	if json.Unmarshal(args.values["include"], &patterns, lenientText) != nil || slices.ContainsFunc(patterns, globMayLeave.MatchString) {
		return nil
	}
	return action.SearchFiles{Path: args.dir, Glob: "*"}
}

// globMayLeave matches a glob that could name something outside its folder, or that is one of git's magic pathspecs.
var globMayLeave = regexp.MustCompile(`(^|[{,(|])([/:]|\w:)|\.\.|\\|(^|[^\w*])\.[^\w/]`)

func geminiWrite(args *arguments) action.Op {
	content := args.text("content")
	return action.ChangeFiles{Changes: []action.Change{{
		Path:    geminiFile(args),
		Rewrite: func(old string) (string, bool) { return withLineEndsOf(old, content), true },
	}}}
}

// geminiReplace gives a diff only for an exact match. Failing that, Gemini CLI
// tries looser ones and may ask a model, so a person is shown the arguments.
func geminiReplace(args *arguments) action.Op {
	before, after, everywhere := args.text("old_string"), args.text("new_string"), args.flag("allow_multiple")
	path := geminiFile(args)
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

func geminiList(args *arguments) action.Op {
	return action.ListFiles{Path: resolve(args.dir, args.text("dir_path")), Glob: "*"}
}

func geminiGlob(args *arguments) action.Op {
	return action.ListFiles{Path: geminiSearchRoot(args), Glob: args.text("pattern")}
}

var (
	endsInExtension = regexp.MustCompile(`(?:^|/)(\*\.(?:\w+|\{[\w,]+\}))$`)
	plainPath       = regexp.MustCompile(`^[\w./-]*\w$`)
	// If git grep refuses a pattern, the tool falls back on grep, which reads ignored files too.
	gitTakes = regexp.MustCompile(strings.ReplaceAll(`^(?:WORD|\((?:WORD)*\)[*+?]?)*$`, "WORD",
		`[|^$]|(?:[^][(){}|^$*+?\\\x00-\x1f]|\\[][(){}|^$*+?.\\/sSwWd]|\[\^?(?:a-z|A-Z|0-9|[\w"'. ])+\])[*+?]?|\\b`))
)

// geminiGrep widens include_pattern to what any of ripgrep, git grep and grep would make of it, as the tool may use each.
func geminiGrep(args *arguments) action.Op {
	search := action.SearchFiles{Path: geminiSearchRoot(args)}
	pattern, include, ignoresNothing := args.text("pattern"), args.optionalText("include_pattern"), args.flag("no_ignore")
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

// geminiFetch finds the addresses as the tool does: each word of the prompt that holds "://".
func geminiFetch(args *arguments) action.Op {
	addresses := slices.DeleteFunc(strings.FieldsFunc(args.optionalText("prompt"), isScriptSpace),
		func(word string) bool { return !strings.Contains(word, "://") })
	if args.has("url") {
		addresses = append(addresses, args.nonEmpty("url"))
	}
	switch {
	case len(addresses) == 0:
		return nil
	case len(addresses) > maxAddresses:
		args.fail(fmt.Errorf("it names over %d addresses: fetch fewer at a time", maxAddresses))
	}
	return action.Fetch{URLs: addresses}
}
