package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Layout is where the git of one folder keeps and finds things, and how the
// user has set it up.
type Layout struct {
	// Own and Common are as [StateFolders] gives them, or empty with no repository.
	Own, Common string
	// Hooks is the folder of hooks, which core.hooksPath may have moved anywhere.
	Hooks string
	// Obeyed are the paths, present or not, that git would run or take
	// settings from, besides the usual ones in its own folder.
	Obeyed []string
	// Borrowed are the object stores of other repositories that this one relies on.
	Borrowed []string
	// Global are the user's settings, with includes followed as they apply here.
	Global []Setting
	// Excludes and Attributes are the user's own files of such rules.
	Excludes, Attributes string

	sources stamps
}

// ReadLayout asks git about the work tree at root, which need not be a repository.
func ReadLayout(root string) (*Layout, error) {
	userFolder := expand("", "~/.config/git")
	if xdg := os.Getenv("XDG_CONFIG_HOME"); xdg != "" {
		userFolder = filepath.Join(xdg, "git")
	}
	l := &Layout{
		Excludes:   filepath.Join(userFolder, "ignore"),
		Attributes: filepath.Join(userFolder, "attributes"),
		sources:    stamp(filepath.Join(root, ".git"), expand("", "~/.gitconfig"), filepath.Join(userFolder, "config")),
	}
	if own, common, ok := StateFolders(root); ok {
		l.Own, l.Common, l.Hooks = own, common, filepath.Join(common, "hooks")
		maps.Copy(l.sources, stamp(filepath.Join(common, "config"), filepath.Join(own, "config.worktree")))
		l.readAlternates()
	}
	output, err := run(root, "", "config", "--list", "--show-scope", "--show-origin", "-z")
	if err != nil {
		return nil, err
	}
	for entry := fields(output); len(entry) >= 3; entry = entry[3:] {
		if origin, ok := strings.CutPrefix(entry[1], "file:"); ok {
			key, value, valued := strings.Cut(entry[2], "\n")
			if !valued {
				value = "true"
			}
			l.note(root, entry[0], expand(root, origin), Setting{key, value})
		}
	}
	usual := []string{filepath.Join(l.Common, "config"), filepath.Join(l.Own, "config.worktree"), filepath.Join(l.Common, "hooks")}
	l.Obeyed = slices.DeleteFunc(append(l.Obeyed, l.Hooks), func(path string) bool {
		return path == "" || slices.Contains(usual, path)
	})
	slices.Sort(l.Obeyed)
	l.Obeyed = slices.Compact(l.Obeyed)
	maps.Copy(l.sources, stamp(l.Excludes, l.Attributes))
	return l, nil
}

func (l *Layout) note(root, scope, origin string, s Setting) {
	l.Obeyed = append(l.Obeyed, origin)
	switch generalKey(s.Key) {
	case "core.hookspath":
		if s.Value != "" && s.Value != os.DevNull {
			l.Hooks = expand(root, s.Value)
		}
	case "core.excludesfile":
		l.Excludes = expand(root, s.Value)
	case "core.attributesfile":
		l.Attributes = expand(root, s.Value)
	case "core.fsmonitor":
		if strings.Contains(s.Value, "/") {
			l.Obeyed = append(l.Obeyed, expand(root, s.Value))
		}
	case "include.path", "includeif.*.path":
		included := expand(filepath.Dir(origin), s.Value)
		l.Obeyed = append(l.Obeyed, included)
		maps.Copy(l.sources, stamp(included))
	}
	if scope == "global" {
		l.Global = append(l.Global, s)
	}
}

func (l *Layout) readAlternates() {
	objects := filepath.Join(l.Common, "objects")
	list := filepath.Join(objects, "info", "alternates")
	if info, err := os.Lstat(list); err != nil || !info.Mode().IsRegular() {
		return
	}
	data, _ := os.ReadFile(list)
	for line := range strings.Lines(string(data)) {
		if store := filepath.Clean(expand(objects, strings.TrimSpace(line))); filepath.Base(store) == "objects" && store != objects {
			l.Borrowed = append(l.Borrowed, store)
		}
	}
}

// Stale reports whether a file behind the layout has changed. It runs no git.
func (l *Layout) Stale() bool { return l.sources.changed() }

// Obeyed returns the paths of that name from the layout of the work tree at root.
func (in *Inspector) Obeyed(root string) ([]string, error) {
	if known, ok := in.layouts.Load(root); ok && !known.(*Layout).Stale() {
		return known.(*Layout).Obeyed, nil
	}
	layout, err := ReadLayout(root)
	if err != nil {
		return nil, err
	}
	in.layouts.Store(root, layout)
	return layout.Obeyed, nil
}
