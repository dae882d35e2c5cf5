package agent

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/guard/action"
)

// codexTools has the names that Codex shows to a hook. It renames its shell
// tool, and joins a namespace to a name with nothing between them.
var codexTools = toolTable{
	"Bash":        {op: codexShell, cosmetic: []string{"description", "timeout"}},
	"apply_patch": {op: codexPatch},
	"view_image":  {op: codexViewImage},

	"clockcurr_time":           inert,
	"clocksleep":               inert,
	"create_goal":              inert,
	"get_goal":                 inert,
	"list_agent_models":        inert,
	"request_user_input":       inert,
	"request_user_input_async": inert,
	"update_goal":              inert,
	"update_plan":              inert,

	// A sub-agent's own calls reach the hook.
	"spawn_agent":                  inert,
	"collaborationfollowup_task":   inert,
	"collaborationinterrupt_agent": inert,
	"collaborationlist_agents":     inert,
	"collaborationsend_message":    inert,
	"collaborationspawn_agent":     inert,
	"collaborationwait_agent":      inert,
	"multi_agent_v1close_agent":    inert,
	"multi_agent_v1resume_agent":   inert,
	"multi_agent_v1send_input":     inert,
	"multi_agent_v1wait_agent":     inert,
}

// codexShell takes a patch in a here-document for what it is. Codex does too,
// and then proposes the patch again, as the second half of the same call.
func codexShell(args *arguments) action.Op {
	command := args.text("command")
	doc, isPatch := parsePatchCommand(command)
	if !isPatch {
		return action.Shell{Command: command}
	}
	changes := codexParsePatch(args, doc.patch)

	// If Codex did leave this to a shell, these could lead to other files.
	if slices.ContainsFunc(changes, climbs) || doc.dir != "" && args.env["CDPATH"] != "" {
		return action.Shell{Command: command}
	}
	return codexChanges(args, codexPath(args, args.dir, doc.dir), changes)
}

func climbs(change action.Change) bool {
	return strings.Contains(change.Path, "../") || strings.Contains(change.MoveTo, "../")
}

func codexPatch(args *arguments) action.Op {
	return codexChanges(args, args.dir, codexParsePatch(args, args.text("command")))
}

func codexParsePatch(args *arguments, patch string) []action.Change {
	changes, err := parsePatch(patch)
	if err != nil {
		args.fail(err)
	}
	return changes
}

func codexChanges(args *arguments, dir string, changes []action.Change) action.Op {
	for i := range changes {
		change := &changes[i]
		change.Path = codexPath(args, dir, change.Path)
		if change.MoveTo != "" {
			change.MoveTo = codexPath(args, dir, change.MoveTo)
		}
	}
	return action.ChangeFiles{Changes: changes}
}

func codexViewImage(args *arguments) action.Op {
	return action.ReadFile{Path: codexPath(args, args.dir, args.nonEmpty("path"))}
}

// codexPath refuses a path that may not mean what it says. Codex drops tabs and
// carriage returns from the middle of one, and its versions differ over ~.
func codexPath(args *arguments, dir, path string) string {
	switch {
	case strings.ContainsFunc(path, unicode.IsControl):
		args.fail(fmt.Errorf("the path %.200q holds a control character", path))
	case startsAtHome(path):
		args.fail(fmt.Errorf("the path %.200q starts with ~; write it in full", path))
	}
	return resolve(dir, path)
}
