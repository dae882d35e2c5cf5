package box

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
)

// A kit is the credentials that work only together.
type kit struct {
	words     string
	files     []string // under the home folder
	variables []string
}

var (
	sshKit = &kit{"use your SSH keys and agent", []string{".ssh"}, []string{"SSH_AUTH_SOCK"}}
	gitKit = &kit{
		"use git's stored credentials",
		[]string{".git-credentials", ".config/git/credentials", ".netrc", ".config/gh", ".config/glab-cli"},
		[]string{"GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN"},
	}
	gpgKit = &kit{"sign with your GnuPG keys", []string{".gnupg"}, nil}

	// kitFolders bring their kit with them when they are granted as a secret.
	kitFolders = map[string]*kit{".ssh": sshKit, ".gnupg": gpgKit}
)

// A grant is what the effects of an approved request add to the usual box.
// [Openings] and the box both go by it, so what is shown is what is opened.
type grant struct {
	network       bool
	kits          []*kit
	variables     []string
	everyVariable bool

	outside []opening

	// Paths, in the workspace or not.
	secretReads, secretChanges, protected, changes []string
}

// An opening is a path beyond the workspace.
type opening struct {
	path string
	use  use
}

// A use of a path takes in those before it.
type use int

const (
	toList use = iota
	toRead
	toWrite
	toDelete
)

var useWords = [...]string{"list ", "read ", "change ", "change or delete "}

func useOf(e action.Effect) use {
	switch {
	case e.Kind == action.Delete:
		return toDelete
	case e.Kind == action.Write:
		return toWrite
	case e.Has(action.NamesOnly) && !e.Has(action.Recursive):
		return toList
	}
	return toRead
}

func grantOf(effects []action.Effect) (g grant) {
	for _, e := range effects {
		switch {
		case e.Has(action.Incidental), e.Has(action.Guard):
		case e.Kind == action.Network:
			g.network = true
			if isGit(e) {
				g.addKits(sshKit, gitKit)
			}
		case e.Kind == action.Secret && e.Target == "$*":
			g.everyVariable = true
		case e.Kind == action.Secret && strings.HasPrefix(e.Target, "$"):
			g.variables = append(g.variables, e.Target[1:])
		case e.Kind == action.Execute || e.Kind == action.Unknown:
		case filepath.IsAbs(e.Target):
			g.addPath(e)
		}
	}
	return g
}

func isGit(e action.Effect) bool {
	program, _, _ := strings.Cut(e.Command, " ")
	return filepath.Base(program) == "git"
}

func (g *grant) addKits(kits ...*kit) {
	for _, k := range kits {
		if !g.has(k) {
			g.kits = append(g.kits, k)
		}
	}
}

func (g *grant) addPath(e action.Effect) {
	path, changes := filepath.Clean(e.Target), useOf(e) >= toWrite
	if changes {
		g.changes = append(g.changes, path)
	}
	if changes && e.Has(action.RunsLater) {
		g.protected = append(g.protected, path)
		// A new repository's first checkout brings whatever protected places it tracks.
		if folder := filepath.Dir(path); filepath.Base(path) == ".git" && isVacant(folder) {
			g.protected = append(g.protected, folder)
		}
	}
	if changes && e.Has(action.Credentials) {
		g.secretChanges = append(g.secretChanges, path)
	}
	// A folder such as the home counts as secret for what it may hold, which is not a grant of that.
	if e.Kind == action.Secret && (action.SecretPath(path) || !isFolder(path)) {
		g.secretReads = append(g.secretReads, path)
		if k := kitFolders[filepath.Base(path)]; k != nil && e.Zone == action.Home {
			g.addKits(k)
		}
		// Git signs with a key's public half, and asks the agent first.
		if isGit(e) && filepath.Base(filepath.Dir(path)) == ".ssh" {
			g.variables, g.outside = append(g.variables, "SSH_AUTH_SOCK"), append(g.outside, opening{path + ".pub", toRead})
		}
	}
	switch {
	case e.Zone == action.Workspace, e.Has(action.Toolchain), fspath.WithinAny(kernelFolders, path):
	case e.Kind == action.Read && e.Zone != action.Home && fspath.WithinAny(systemFolders, path):
	case slices.Contains(tempFolders, path): // the box has its own, and the host's holds others' sockets
	default:
		g.outside = append(g.outside, opening{path, useOf(e)})
	}
}

func isVacant(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return len(entries) == 0
}

func (g grant) has(k *kit) bool { return slices.Contains(g.kits, k) }

// passes reports whether a variable was granted by name.
func (g grant) passes(name string) bool {
	return slices.Contains(g.variables, name) || slices.ContainsFunc(g.kits, func(k *kit) bool { return slices.Contains(k.variables, name) })
}

func (g grant) opensAnything() bool { return g.changes != nil || g.words() != nil }

// needsRoom reports whether the grant changes what is fixed for the life of a box.
func (g grant) needsRoom(s *site) bool {
	return g.network || g.kits != nil || g.passes("SSH_AUTH_SOCK") || slices.ContainsFunc(g.outside, func(o opening) bool { return !s.owns(o.path) })
}

// opened returns the paths of the workspace whose protection is lifted.
func (g grant) opened(s *site) (paths []string) {
	wanted := slices.Clone(g.protected)
	for _, path := range g.changes {
		if fspath.WithinAny(s.spec.ProtectedPaths, path) {
			wanted = append(wanted, path)
		}
	}
	for _, path := range wanted {
		for _, path := range s.lessGuards(path) {
			if s.owns(path) {
				paths = append(paths, path, path+".lock") // git writes by way of the latter
			}
		}
	}
	return sorted(paths)
}

// lessGuards narrows a path to what in it is not Writ's state or hook settings.
// A folder such as .claude gives way to the other protected places in it.
func (s *site) lessGuards(path string) []string {
	if s.isGuard(path) || fspath.HoldsAny(path, s.guarded) || fspath.HoldsAny(path, []string{s.workspace, s.state}) || fspath.Within(path, s.git.Common) && path != s.git.Common {
		return nil
	}
	var below []string
	for _, place := range s.spec.ProtectedPlaces {
		if rest, ok := strings.CutPrefix(place, strings.ToLower(filepath.Base(path))+"/"); ok {
			below = append(below, filepath.Join(path, rest))
		}
	}
	if !slices.ContainsFunc(below, s.isGuard) {
		return []string{path}
	}
	return slices.DeleteFunc(below, s.isGuard)
}

// Openings says in plain words what a command would get beyond the usual box.
func Openings(effects []action.Effect) []string { return grantOf(effects).words() }

func (g grant) words() (lines []string) {
	say := func(when bool, line string) {
		if when && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	say(g.network, "reach any host, and this machine's own ports")
	for _, k := range g.kits {
		say(true, k.words)
	}
	say(g.everyVariable, "see every secret variable")
	for _, name := range g.variables {
		say(true, "see the secret $"+name)
	}
	for _, path := range g.secretReads {
		say(true, "read the secret "+path)
	}
	for _, path := range g.secretChanges {
		say(true, "read and change the secret "+path)
	}
	for _, path := range g.protected {
		say(true, "change "+path+", which other programs will run or obey")
	}
	for _, o := range g.outside {
		line := useWords[o.use] + o.path
		if o.use != toList && isFolder(o.path) {
			line += " and all in it but secrets"
		}
		say(!slices.Contains(slices.Concat(g.secretReads, g.secretChanges, g.protected), o.path), line)
	}
	return lines
}
