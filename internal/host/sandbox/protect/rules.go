// Package protect decides whether contained code may change a path, nearly
// always from its name alone. Paths are clean, absolute and free of symbolic links.
package protect

import (
	"slices"
	"strings"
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
	case WithinAny(fold(path), r.paths):
		return true
	case r.InGit(path):
		return r.protectsInGit(path)
	case !Within(path, r.Workspace):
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
	if Within(r.Workspace, path) || Within(r.GitCommonDir, path) {
		return true
	}
	return !r.IsOpened(path) && AnyWithin(r.paths, fold(path))
}

// Redirects reports whether a symbolic link at path would give a protected path other content.
func (r Rules) Redirects(path string) bool {
	return !r.IsOpened(path) && (r.InGit(path) || r.Pins(path) || len(r.Held(path)) > 0)
}

// Watches reports whether path is in the workspace, and not in or at an unwatched folder.
func (r Rules) Watches(path string) bool {
	if !Within(path, r.Workspace) {
		return false
	}
	names := path[len(r.Workspace):] + "/"
	return r.watchedPart(names) == names
}

// IsOpened reports whether protection is lifted at path.
func (r Rules) IsOpened(path string) bool { return WithinAny(path, r.Opened) }

// watchedPart cuts "/a/b/c/" short before its first unwatched folder.
func (r Rules) watchedPart(names string) string {
	for _, folder := range r.Unwatched {
		if i := strings.Index(names, "/"+folder+"/"); i >= 0 {
			names = names[:i+1]
		}
	}
	return names
}

// Within reports whether path is dir or lies below it. Nothing is within "".
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || rest[0] == '/' || dir == "/")
}

// WithinAny reports whether path is within one of dirs.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// AnyWithin reports whether one of paths is within dir.
func AnyWithin(paths []string, dir string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return Within(path, dir) })
}

func fold(path string) string { return strings.ToLower(strings.ToUpper(path)) }
