package shell

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/value"
)

// A world is one state that the shell could be in. It is never changed in place.
type world struct {
	dir      string // as $PWD would give it; empty if unknown
	bindings []binding
}

// A binding is what the command itself has given a name.
type binding struct {
	name     string
	values   []value.Value // one, unless it is an array
	array    bool
	partial  bool // it may not have been set, and then has its inherited value
	function *function
}

// These share the list of bindings, under names that no variable can have.
const (
	positional     = "@"
	folderStack    = "pushd()"
	functionSuffix = " ()"
)

func (w world) lookup(name string) (binding, bool) {
	for _, b := range w.bindings {
		if b.name == name {
			return b, true
		}
	}
	return binding{name: name}, false
}

// list returns the elements of an array, which are unknown unless the command has set them.
func (w world) list(name string) []value.Value {
	if b, found := w.lookup(name); found {
		return b.values
	}
	return []value.Value{{Splits: true}}
}

func (w world) without(name string) world {
	w.bindings = slices.DeleteFunc(slices.Clone(w.bindings), func(b binding) bool { return b.name == name })
	return w
}

func (w world) with(b binding) world {
	i, found := slices.BinarySearchFunc(w.bindings, b.name, func(b binding, name string) int { return strings.Compare(b.name, name) })
	w.bindings = append(make([]binding, 0, len(w.bindings)+1), w.bindings...)
	if found {
		w.bindings[i] = b
	} else {
		w.bindings = slices.Insert(w.bindings, i, b)
	}
	return w
}

// set gives a variable a value. Of an array, that changes one element only.
func (w world) set(name string, v value.Value) world {
	b := binding{name: name, values: []value.Value{v}}
	if old, _ := w.lookup(name); old.array {
		b = old.either(b)
	}
	return w.with(b)
}

func (w world) setList(name string, values []value.Value) world {
	return w.with(binding{name: name, values: values, array: true})
}

func (b binding) equal(other binding) bool {
	return b.name == other.name && b.array == other.array && b.partial == other.partial && b.function == other.function && sameValues(b.values, other.values)
}

// sameValues is quick for the usual case, in which two worlds share one list.
func sameValues(a, b []value.Value) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// either returns a binding that allows for both.
func (b binding) either(other binding) binding {
	if b.equal(other) {
		return b
	}
	merged := binding{name: b.name, array: b.array || other.array}
	merged.partial = b.mayBeInherited() || other.mayBeInherited()
	if !merged.array && len(b.values) == 1 && len(other.values) == 1 {
		merged.values = []value.Value{value.Either(b.values[0], other.values[0])}
	} else {
		merged.values = []value.Value{{Splits: true, Taint: value.TaintOf(b.values) | value.TaintOf(other.values)}}
	}
	return merged
}

func (b binding) mayBeInherited() bool { return b.partial || b.values == nil && !b.array }

func (w world) equal(other world) bool {
	return w.dir == other.dir && slices.EqualFunc(w.bindings, other.bindings, binding.equal)
}

// either returns a world that allows for both.
func (w world) either(other world) world {
	if w.dir != other.dir {
		w.dir = ""
	}
	merged := world{dir: w.dir}
	for _, b := range w.bindings {
		theirs, _ := other.lookup(b.name)
		merged.bindings = append(merged.bindings, b.either(theirs))
	}
	for _, b := range other.bindings {
		if ours, found := w.lookup(b.name); !found {
			merged = merged.with(b.either(ours))
		}
	}
	return merged
}

// worlds are the states that the shell could be in at one point.
type worlds []world

// maxWorlds is how many are told apart before they are merged.
const maxWorlds = 8

func (ws worlds) or(others worlds) worlds {
	if len(ws) == 0 {
		return others
	}
	for _, other := range others {
		if !slices.ContainsFunc(ws, other.equal) {
			ws = append(slices.Clip(ws), other)
		}
	}
	if len(ws) > maxWorlds {
		return ws.merged()
	}
	return ws
}

// merged returns one world for each folder, or if those are still many, one for all.
func (ws worlds) merged() worlds {
	var byFolder worlds
	for _, w := range ws {
		if i := slices.IndexFunc(byFolder, func(seen world) bool { return seen.dir == w.dir }); i >= 0 {
			byFolder[i] = byFolder[i].either(w)
		} else {
			byFolder = append(byFolder, w)
		}
	}
	if len(byFolder) <= maxWorlds/2 {
		return byFolder
	}
	all := byFolder[0]
	for _, w := range byFolder[1:] {
		all = all.either(w)
	}
	return worlds{all}
}

func (ws worlds) each(change func(world) world) (changed worlds) {
	for _, w := range ws {
		changed = changed.or(worlds{change(w)})
	}
	return changed
}

// An outcome is the worlds that follow a command, by its exit status.
type outcome struct{ ok, failed worlds }

// eitherWay is the outcome of a command that changes nothing more, and may fail.
func eitherWay(ws worlds) outcome { return outcome{ws, ws} }

func (o outcome) all() worlds { return o.ok.or(o.failed) }

func (o outcome) or(other outcome) outcome {
	return outcome{o.ok.or(other.ok), o.failed.or(other.failed)}
}
