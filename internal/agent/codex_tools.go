package agent

import (
	"slices"
	"strings"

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
	changes := patchChanges(args, doc.patch)

	// If Codex did leave this to a shell, these could lead to other files.
	if slices.ContainsFunc(changes, climbs) || doc.dir != "" && args.env["CDPATH"] != "" {
		return action.Shell{Command: command}
	}
	return codexChanges(args, unambiguousPath(args, args.dir, doc.dir), changes)
}

func climbs(change action.Change) bool {
	return strings.Contains(change.Path, "../") || strings.Contains(change.MoveTo, "../")
}

func codexPatch(args *arguments) action.Op {
	return codexChanges(args, args.dir, patchChanges(args, args.text("command")))
}

func codexChanges(args *arguments, dir string, changes []action.Change) action.Op {
	for i := range changes {
		change := &changes[i]
		change.Path = unambiguousPath(args, dir, change.Path)
		if change.MoveTo != "" {
			change.MoveTo = unambiguousPath(args, dir, change.MoveTo)
		}
	}
	return action.ChangeFiles{Changes: changes}
}

func codexViewImage(args *arguments) action.Op {
	return action.ReadFile{Path: unambiguousPath(args, args.dir, args.nonEmpty("path"))}
}
