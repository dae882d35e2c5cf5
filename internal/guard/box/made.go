package box

import (
	"io/fs"
	"os"
	"slices"

	"github.com/writ/writ/internal/guard/action"
)

// noteMade remembers the secret-named files that a command made with no grant,
// such as a test's key. They hold nothing that the box did not already know.
func (r *run) noteMade(written []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	sv := &r.survey
	for _, path := range written {
		if !action.SecretPath(path) || sv.made[path] == nil && slices.Contains(sv.secrets, path) {
			continue
		}
		if info, err := os.Lstat(path); err == nil {
			if sv.made == nil {
				sv.made = map[string]fs.FileInfo{}
			}
			sv.made[path] = info
		}
	}
}

// stillMade reports whether a file is as contained code left it. The user may
// since have put real values in it, and then it is a secret for good.
func (sv *survey) stillMade(path string) bool {
	then := sv.made[path]
	if then == nil {
		return false
	}
	now, err := os.Lstat(path)
	if err != nil || !os.SameFile(then, now) || !then.ModTime().Equal(now.ModTime()) || then.Size() != now.Size() {
		delete(sv.made, path)
		return false
	}
	return true
}
