// Package objection applies the deny and ask rules that a user gave to the agent itself.
// The agent cannot, once Writ has rewritten the command.
package objection

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/guard/action"
)

// A Rule is a deny or ask rule that the user gave to the agent itself.
type Rule struct {
	Decision agent.Decision // Refuse or Ask
	Why      string
	Matches  func(*Survey) bool
}

// Unreadable stands for the rules in a file that cannot be read.
func Unreadable(path string, err error) Rule {
	why := fmt.Sprintf("Writ cannot tell whether a rule in %s forbids this: %v.", path, err)
	return Rule{agent.Ask, why, func(*Survey) bool { return true }}
}

// Quoting is a rule that is explained by its own text and where that stands.
func Quoting(decision agent.Decision, text, source string, matches func(*Survey) bool) Rule {
	verb := map[agent.Decision]string{agent.Refuse: "denies", agent.Ask: "asks about"}[decision]
	return Rule{decision, fmt.Sprintf("The user's rule %s in %s %s this.", text, source, verb), matches}
}

// Strictest returns the strictest of the rules that match a message's command.
func Strictest(rules []Rule, m agent.Message, from agent.Process, commands []string) (decision agent.Decision, why string) {
	decision = agent.Abstain
	shell, isShell := m.Action.Op.(action.Shell)
	if !isShell || len(rules) == 0 {
		return decision, ""
	}
	found := NewSurvey(m.Action.Dir, from.Env["HOME"], append([]string{shell.Command}, commands...))
	for _, rule := range rules {
		if rule.Decision != decision && rule.Matches(found) {
			if decision, why = rule.Decision, rule.Why; decision == agent.Refuse {
				break
			}
		}
	}
	return decision, why
}

// CommandLine returns a process's arguments, where the system shows them.
func CommandLine(pid string) []string {
	if _, err := strconv.Atoi(pid); err != nil {
		return nil
	}
	line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	return strings.Split(string(line), "\x00")
}
