package narrate

import (
	"fmt"
	"slices"

	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/words"
)

// Step says how much a step changed, or why that is not the point.
func Step(step *undo.Step) string {
	switch {
	case step.Undone:
		return "undone"
	case step.Unfinished:
		return "unfinished"
	}
	return words.Plural(step.Changed, "path")
}

// Caveat says what else a plan may put back, or "".
func Caveat(plan *undo.Plan) string {
	if slices.ContainsFunc(plan.Steps, func(step *undo.Step) bool { return step.Scope == undo.WholeWorkspace }) {
		return "This includes any edit that you or another program made while a command ran. The undo can itself be undone."
	}
	return ""
}

// Undone says how an undo went, a line at a time.
func Undone(result undo.Result) []string {
	paths := words.Plural(result.Restored, "path")
	switch {
	case len(result.Failed) > 0:
		lines := []string{fmt.Sprintf("Put back %s, but not %d more. Run it again to try those.", paths, len(result.Failed))}
		if result.Restored > 0 {
			lines = append(lines, fmt.Sprintf("`writ undo %s` reverses this.", result.ID))
		}
		return lines
	case result.Restored == 0:
		return []string{"Nothing could be put back. The next `writ undo` goes further back."}
	}
	return []string{fmt.Sprintf("Put back %s. `writ undo %s` reverses this, and brings back all that it removed or overwrote.", paths, result.ID)}
}
