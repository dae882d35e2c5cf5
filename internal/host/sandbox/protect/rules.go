// Package protect decides whether contained code may change a path, nearly
// always from its name alone. Paths are clean, absolute and free of symbolic links.
package protect

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

// Rules say what is protected. Case is dropped in whatever forbids, because
// some file systems drop it, and kept in whatever allows.
type Rules struct {
	Workspace            string
	GitDir, GitCommonDir string
	Places               []string // runs of lower-case names, at any depth; the last may start with "*"
	Unwatched            []string // names of folders below which Places do not count
	Opened               []string // paths at and below which nothing is protected

	paths []string // folded
}

// With returns rules that also protect these paths and all below them.
func (r Rules) With(paths ...string) Rules {
	r.paths = slices.Clip(r.paths)
	for _, path := range paths {
		r.paths = append(r.paths, fold(path))
	}
	return r
}

// Protects reports whether path may be neither changed nor created.
func (r Rules) Protects(path string) bool {
	switch {
	case r.IsOpened(path):
		return false
	case fspath.WithinAny(r.paths, fold(path)):
		return true
	case r.InGit(path):
		return r.protectsInGit(path)
	case !fspath.Within(r.Workspace, path):
		return false
	}
	names := path[len(r.Workspace):] + "/"
	// With a HEAD of its own the workspace could pass for a bare repository.
	if folded := fold(names); strings.Contains(folded, "/.git/") || folded == "/head/" || r.InStrayGit(path) {
		return true
	}
	watched := fold(r.watchedPart(names))
	return slices.ContainsFunc(r.Places, func(place string) bool { return passesThrough(watched, place) })
}

// passesThrough reports whether "/a/b/c/" has a place in it.
func passesThrough(names, place string) bool {
	folder, ending, wild := strings.Cut(place, "*")
	if !wild {
		return strings.Contains(names, "/"+place+"/")
	}
	i := strings.LastIndex(strings.TrimSuffix(names, "/"), "/")
	return strings.HasSuffix(names, ending+"/") && strings.HasSuffix(names[:i+1], "/"+folder)
}

// Held returns the protected places that path is the beginning of, relative to
// it. For ".github" one is "workflows".
func (r Rules) Held(path string) (held []string) {
	if !r.Watches(path) {
		return nil
	}
	names := fold(path[len(r.Workspace):])
	for _, place := range r.Places {
		for i, c := range place {
			if c == '/' && strings.HasSuffix(names, "/"+place[:i]) {
				held = append(held, place[i+1:])
			}
		}
	}
	return held
}

// Pins reports whether moving path would carry a protected path, or the whole
// workspace, away from the name by which it is known.
func (r Rules) Pins(path string) bool {
	if fspath.Within(path, r.Workspace) || fspath.Within(path, r.GitCommonDir) {
		return true
	}
	return !r.IsOpened(path) && fspath.HoldsAny(fold(path), r.paths)
}

// Redirects reports whether a symbolic link at path would give a protected path other content.
func (r Rules) Redirects(path string) bool {
	return !r.IsOpened(path) && (r.InGit(path) || r.Pins(path) || len(r.Held(path)) > 0)
}

// Watches reports whether path is in the workspace, and not in or at an unwatched folder.
func (r Rules) Watches(path string) bool {
	if !fspath.Within(r.Workspace, path) {
		return false
	}
	names := path[len(r.Workspace):] + "/"
	return r.watchedPart(names) == names
}

// IsOpened reports whether protection is lifted at path.
func (r Rules) IsOpened(path string) bool { return fspath.WithinAny(r.Opened, path) }

// watchedPart cuts "/a/b/c/" short before its first unwatched folder.
func (r Rules) watchedPart(names string) string {
	for _, folder := range r.Unwatched {
		if i := strings.Index(names, "/"+folder+"/"); i >= 0 {
			names = names[:i+1]
		}
	}
	return names
}

func fold(path string) string { return strings.ToLower(strings.ToUpper(path)) }
