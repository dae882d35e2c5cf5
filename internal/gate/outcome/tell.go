package outcome

import (
	"fmt"
	"strings"
)

// Tell puts an approved plan and its rules in words for an agent.
func (b Brief) Tell(p Plan) string {
	var text strings.Builder
	list := func(title string, n int, item func(int) string) {
		if n > 0 {
			text.WriteString(title + ":\n")
		}
		for i := range n {
			fmt.Fprintf(&text, "- %s\n", strings.TrimSpace(item(i)))
		}
	}
	fmt.Fprintf(&text, "The user has approved the outcome %q for this workspace, and Writ holds the work to it.\nGoal: %s\n", p.ID, strings.TrimSpace(p.Goal))
	list("Route", len(p.Route), func(i int) string { return p.Route[i] })
	list("Change only", len(p.Scope), func(i int) string { return p.Scope[i] })
	list("Put off, and not to be done now", len(p.Deferred), func(i int) string { return p.Deferred[i].String() })
	list("A reviewer will judge", len(p.Criteria), func(i int) string { return p.Criteria[i] })
	list("These must succeed", len(p.Checks), func(i int) string { return p.Checks[i].Run })
	list("Standing rules", len(b.Rules), func(i int) string { return b.Rules[i].Title + " (" + b.Rules[i].Path + ")" })
	text.WriteString("Run `writ gate` to check your work. Do not delete, skip or weaken tests. Only the user can complete the outcome.")
	return text.String()
}

func (p Putoff) String() string {
	if len(p.Paths) == 0 {
		return p.What
	}
	return p.What + " (" + strings.Join(p.Paths, " ") + ")"
}
