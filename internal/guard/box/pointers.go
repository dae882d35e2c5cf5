package box

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// mountsMove is whether a box can show a folder at another path than its own.
// Seatbelt only filters paths, so there variables lead tools to our folders.
const mountsMove = runtime.GOOS == "linux"

// inside returns where a box has the source of a mount.
func inside(path, source string) string {
	if mountsMove {
		return path
	}
	return source
}

// pointers are the variables that lead a command to what its box provides.
func (r *run) pointers(rm *room, env environment) []string {
	path := cmp.Or(env.get("PATH"), "/usr/local/bin:/usr/bin:/bin")
	entries := []string{
		"PATH=" + filepath.Dir(inside(programInside, r.pool.Program)) + string(os.PathListSeparator) + path,
		"TMPDIR=" + inside("/tmp", r.temp()),
	}
	if mountsMove {
		return entries
	}
	entries = append(entries, "XDG_CONFIG_HOME="+filepath.Dir(rm.gitFolder()), "GIT_CONFIG_GLOBAL="+filepath.Join(rm.gitFolder(), "config"))
	for _, c := range r.site.caches {
		if name, ok := strings.CutPrefix(c.places[0], "$"); ok && !strings.Contains(name, "/") {
			entries = append(entries, name+"="+filepath.Join(c.root, c.path))
		}
	}
	return entries
}
