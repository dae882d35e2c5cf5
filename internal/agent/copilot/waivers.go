package copilot

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/guard/action"
)

// waives reports whether Writ answers Copilot's prompt about a rewritten command, which names a path outside the
// project and so always raises one. With nobody there, the flags that allow tools are the user's limit, and stay so.
func waives(m agent.Message, from agent.Process, onlyReads bool) bool {
	launch, _ := invocationOf(from) // Objects has seen to a fault
	allowAll := strings.ToLower(strings.TrimSpace(from.Env["COPILOT_ALLOW_ALL"]))
	shell, _ := m.Action.Op.(action.Shell)
	return onlyReads || launch.attended() || launch.has("--allow-all-tools", "--allow-all", "--yolo") ||
		slices.Contains([]string{"true", "1", "yes", "on", "y"}, allowAll) || launch.allows(shell.Command)
}

// allows reports whether --allow-tool names each program in a script, and allows writing if it redirects to a file.
func (inv invocation) allows(script string) bool {
	rules := inv.rules("--allow-tool")
	allowed := func(kind string, words []string) bool {
		return slices.ContainsFunc(rules, func(rule []string) bool {
			start := strings.Fields(strings.TrimSuffix(rule[2], ":*"))
			return rule[1] == kind && len(start) <= len(words) && slices.Equal(start, words[:len(start)])
		})
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			var words []string
			for _, word := range node.Args {
				words = append(words, objection.Unquoted(script, word.Parts))
			}
			if !allowed("shell", words) {
				return false
			}
		case *syntax.Redirect:
			writes := node.Op != syntax.DplOut && strings.Contains(node.Op.String(), ">") && node.Word.Lit() != "/dev/null"
			if writes && !allowed("write", nil) {
				return false
			}
		}
	}
	return len(rules) > 0
}
