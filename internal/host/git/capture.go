package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A Capture is the work tree at one moment. Its lists are sorted.
type Capture struct {
	Tree       string
	Ignored    []string // there but left out, skipped files too; a folder ends in a slash
	Submodules []string // a checkout has an empty folder for each
	Inexact    []Inexact
}

// An Inexact is a path whose content the tree may not show. For a file or a
// folder that could not be taken, the tree has what the base has.
type Inexact struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// A survey is one capture, with all that it rests on.
type survey struct {
	*Store
	began       time.Time
	base        *listing
	staged      *staging
	conventions conventions
	skip        func(path string) bool
	work        runner

	found     []candidate
	files     map[string]entry
	rules     map[string]fingerprint // of each .gitattributes
	watched   []folder
	skips     map[string]bool // what skip said
	nested    []nested
	unsettled bool // something may differ next time although no fingerprint does
	result    Capture
}

// Capture returns the tree that `git add -A && git commit` would give now, if the
// files of base, a tree from Import, were tracked too. It takes each file as it is,
// whatever the index claims. An untracked file for which skip is true is never read.
func (s *Store) Capture(ctx context.Context, base string, skip func(path string) bool) (Capture, error) {
	if skip == nil {
		skip = func(string) bool { return false }
	}
	v := &survey{Store: s, began: time.Now(), skip: skip, rules: map[string]fingerprint{}, skips: map[string]bool{}}
	untouched := make(chan bool, 1)
	go func(last *survey) { untouched <- last != nil && last.base.id == base && last.untouched(ctx) }(s.last)
	var errs [3]error
	v.conventions, errs[0] = s.readConventions(ctx)
	v.staged, errs[1] = s.readStaging(ctx)
	v.base, errs[2] = s.list(ctx, base)
	same := <-untouched
	if err := errors.Join(errs[:]...); err != nil {
		return Capture{}, err
	}
	if !same || !s.last.holdsFor(ctx, v) {
		s.last = nil
		if err := v.take(ctx); err != nil {
			return Capture{}, err
		}
		s.last = v
	}
	c := s.last.result
	c.Ignored, c.Submodules, c.Inexact = slices.Clone(c.Ignored), slices.Clone(c.Submodules), slices.Clone(c.Inexact)
	return c, nil
}

// untouched reports whether every file and folder still has the fingerprint that the survey saw.
func (v *survey) untouched(ctx context.Context) bool {
	var touched atomic.Bool
	touched.Store(v.unsettled)
	err := inParallel(ctx, len(v.watched), func(i int) {
		if f := v.watched[i]; !touched.Load() {
			if prints, err := fingerprints(v.repository.Dir+"/"+f.path, f.names); err != nil || !slices.Equal(prints, f.prints) {
				touched.Store(true)
			}
		}
	})
	return err == nil && !touched.Load()
}

// holdsFor reports whether, of the same files, the next survey would make the same.
func (v *survey) holdsFor(ctx context.Context, next *survey) bool {
	if v.conventions != next.conventions || v.staged != next.staged || !slices.Contains(v.kept.Bases, v.base.id) {
		return false
	}
	for path, skipped := range v.skips {
		if next.skip(path) != skipped {
			return false
		}
	}
	return !slices.ContainsFunc(v.nested, func(n nested) bool { return next.inspectNested(ctx, n.path) != n })
}

func (v *survey) take(ctx context.Context) (err error) {
	if v.work, err = v.workIn(v.repository.Dir, v.conventions); err != nil {
		return err
	}
	v.files, v.found = make(map[string]entry, len(v.base.files)), make([]candidate, 0, len(v.base.files))
	if err := v.walk(ctx); err != nil {
		return err
	}
	blobs, err := v.storeFiles(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(v.addSparse(ctx), v.dropOldSubmodules(), ctx.Err()); err != nil {
		return err
	}
	tree, err := v.writeTree(v.files)
	if err != nil {
		return err
	}
	v.memory.Blobs, v.found, v.result.Tree = blobs, nil, tree.id
	for path, e := range v.files {
		if e.Mode == modeSubmodule {
			v.result.Submodules = append(v.result.Submodules, path)
		}
	}
	slices.Sort(v.result.Ignored)
	slices.Sort(v.result.Submodules)
	slices.SortFunc(v.result.Inexact, func(a, b Inexact) int { return cmp.Compare(a.Path, b.Path) })
	return v.keep(ctx, v.base.id, tree.id)
}

// giveUp reports a file, or a folder with its slash, and puts the base's in its place.
func (v *survey) giveUp(path, why string) {
	v.result.Inexact = append(v.result.Inexact, Inexact{path, why})
	if e, ok := v.base.files[path]; ok {
		v.files[path] = e
	} else if strings.HasSuffix(path, "/") && v.base.folders[path] != "" {
		for below, e := range v.base.files {
			if strings.HasPrefix(below, path) {
				v.files[below] = e
			}
		}
	}
}

func (v *survey) unreadable(path string, err error) {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	v.unsettled = true
	v.giveUp(path, "it cannot be read: "+err.Error())
}

// addSparse adds the files that a sparse checkout leaves off the disk, as the index has them.
func (v *survey) addSparse(ctx context.Context) error {
	if !v.conventions.Sparse {
		return nil // the mark alone must not hide a deletion
	}
	onDisk := map[string]bool{}
	for _, f := range v.watched {
		onDisk[f.path] = true
	}
	var changed, blobs []string
	for _, path := range v.staged.sparse {
		taken := onDisk[path+"/"] && v.staged.files[path].Mode != modeSubmodule
		for end := len(path); end > 0 && !taken; end = strings.LastIndexByte(path[:end], '/') {
			_, taken = v.files[path[:end]]
		}
		switch e := v.staged.files[path]; {
		case taken:
		case e == v.base.files[path] || e.Mode == modeSubmodule:
			v.files[path] = e
		default:
			changed, blobs = append(changed, path), append(blobs, e.ID)
		}
	}
	has, err := v.borrow(ctx, blobs)
	for _, path := range changed {
		if e := v.staged.files[path]; has[e.ID] {
			v.files[path] = e
		} else {
			v.unsettled = true
			v.giveUp(path, "it is not checked out, and the repository has no true copy of it")
		}
	}
	return err
}
