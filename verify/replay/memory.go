package replay

import (
	"hash/maphash"

	"github.com/writ/writ/verify/canonical"
)

// A fingerprint stands for strings of any length. Its seeds are new in each
// process, so a package cannot aim for a collision, and chance gives one in
// fewer than one in a million of the largest replays.
type fingerprint uint64

var seeds = [...]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed(), maphash.MakeSeed(), maphash.MakeSeed()}

func printOf(strings ...canonical.Value) (f fingerprint) {
	for i, s := range strings {
		f ^= fingerprint(maphash.Bytes(seeds[i], s.Spelling()))
	}
	return f
}

// then extends the fingerprint of a list.
func (f fingerprint) then(next fingerprint) fingerprint {
	return fingerprint(maphash.Comparable(seeds[0], [2]fingerprint{f, next}))
}

// reach is how many records back a call is remembered.
const reach = 200_000

// A window remembers values for [reach] records. It has two generations, and drops the older whole.
type window[T any] struct {
	young, old map[fingerprint]noted[T]
	began      uint64 // the index from which young has been filled
}

type noted[T any] struct {
	index uint64
	value T
}

func (w *window[T]) find(key fingerprint, now uint64) (noted[T], bool) {
	entry, ok := w.young[key]
	if !ok {
		entry, ok = w.old[key]
	}
	if !ok || now-entry.index > reach {
		return noted[T]{}, false
	}
	return entry, true
}

func (w *window[T]) get(key fingerprint, now uint64) (T, bool) {
	entry, ok := w.find(key, now)
	return entry.value, ok
}

// note changes a value, which starts afresh if it was forgotten, and remembers it from now.
func (w *window[T]) note(key fingerprint, now uint64, change func(T) T) {
	if w.young == nil || now-w.began > reach {
		w.young, w.old, w.began = w.old, w.young, now
		if clear(w.young); w.young == nil {
			w.young = map[fingerprint]noted[T]{}
		}
	}
	value, _ := w.get(key, now)
	w.young[key] = noted[T]{now, change(value)}
}

// amend changes a value that is remembered, for no longer than it would have been.
func (w *window[T]) amend(key fingerprint, now uint64, change func(T) T) {
	if entry, ok := w.find(key, now); ok {
		w.young[key] = noted[T]{entry.index, change(entry.value)}
	}
}
