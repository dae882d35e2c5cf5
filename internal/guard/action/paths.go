package action

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

// An Access is one use of a path.
type Access struct {
	Kind Kind   // Read, Write or Delete
	Dir  string // the absolute folder that a relative Path starts from; empty if unknown
	Path string // empty if unknown

	Recursive bool // also everything below it
	NamesOnly bool // a read of names and sizes, not contents
	NoFollow  bool // acts on a final symbolic link itself, as rm and mv do
}

// Touch returns the effect of an access, with its path resolved and placed.
// A read of a secret file's content is a Secret effect. It reports false for
// /dev/null and the plain uses of the standard streams, which are no effect at all.
func (s *Scene) Touch(a Access) (Effect, bool) {
	e := Effect{Kind: a.Kind, Zone: Anywhere}
	// A link can lend a file a telling name or hide one, so both names are judged.
	// Until it is placed, a name is kept relative, so that it is taken for no absolute one.
	named := filepath.Clean(a.Path)
	if a.Path != "" && (a.Dir != "" || filepath.IsAbs(a.Path)) {
		named = filepath.Clean(join(a.Dir, a.Path))
		if a.NoFollow {
			e.Target = s.resolveParent(a.Dir, a.Path)
		} else {
			e.Target = s.Resolve(a.Dir, a.Path)
		}
		if inert(a, e.Target) {
			return Effect{}, false
		}
		e.Zone = s.Zone(e.Target)
	}
	if a.Recursive {
		e = e.With(Recursive)
	}
	if a.Kind == Read {
		return s.judgeRead(e, a, named), true
	}
	return s.judgeChange(e, a, named), true
}

func (s *Scene) judgeRead(e Effect, a Access, named string) Effect {
	switch {
	case anyHolds(s.Private, e.Target):
		return e.With(Guard)
	case a.NamesOnly:
		e = e.With(NamesOnly)
	case e.Zone != Workspace && s.besidePrivate(e.Target):
		return e.With(Guard)
	case SecretPath(e.Target), named != e.Target && SecretPath(named):
		e.Kind = Secret
	case a.Recursive && e.Zone != Workspace && holdsAny(e.Target, s.Private):
		e.Kind = Secret
	}
	if e.Kind == Read && e.Zone != Workspace && s.isToolchain(e.Target) {
		e = e.With(Toolchain)
	}
	return e
}

// besidePrivate reports the folder just above Writ's state, unless that is a common one.
func (s *Scene) besidePrivate(path string) bool {
	return slices.ContainsFunc(s.Private, func(folder string) bool { return filepath.Dir(folder) == path }) &&
		!s.Vital(path) && !slices.Contains(tempFolders, path)
}

func (s *Scene) judgeChange(e Effect, a Access, named string) Effect {
	either := func(test func(string) bool) bool { return test(e.Target) || named != e.Target && test(named) }
	// Putting a folder or a link in place decides all that lies below that name.
	replaces := a.Recursive || a.NoFollow
	above := func(guarded []string) bool {
		return replaces && either(func(path string) bool { return holdsAny(path, guarded) })
	}
	touches := func(guarded []string) bool {
		return either(func(path string) bool { return anyHolds(guarded, path) }) || a.Kind == Delete && above(guarded)
	}
	switch {
	case either(switchesHooks), touches(s.Private), touches(s.Guarded), touches(s.guardedTargets()),
		replaces && s.holdsHookSettings(e.Target):
		e = e.With(Guard)
	case either(runsLater.cover), e.Zone == Workspace && s.obeyedByGit(e.Target, named, replaces), above(s.Private), above(s.Guarded), above(s.guardedTargets()),
		replaces && (hookSettings.below(e.Target) != nil || runsLater.below(e.Target) != nil):
		e = e.With(RunsLater)
	}
	if either(SecretPath) {
		e = e.With(Credentials)
	}
	if isDisk(e.Target) || a.Recursive && s.Vital(e.Target) {
		e = e.With(Vital)
	}
	if a.Recursive && s.Workspace != "" && (fspath.Within(e.Target, s.Workspace) || e.Target == filepath.Join(s.Workspace, ".git")) {
		e = e.With(Everything)
	}
	return e
}

// obeyedByGit reports whether a change would reach a file that the repository's settings name.
func (s *Scene) obeyedByGit(target, named string, replaces bool) bool {
	if s.obeyed == nil {
		// Where git cannot read its settings, it runs nothing either.
		obeyed, _ := s.Git.Obeyed(s.Workspace)
		s.obeyed = append(s.leadingElsewhere(obeyed), obeyed...)
	}
	return anyHolds(s.obeyed, target) || anyHolds(s.obeyed, named) || replaces && target != s.Workspace && holdsAny(target, s.obeyed)
}

// guardedTargets returns where the guarded paths lead, which is often a repository of dotfiles.
func (s *Scene) guardedTargets() []string {
	if s.resolved == nil {
		s.resolved = s.leadingElsewhere(s.Guarded)
	}
	return s.resolved
}

// holdsHookSettings reports whether path is an agent's own folder, like .claude,
// with hook settings in it.
func (s *Scene) holdsHookSettings(path string) bool {
	return slices.ContainsFunc(hookSettings.below(path), func(settings string) bool {
		_, err := s.Files.Lstat(settings)
		return err == nil
	})
}

// Zone says where a resolved path lies.
func (s *Scene) Zone(path string) Zone {
	switch {
	case path == "":
		return Anywhere
	case fspath.Within(s.Workspace, path):
		return Workspace
	case fspath.Within(s.Home, path):
		return Home
	case anyHolds(tempFolders, path):
		return Temp
	}
	return System
}

// Vital reports whether a resolved path is a home, the root or a system folder.
func (s *Scene) Vital(path string) bool {
	return fspath.Within(path, s.Home) || slices.Contains(systemFolders, path) || slices.Contains(homeParents, filepath.Dir(path))
}

// Descriptor returns the number of the open file that a resolved path reopens.
func Descriptor(path string) (string, bool) {
	path = filepath.ToSlash(path)
	if number, named := streamNames[path]; named {
		return number, true
	}
	for _, folder := range descriptorFolders {
		if number, found := strings.CutPrefix(path, folder); found && !strings.Contains(number, "/") {
			return number, true
		}
	}
	return "", false
}

func isStream(path string) bool {
	_, is := Descriptor(path)
	return is
}

// inert reports an access that touches no file. A write to the standard input
// is not one: Linux opens the file behind it anew, for writing.
func inert(a Access, path string) bool {
	number, _ := Descriptor(path)
	standard := number == "1" || number == "2" || number == "0" && a.Kind == Read
	return a.Kind != Delete && !a.NoFollow && (filepath.ToSlash(path) == "/dev/null" || standard && !fspath.Within("/proc", path))
}

func isDisk(path string) bool {
	device, ok := strings.CutPrefix(path, "/dev/")
	return ok && slices.ContainsFunc(diskDevices, func(prefix string) bool { return strings.HasPrefix(device, prefix) })
}

// anyHolds and holdsAny ignore case, as the file systems of macOS and Windows do.
func anyHolds(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return withinFolded(folder, path) })
}

func holdsAny(folder string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return withinFolded(folder, path) })
}

func withinFolded(folder, path string) bool {
	n := len(folder)
	return len(path) >= n && strings.EqualFold(folder, path[:n]) && fspath.Within(path[:n], path)
}
