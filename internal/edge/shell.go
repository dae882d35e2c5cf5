package edge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
