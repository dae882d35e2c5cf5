// Package behavior runs one check in a clean, contained copy of a tree, and
// notices changes to the installed dependencies that the check relies on.
package behavior

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

var (
	// dependencyNames are patterns for what package managers install.
	dependencyNames = []string{
		"node_modules", "bower_components", "jspm_packages", ".yarn", ".pnp.cjs", ".pnp.loader.mjs", ".pnp.data.json",
		".tox", ".nox", ".eggs", "__pypackages__", "site-packages", ".pixi", "*.egg-info", "*.dist-info",
		"vendor", "Pods", "lua_modules", ".terraform",
	}
	// environmentMarks are at the top of an environment, whatever its name.
	environmentMarks = []string{"pyvenv.cfg", "conda-meta"}
	// besideManifest are names too common to count without a certain file next to them.
	besideManifest = map[string]string{"deps": "mix.exs", ".bundle": "Gemfile"}

	// toolCaches are what tools write among dependencies as they run. Each has
	// the name of the folder that it must be in, if that matters.
	toolCaches = map[string]string{
		"__pycache__": "", ".pytest_cache": "", ".mypy_cache": "", ".ruff_cache": "", ".DS_Store": "",
		".cache": "node_modules", ".vite": "node_modules", ".vite-temp": "node_modules", ".vitest": "node_modules",
		".tmp": "node_modules", ".astro": "node_modules",
	}
)

// Installed picks the installed dependencies out of a workspace's ignored
// paths, which are relative, with a slash after a folder. It returns them
// sorted and without that slash. A few, such as Yarn's .pnp.cjs, are files.
func Installed(workspace string, ignored []string) []string {
	var found []string
	for _, entry := range ignored {
		name, isFolder := strings.CutSuffix(entry, "/")
		parent, base := path.Dir(name), path.Base(name)
		manifest := besideManifest[base]
		switch {
		case !isInside(name), isToolCache(path.Base(parent), base):
		case isDependencyName(base), isFolder && isEnvironment(workspace, name),
			isFolder && manifest != "" && fspath.Exists(filepath.Join(workspace, parent, manifest)):
			found = append(found, name)
		case isDependencyName(path.Base(parent)), parent != "." && isEnvironment(workspace, parent):
			found = append(found, name) // of a folder that is not ignored as a whole
		case isFolder:
			found = append(found, environmentsIn(workspace, name)...)
		}
	}
	return outermost(found)
}

func isDependencyName(name string) bool {
	return slices.ContainsFunc(dependencyNames, func(pattern string) bool {
		ending, wild := strings.CutPrefix(pattern, "*")
		return name == pattern || wild && strings.HasSuffix(name, ending)
	})
}

func isToolCache(parent, name string) bool {
	in, known := toolCaches[name]
	return known && (in == "" || in == parent)
}

func isEnvironment(workspace, folder string) bool {
	return slices.ContainsFunc(environmentMarks, func(mark string) bool { return fspath.Exists(filepath.Join(workspace, folder, mark)) })
}

// environmentsIn finds those that are kept together, as direnv keeps them.
func environmentsIn(workspace, folder string) (found []string) {
	entries, _ := os.ReadDir(filepath.Join(workspace, folder))
	for _, entry := range entries {
		if name := path.Join(folder, entry.Name()); entry.IsDir() && isEnvironment(workspace, name) {
			found = append(found, name)
		}
	}
	return found
}

func isInside(name string) bool { return filepath.IsLocal(name) && path.Clean(name) != "." }

// outermost sorts paths, and drops those that another holds.
func outermost(names []string) (kept []string) {
	taken := map[string]bool{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		above := name
		for above != "." && !taken[above] {
			above = path.Dir(above)
		}
		if above == "." {
			kept, taken[name] = append(kept, name), true
		}
	}
	return kept
}

// reachable returns the outermost of the paths that exist, with no link on the
// way to them. Surveys and checks must agree on these.
func reachable(workspace string, names []string) ([]string, error) {
	var present []string
	for _, name := range names {
		if !isInside(name) {
			return nil, fmt.Errorf("%q is not inside the workspace", name)
		}
		name = path.Clean(filepath.ToSlash(name))
		if fspath.Exists(filepath.Join(workspace, name)) && onlyFolders(workspace, path.Dir(name)) {
			present = append(present, name)
		}
	}
	return outermost(present), nil
}

func onlyFolders(top, folder string) bool {
	for ; folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(top, folder)); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}
