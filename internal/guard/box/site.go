package box

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/host/sandbox/protect"
)

// A site is one workspace on this machine, as an agent's environment presents
// it, and the usual box that follows from that. It never changes once made.
type site struct {
	workspace string
	home      string   // as the agent spells it
	homes     []string // resolved
	state     string   // Writ's, resolved
	guarded   []string // by name, and resolved
	folder    string   // see Pool.folder

	read   map[string]string // the variables on which all this depends
	git    *git.Layout
	caches []placedCache
	spec   sandbox.Spec
	view   string // the digest of spec
}

func (p *Pool) newSite(workspace string, env environment) (*site, error) {
	layout, err := git.ReadLayout(workspace)
	if err != nil {
		// Without its settings, there is no telling where the hooks are.
		if _, inRepository := git.TopLevel(workspace); inRepository {
			return nil, fmt.Errorf("read git's settings: %w", err)
		}
		layout = &git.Layout{}
	}
	s := &site{workspace: workspace, git: layout, folder: p.folder(workspace), read: map[string]string{}}
	lookup := func(name string) string {
		s.read[name] = env.get(name)
		return s.read[name]
	}
	s.home = cmp.Or(absolute(lookup("HOME")), p.Dirs.User)
	s.homes = []string{action.OnDisk(s.home), action.OnDisk(p.Dirs.User)}
	s.state = action.OnDisk(p.Dirs.State)
	if s.owns(s.state) {
		return nil, fmt.Errorf("the workspace holds Writ's state, %s: set WRIT_HOME to a folder outside it", s.state)
	}
	s.guarded = []string{p.Dirs.Config, p.Dirs.ConfigFile(), p.Dirs.Policy(), p.Program}
	if p.Guarded != nil {
		s.guarded = append(s.guarded, p.Guarded(s.home, env.asMap())...)
	}
	s.guarded = withTargets(s.guarded)

	v := view{site: s}
	v.hideHomes()
	v.showToolchains(lookup)
	s.caches = v.addCaches(lookup)
	v.hideSecrets()
	v.add(sandbox.Mount{Path: programInside, Source: p.Program})

	s.spec = sandbox.Spec{
		Program: p.Program, Workspace: workspace, GitDir: layout.Own, GitCommonDir: layout.Common,
		Mounts:          v.mounts,
		ProtectedPlaces: action.ProtectedPlaces(),
		ProtectedPaths: slices.DeleteFunc(withTargets(slices.Concat(s.guarded, layout.Obeyed, startupVariables(workspace))), func(path string) bool {
			// WRIT_HOME may be above the workspace; what matters in it is listed apart.
			return !s.owns(path) || path == workspace
		}),
		Unwatched: action.DependencyFolders,
		Latch:     p.Dirs.Latch(),
	}
	s.view = viewDigest(s.spec)
	return s, nil
}

// startupVariables names the file from which Gemini CLI sets its own variables, which can switch
// its hooks off or run code outside the box. A folder of that name is most often Python's.
func startupVariables(workspace string) []string {
	if path := filepath.Join(workspace, ".env"); !isFolder(path) {
		return []string{path}
	}
	return nil
}

// suits reports whether an environment would give the same site.
func (s *site) suits(env environment) bool {
	for name, value := range s.read {
		if env.get(name) != value {
			return false
		}
	}
	return true
}

// owns reports whether a path is in the workspace or its git folders, where
// contained code can write.
func (s *site) owns(path string) bool {
	return fspath.Within(s.workspace, path) || fspath.Within(s.git.Common, path)
}

func (s *site) rules() protect.Rules {
	return protect.Rules{Workspace: s.workspace, GitDir: s.git.Own, GitCommonDir: s.git.Common}
}

// expand gives the absolute path of one in a table, which starts from the home folder.
func (s *site) expand(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.home, path)
}

// shorten spells a path for a message.
func (s *site) shorten(path string) string {
	if rest, ok := strings.CutPrefix(path, s.workspace+string(filepath.Separator)); ok {
		return "./" + rest
	}
	if rest, ok := strings.CutPrefix(path, s.home+string(filepath.Separator)); ok {
		return "~/" + rest
	}
	return path
}

// isGuard reports whether a path is Writ's state or an agent's hook settings.
func (s *site) isGuard(path string) bool {
	scene := action.Scene{Home: s.homes[0], Private: []string{s.state}, Guarded: s.guarded, Files: action.Disk{}}
	e, _ := scene.Touch(action.Access{Kind: action.Write, Path: path})
	return e.Has(action.Guard)
}

// resolveTrusted follows links, but none that contained code could have made:
// a path that passes through the workspace comes back inside it.
func (s *site) resolveTrusted(path string) string {
	return (&action.Scene{Files: trustedFiles{site: s}}).Resolve("", path)
}

type trustedFiles struct {
	action.Disk
	site *site
}

func (f trustedFiles) Lstat(path string) (fs.FileInfo, error) {
	if f.site.owns(path) {
		return nil, fs.ErrPermission
	}
	return os.Lstat(path)
}

func withTargets(paths []string) (all []string) {
	for _, path := range paths {
		if path = absolute(path); path != "" {
			all = append(all, path, action.OnDisk(path))
		}
	}
	return sorted(all)
}

// absolute cleans an absolute path, and gives nothing for any other.
func absolute(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
