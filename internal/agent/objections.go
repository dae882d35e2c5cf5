package agent

import (
	"fmt"

	"github.com/writ/writ/internal/guard/action"
)

// A userRule is a deny or ask rule that the user gave to the agent itself.
type userRule struct {
	decision Decision // Refuse or Ask
	why      string
	matches  func(*survey) bool
}

// unreadable stands for the rules in a file that cannot be read.
func unreadable(path string, err error) userRule {
	why := fmt.Sprintf("Writ cannot tell whether a rule in %s forbids this: %v.", path, err)
	return userRule{Ask, why, func(*survey) bool { return true }}
}

// objection returns the strictest of the rules that match a message's command.
func objection(rules []userRule, m Message, from Process, commands []string) (decision Decision, why string) {
	decision = Abstain
	shell, isShell := m.Action.Op.(action.Shell)
	if !isShell || len(rules) == 0 {
		return decision, ""
	}
	found := newSurvey(m.Action.Dir, from.Env["HOME"], append([]string{shell.Command}, commands...))
	for _, rule := range rules {
		if rule.decision != decision && rule.matches(found) {
			if decision, why = rule.decision, rule.why; decision == Refuse {
				break
			}
		}
	}
	return decision, why
}
