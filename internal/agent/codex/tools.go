package codex

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent/internal/tools"
	"github.com/writ/writ/internal/guard/action"
)

// toolTable has the names that Codex shows to a hook. It renames its shell
// tool, and joins a namespace to a name with nothing between them.
var toolTable = tools.Table{
	"Bash":        {Op: shellOp, Cosmetic: []string{"description", "timeout"}},
	"apply_patch": {Op: patchOp},
	"view_image":  {Op: viewImageOp},

	"clockcurr_time":           tools.Inert,
	"clocksleep":               tools.Inert,
	"create_goal":              tools.Inert,
	"get_goal":                 tools.Inert,
	"list_agent_models":        tools.Inert,
	"request_user_input":       tools.Inert,
	"request_user_input_async": tools.Inert,
	"update_goal":              tools.Inert,
	"update_plan":              tools.Inert,

	// A sub-agent's own calls reach the hook.
	"spawn_agent":                  tools.Inert,
	"collaborationfollowup_task":   tools.Inert,
	"collaborationinterrupt_agent": tools.Inert,
	"collaborationlist_agents":     tools.Inert,
	"collaborationsend_message":    tools.Inert,
	"collaborationspawn_agent":     tools.Inert,
	"collaborationwait_agent":      tools.Inert,
	"multi_agent_v1close_agent":    tools.Inert,
	"multi_agent_v1resume_agent":   tools.Inert,
	"multi_agent_v1send_input":     tools.Inert,
	"multi_agent_v1wait_agent":     tools.Inert,
}

// shellOp takes a patch in a here-document for what it is. Codex does too,
// and then proposes the patch again, as the second half of the same call.
func shellOp(args *tools.Arguments) action.Op {
	command := args.Text("command")
	doc, isPatch := parsePatchCommand(command)
	if !isPatch {
		return action.Shell{Command: command}
	}
	changes := tools.PatchChanges(args, doc.patch)

	// If Codex did leave this to a shell, these could lead to other files.
	if slices.ContainsFunc(changes, climbs) || doc.dir != "" && args.Env["CDPATH"] != "" {
		return action.Shell{Command: command}
	}
	return resolved(args, tools.UnambiguousPath(args, args.Dir, doc.dir), changes)
}

func climbs(change action.Change) bool {
	return strings.Contains(change.Path, "../") || strings.Contains(change.MoveTo, "../")
}

func patchOp(args *tools.Arguments) action.Op {
	return resolved(args, args.Dir, tools.PatchChanges(args, args.Text("command")))
}

func resolved(args *tools.Arguments, dir string, changes []action.Change) action.Op {
	for i := range changes {
		change := &changes[i]
		change.Path = tools.UnambiguousPath(args, dir, change.Path)
		if change.MoveTo != "" {
			change.MoveTo = tools.UnambiguousPath(args, dir, change.MoveTo)
		}
	}
	return action.ChangeFiles{Changes: changes}
}

func viewImageOp(args *tools.Arguments) action.Op {
	return action.ReadFile{Path: tools.UnambiguousPath(args, args.Dir, args.NonEmpty("path"))}
}
