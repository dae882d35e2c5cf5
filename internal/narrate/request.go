package narrate

import (
	"fmt"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/words"
)

// Effects says what an action would do, a phrase for each effect.
func Effects(q policy.Question) (phrases []string) {
	for _, e := range q.Effects {
		// A program that is proven harmless says no more than its reads and writes do.
		if e.Kind != action.Execute || !e.Has(action.Reader) && !e.Has(action.Modelled) || len(q.Effects) == 1 {
			phrases = append(phrases, e.Describe(q.Workspace))
		}
	}
	return phrases
}

// Box says what would hold a request's command, or "" if it is no command.
func Box(c guard.Card) string {
	switch {
	case !c.Shell:
		return ""
	case !c.Boxed:
		return "none: it would have all of your user's powers"
	case len(c.Gets) == 0:
		return "the usual one"
	}
	return "opened to " + strings.Join(c.Gets, "; ")
}

// IsDiff reports whether a request's preview is a diff or a patch.
func IsDiff(c guard.Card) bool {
	return !c.Shell && (strings.HasPrefix(c.Preview, "--- ") || strings.HasPrefix(c.Preview, "*** "))
}

// Answer confirms what the operator has just said.
func Answer(c guard.Card, choice approval.Choice) string {
	what := Action(c.Tool, c.Summary, c.Question)
	// The request showed the exact action, so an unexplained difference would look like another one.
	if strings.Contains(c.Summary, redact.Mark) || contentDigest.MatchString(c.Summary) {
		what += " (shown without its secrets and file contents)"
	}
	switch choice {
	case approval.Reject:
		return fmt.Sprintf("Rejected %s: %s", c.ID, what)
	case approval.Always:
		return Always(*c.Always, c.Workspace)
	case approval.ForRun:
		return fmt.Sprintf("Approved %s for the rest of the run: %s", c.ID, what)
	default:
		return fmt.Sprintf("Approved %s to run once, within %s: %s", c.ID, words.Roughly(time.Until(c.Expires)), what)
	}
}

// Always confirms that a narrow rule was added.
func Always(rule policy.Narrow, workspace string) string {
	return fmt.Sprintf("Always allowing %s in %s. `writ policy show` lists the rule.", rule.Covers, workspace)
}

// Rules names the rules behind a verdict.
func Rules(reasons []policy.Reason) string {
	names := make([]string, len(reasons))
	for i, reason := range reasons {
		names[i] = reason.Rule
	}
	return strings.Join(names, ", ")
}
