package edge

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/hook"
)

func lookup(env []string, name string) string {
	for _, variable := range env {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// outsideSandbox drops the variables with which Claude Code's sandbox points
// tools at its own proxies and temporary folder, which a command cannot reach.
func outsideSandbox(env []string) []string {
	if lookup(env, hook.SandboxVariable) == "" {
		return env
	}
	return slices.DeleteFunc(env, func(variable string) bool {
		switch name, value, _ := strings.Cut(variable, "="); name {
		case hook.SandboxVariable, "TMPPREFIX":
			return true
		case "GIT_SSH_COMMAND":
			return strings.Contains(value, "ProxyCommand")
		default:
			return strings.Contains(strings.ToUpper(name), "PROXY") && name != "GOPROXY" && name != "GONOPROXY"
		}
	})
}
