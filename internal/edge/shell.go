package edge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Shell returns the arguments that run Command as the agent's shell would have.
// The process must be given Extra, where it reports its last folder.
func (s *Session) Shell() []string {
	script := s.Command
	if s.KeepsDir {
		script = "eval " + quote(" "+script) + ` 3>&-; { writ_status=$?; pwd -P >&3; exit $writ_status; } 2>/dev/null`
	}
	if s.Umask != ownUmask {
		script = fmt.Sprintf("umask %03o; %s", s.Umask, script)
	}
	return []string{shell(s.Env), "-c", "--", script}
}

// shell is the user's if that is one for which agents write their commands.
func shell(env []string) string {
	candidates := []string{"/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"}
	if theirs := lookup(env, "SHELL"); filepath.IsAbs(theirs) && slices.Contains([]string{"bash", "zsh"}, filepath.Base(theirs)) {
		candidates = slices.Insert(candidates, 0, theirs)
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return "/bin/sh"
}

func lookup(env []string, name string) string {
	for _, variable := range env {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// withoutSandboxProxies drops the variables with which Anthropic's sandbox
// points tools at its proxies. Those listen only on that sandbox's own network.
func withoutSandboxProxies(env []string) []string {
	if lookup(env, "SANDBOX_RUNTIME") == "" {
		return env
	}
	return slices.DeleteFunc(env, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return strings.Contains(strings.ToUpper(name), "PROXY") || name == "GIT_SSH_COMMAND" && strings.Contains(value, "ProxyCommand")
	})
}
