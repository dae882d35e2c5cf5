package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/host/environ"
)

// A secrecy is what other users must not do with a file.
type secrecy bool

const private, unwritable secrecy = true, false

func (e *exam) stateIsPrivate(context.Context) Finding {
	return permissions(private, "the state folder", e.Dirs.State)
}

func (e *exam) keysArePrivate(context.Context) Finding {
	return permissions(private, "the keys and the credential", append(entriesOf(e.Dirs.Authority()), e.Dirs.Key(), e.Dirs.Credential())...)
}

func (e *exam) socketsAreSafe(context.Context) Finding {
	return permissions(unwritable, "the sockets", e.Dirs.AgentSocket(), e.Dirs.OperatorSocket())
}

func (e *exam) configIsSafe(context.Context) Finding {
	return permissions(unwritable, "your configuration and rules", append(entriesOf(e.Dirs.Policy()), e.Dirs.Policy(), e.Dirs.ConfigFile(), e.Dirs.Config)...)
}

func (e *exam) programsAreSafe(context.Context) Finding {
	return permissions(unwritable, "Writ's programs", e.Program, e.Hook[0])
}

func (e *exam) settingsAreSafe(context.Context) Finding {
	paths := adapters.SettingsPaths(e.Dirs.User, environ.Map(e.Machine.Env))
	for _, target := range e.targets {
		paths = append(paths, target.File)
		if managed, ok := target.Managed(); ok {
			paths = append(paths, managed.File)
		}
	}
	return permissions(unwritable, "the agents' settings", paths...)
}

func entriesOf(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}

// permissions looks at those of some files that exist, and at the folders above
// them, since whoever can write one of those can swap the file.
func permissions(need secrecy, what string, paths ...string) Finding {
	if runtime.GOOS == "windows" {
		return found(Skipped, "Writ does not read Windows' access lists.")
	}
	var faults []Finding
	looked := false
	for _, path := range paths {
		target, err := filepath.EvalSymlinks(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return found(Skipped, "Cannot look at %s: %v", what, err)
		}
		looked = true
		faults = append(faults, exposure(target, need))
		for _, inner := range []string{path, target} {
			for ; inner != filepath.Dir(inner); inner = filepath.Dir(inner) {
				faults = append(faults, exposure(filepath.Dir(inner), unwritable))
			}
		}
	}
	if !looked {
		return found(Skipped, "There is no file yet for %s.", what)
	}
	verb := map[secrecy]string{private: "read or change", unwritable: "change"}[need]
	return together(found(Pass, "No other user can %s %s.", verb, what), faults)
}

// exposure returns what is wrong with one file, or nothing.
func exposure(path string, need secrecy) Finding {
	info, err := os.Stat(path)
	if err != nil {
		return found(Warn, "%v.", err).fixedBy("Run the doctor again.", "")
	}
	const fix = "Take that access away."
	owner, group := ownerOf(info)
	switch mode := info.Mode(); {
	case need == private && owner != os.Geteuid():
		return found(Fail, "%s belongs to user %d.", path, owner).
			fixedBy("Run Writ as that user, or make the file yours.", fmt.Sprintf("sudo chown %d %s", os.Geteuid(), word(path)))
	case need == private && mode&0o077 != 0:
		return found(Fail, "%s is open to other users (mode %o).", path, mode.Perm()).fixedBy(fix, chmod(owner, "go=", path))
	case need == private && (mode&0o400 == 0 || mode.IsDir() && mode&0o700 != 0o700):
		return found(Fail, "%s is closed to you (mode %o).", path, mode.Perm()).fixedBy("Open it to yourself.", chmod(owner, "u+rwX", path))
	case mode.IsDir() && mode&fs.ModeSticky != 0: // as in /tmp, nobody can swap another's file
	case mode&0o002 != 0:
		return found(Fail, "Any user can change %s (mode %o).", path, mode.Perm()).fixedBy(fix, chmod(owner, "go-w", path))
	case owner != os.Geteuid() && owner != 0:
		return found(Warn, "%s belongs to user %d, who can change it.", path, owner).fixedBy("Unless you trust that user, move what lies there.", "")
	case mode&0o020 != 0 && !isPersonal(owner, group):
		return found(Warn, "Group %d can change %s (mode %o).", group, path, mode.Perm()).fixedBy(fix, chmod(owner, "g-w", path))
	}
	return Finding{}
}

func chmod(owner int, change, path string) string {
	if owner != os.Geteuid() {
		return "sudo chmod " + change + " " + word(path)
	}
	return "chmod " + change + " " + word(path)
}

// isPersonal reports a group that has its user's name. Where each user has one, new files are writable by it.
func isPersonal(owner, group int) bool {
	u, userErr := user.LookupId(strconv.Itoa(owner))
	g, groupErr := user.LookupGroupId(strconv.Itoa(group))
	return userErr == nil && groupErr == nil && u.Username == g.Name
}

// together makes one finding of several, as bad as the worst. With none it is otherwise.
func together(otherwise Finding, findings []Finding) Finding {
	status := Warn
	var details, fixes, commands []string
	add := func(list *[]string, text string) {
		if text != "" && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	for _, f := range findings {
		if f.Status == Fail {
			status = Fail
		}
		add(&details, f.Detail)
		add(&fixes, f.Fix)
		add(&commands, f.Command)
	}
	if details == nil {
		return otherwise
	}
	return Finding{Status: status, Detail: strings.Join(details, "\n"), Fix: strings.Join(fixes, "\n"), Command: strings.Join(commands, " && ")}
}
