package snapshot

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// maxDepth keeps an endless nest of folders from using up descriptors.
const maxDepth = 128

// A Ruling says how a snapshot treats a name.
type Ruling uint8

// The rulings.
const (
	Plain    Ruling = iota // save it, and do not ask again
	Save                   // save it this time
	Withhold               // note it as [Secret] or [Rebuilt]
	Skip                   // behave as if it were not there
)

// Rules decide what is saved. They are told what a name is, and whether the
// last walk saved it. They are called concurrently.
type Rules func(path Path, kind Kind, held bool) Ruling

// A selection is the names to visit in a folder. Nil means all, at every depth.
type selection map[string]selection

// A walk brings a tree of nodes up to date, in place.
type walk struct {
	pack    *pack
	rules   Rules
	began   time.Time
	helpers chan struct{}

	mu      sync.Mutex
	unsaved []Path
	err     error
}

func newWalk(pack *pack, rules Rules) *walk {
	return &walk{pack: pack, rules: rules, began: time.Now(), helpers: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
}

func (w *walk) run(tree *node, roots selection) (Capture, error) {
	tree.relist(slices.Collect(maps.Keys(roots)))
	w.visitChildren(top, Path{}, tree, roots, true)
	tree.Kind = Folder
	slices.SortFunc(w.unsaved, Path.Compare)
	return Capture{tree.Hash, w.unsaved}, w.err
}

// relist gives a folder these children, keeping what is known of those it had.
func (n *node) relist(names []string) {
	slices.Sort(names)
	names = slices.Compact(names)
	known := n.children
	n.children = make([]node, len(names))
	for i, name := range names {
		for len(known) > 0 && known[0].name < name {
			known = known[1:]
		}
		if n.children[i].name = name; len(known) > 0 && known[0].name == name {
			n.children[i] = known[0]
		}
	}
}

func (w *walk) visitChildren(dir handle, at Path, n *node, only selection, relisted bool) {
	var changed atomic.Bool
	var helping sync.WaitGroup
	visit := func(child *node) {
		before := child.Entry
		if w.visit(dir, at, child, only[child.name]); child.Entry != before {
			changed.Store(true)
		}
	}
	for i := range n.children {
		child := &n.children[i]
		if child.Kind != File && w.hire() {
			helping.Go(func() { visit(child); <-w.helpers })
		} else {
			visit(child)
		}
	}
	helping.Wait()
	if !relisted && !changed.Load() {
		return
	}
	listed := len(n.children)
	n.children = slices.DeleteFunc(n.children, func(child node) bool { return child.Kind == Absent })
	if len(n.children) < listed {
		n.stamp = stamp{} // a skipped name must be met again
	}
	var err error
	if n.Hash, err = w.pack.putFolder(n.children); err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.err = err
	}
}

func (w *walk) hire() bool {
	select {
	case w.helpers <- struct{}{}:
		return true
	default:
		return false
	}
}

func (w *walk) visit(dir handle, parent Path, n *node, only selection) {
	st, err := dir.stat(n.name)
	if err == nil {
		err = w.update(dir, parent, n, st, only)
	}
	switch {
	case gone(err):
		*n = node{name: n.name}
	case err != nil:
		*n = node{name: n.name, Entry: unsaved(st)}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.unsaved = append(w.unsaved, parent.Child(n.name))
	}
}

func (w *walk) update(dir handle, parent Path, n *node, st status, only selection) (err error) {
	ruling := Plain
	if held := n.Kind == st.kind; !held || !n.plain {
		ruling = w.rules(parent.Child(n.name), st.kind, held)
	}
	kind := st.kind
	switch {
	case ruling == Skip:
		kind = Absent
	case ruling == Withhold && kind == File:
		kind = Secret
	case ruling == Withhold && kind == Folder:
		kind = Rebuilt
	}
	if n.Kind != kind {
		*n = node{name: n.name, Entry: Entry{Kind: kind}}
	}
	if kind == Absent || kind == Rebuilt {
		return nil
	}
	stale := n.stamp != st.stamp
	n.plain, n.Mode, n.stamp = ruling == Plain, st.mode, st.stamp
	if stale && !st.stamp.settledBy(w.began) {
		n.stamp = stamp{}
	}
	switch {
	case kind == Folder:
		err = w.descend(dir, parent.Child(n.name), n, st, only, stale)
	case stale && kind == Secret:
		n.Hash, err = digest(dir, n.name, st)
	case stale && kind != Special:
		n.Hash, err = w.pack.save(dir, n.name, st)
	}
	return err
}

func (w *walk) descend(parent handle, at Path, n *node, st status, only selection, stale bool) error {
	if strings.Count(at.Rel, "/") >= maxDepth {
		return errTooMuch
	}
	dir, leave, err := parent.enter(n.name, st, toList)
	if err != nil {
		return err
	}
	defer leave()
	if only != nil {
		n.relist(slices.Collect(maps.Keys(only)))
	} else if stale {
		names, err := dir.names()
		if err != nil {
			return err
		}
		n.relist(names)
	}
	w.visitChildren(dir, at, n, only, stale)
	return nil
}
