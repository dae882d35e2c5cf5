package trace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
	"github.com/writ/writ/internal/host/fspath"
)

// Nothing outside the workspace can be proved harmless, so a walk there only
// looks around for what is evident.
const (
	namesInside  = 1_000_000
	namesOutside = 2_000
	// maxChanged is how many of a listing's ordinary paths are shown as changed.
	maxChanged = 16
)

// A hit is a path that a listing may print.
type hit struct {
	value.Entry
	file    string // absolute, with the links above it followed
	certain bool
}

// readListed records a read of each of a listing's paths, or a search of each.
func (t *Trace) readListed(at Site, l *value.Listing, search *action.Search) (taint value.Taint) {
	var notable []hit
	t.walk(at, l, func(h hit) {
		if h.Type.IsDir() && search != nil || h.Type&fs.ModeSymlink != 0 || !h.Type.IsDir() && t.confidential(h.file) {
			notable = append(notable, h)
		}
	})
	for _, root := range l.Roots {
		t.touch(Site{l.Dir, at.Command, at.Source}, value.Of(root), action.Access{Kind: action.Read, Recursive: true})
	}
	searched := ""
	for _, h := range t.unignored(l, notable) {
		switch path := value.Of(h.file); {
		case search == nil && !t.IsDir("", path):
			taint |= t.Read(at, path).Taint
		case search != nil && (!fspath.Within(searched, h.file) || h.Type&fs.ModeSymlink != 0):
			taint |= t.Search(at, path, *search)
			searched = h.file
		}
	}
	return taint
}

func (t *Trace) confidential(file string) bool {
	return action.SecretPath(file) || fspath.WithinAny(t.Scene.Private, file)
}

// listListed records a look at each of a listing's paths.
func (t *Trace) listListed(at Site, l *value.Listing, how Manner) {
	t.walk(at, l, func(h hit) {
		if h.Type&fs.ModeSymlink != 0 {
			t.List(at, value.Of(h.file), how)
		}
	})
}

// changeListed records a change to each of a listing's paths. Most listings
// depend on more than names, so the targets stay unknown beside those found.
func (t *Trace) changeListed(at Site, l *value.Listing, access action.Access) {
	t.touch(at, value.Value{}, access)
	for _, root := range l.Roots {
		within := action.Access{Kind: access.Kind, Dir: l.Dir, Path: root, Recursive: l.Whole && !l.Thinned}
		if e, ok := t.Scene.Touch(within); ok && (within.Recursive || e.Zone != action.Workspace) {
			t.Add(at, e)
		}
	}
	var certain []hit
	t.walk(at, l, func(h hit) {
		if h.certain && len(certain) < namesOutside {
			certain = append(certain, h)
		}
	})
	for i, h := range t.unignored(l, certain) {
		access.Path = h.file
		e, ok := t.Scene.Touch(access)
		if ok && t.Step() && (i < maxChanged || e.Has(action.Guard) || e.Has(action.Vital)) {
			t.Add(at, e)
		}
	}
}

func (t *Trace) unignored(l *value.Listing, hits []hit) []hit {
	if !l.SkipsIgnored || len(hits) == 0 {
		return hits
	}
	files := make([]string, len(hits))
	for i, h := range hits {
		files[i] = h.file
	}
	ignored, err := t.Scene.Git.Ignored(l.Dir, files)
	if err != nil {
		return hits
	}
	var tracked []string
	if l.Indexed {
		if tracked, err = t.Scene.Git.TrackedSecrets(l.Dir); err != nil {
			return hits
		}
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return ignored[h.file] && !slices.Contains(tracked, h.file) })
}

// Vet checks, unless that has been done, that a listing's paths would reach a program intact.
func (t *Trace) Vet(at Site, l *value.Listing) {
	if t.lastWalked != l {
		t.walk(at, l, func(hit) {})
	}
}

// walk visits what a listing may print, and records any reason to doubt that
// the program at the site would be given just those paths.
func (t *Trace) walk(at Site, l *value.Listing, visit func(hit)) {
	if t.lastWalked = l; at.Dir != l.Dir || l.Dir == "" {
		t.Unknown(at, "the paths were listed in another folder")
	}
	for _, root := range l.Roots {
		file, ok := t.Resolve(l.Dir, value.Of(root))
		info, err := t.Scene.Files.Lstat(file)
		if !ok || err != nil {
			continue
		}
		w := listingWalk{trace: t, at: at, listing: l, visit: visit, allowance: namesOutside}
		if t.Scene.Zone(file) == action.Workspace {
			w.allowance = namesInside
		}
		w.entry(value.Entry{Path: root, Type: info.Mode().Type()}, file)
		if w.allowance < 0 {
			t.Unknown(at, "too many files to check")
		}
	}
}

type listingWalk struct {
	trace     *Trace
	at        Site
	listing   *value.Listing
	visit     func(hit)
	allowance int
	misread   bool
}

func (w *listingWalk) entry(e value.Entry, file string) {
	printed, descend := w.listing.Judge(e)
	if printed != value.No {
		if !w.misread && (strings.ContainsAny(e.Path, w.listing.Breaks) || e.Path[0] == '-') {
			w.misread = true
			w.trace.Unknown(w.at, "the name "+value.Of(e.Path).String()+" would be taken for something else")
		}
		w.visit(hit{e, file, printed == value.Yes && !w.listing.Thinned})
	}
	if !descend || !e.Type.IsDir() || w.trace.Hurried() {
		return
	}
	parent := strings.TrimSuffix(e.Path, "/") + "/"
	if w.listing.Bare {
		parent = strings.TrimPrefix(parent, "./")
	}
	entries, _ := w.trace.Scene.Files.ReadDir(file)
	for _, child := range entries {
		if w.allowance--; w.allowance < 0 {
			return
		}
		below := value.Entry{Path: parent + child.Name(), Depth: e.Depth + 1, Type: child.Type()}
		w.entry(below, filepath.Join(file, child.Name()))
	}
}
