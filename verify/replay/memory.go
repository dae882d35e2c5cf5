package replay

import (
	"hash/maphash"
	"slices"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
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

// printOfText is [printOf] for a string that has been decoded.
func printOfText[T ~string](text T) fingerprint { return printOf(format.Encode(text)) }

// then extends the fingerprint of a list.
func (f fingerprint) then(next fingerprint) fingerprint {
	return fingerprint(maphash.Comparable(seeds[0], [2]fingerprint{f, next}))
}

// reach is how many records back a call is remembered.
const reach = 200_000

// A window remembers values for [reach] records. A record notes at most one key, so each has a place in a ring,
// and nothing is ever removed. Notes whose keys share a bucket are chained, newest first.
type window[T any] struct {
	ring   *[reach + 1]noted[T]
	newest *[buckets]link
}

const buckets = 1 << 17

// A link is one more than a record's index, or zero for none.
type link uint64

type noted[T any] struct {
	key   fingerprint
	older link
	value T
}

// find returns nil for a value that is not remembered.
func (w *window[T]) find(key fingerprint, now uint64) *T {
	if w.ring == nil {
		return nil
	}
	for next := w.newest[key%buckets]; next != 0 && now-uint64(next-1) <= reach; {
		entry := &w.ring[(next-1)%(reach+1)]
		if entry.key == key {
			return &entry.value
		}
		next = entry.older
	}
	return nil
}

func (w *window[T]) get(key fingerprint, now uint64) (value T, remembered bool) {
	if found := w.find(key, now); found != nil {
		return *found, true
	}
	return value, false
}

// note changes a value, which starts afresh if it was forgotten, and remembers it from now. A record may call it once.
func (w *window[T]) note(key fingerprint, now uint64, change func(T) T) {
	if w.ring == nil {
		w.ring, w.newest = new([reach + 1]noted[T]), new([buckets]link)
	}
	value, _ := w.get(key, now)
	w.ring[now%(reach+1)], w.newest[key%buckets] = noted[T]{key, w.newest[key%buckets], change(value)}, link(now+1)
}

// amend changes a value that is remembered, for no longer than it would have been.
func (w *window[T]) amend(key fingerprint, now uint64, change func(T) T) {
	if found := w.find(key, now); found != nil {
		*found = change(*found)
	}
}

// A table only grows. With half a million keys it takes half the memory of a map.
type table[T any] struct {
	rows [1 << 13][]cell[T]
	size int
}

type cell[T any] struct {
	key   fingerprint
	value T
}

func (t *table[T]) row(key fingerprint) *[]cell[T] { return &t.rows[key%fingerprint(len(t.rows))] }

func (t *table[T]) get(key fingerprint) (value T, found bool) {
	for _, c := range *t.row(key) {
		if c.key == key {
			return c.value, true
		}
	}
	return value, false
}

func (t *table[T]) put(key fingerprint, value T) {
	row := t.row(key)
	if i := slices.IndexFunc(*row, func(c cell[T]) bool { return c.key == key }); i >= 0 {
		(*row)[i].value = value
	} else {
		*row, t.size = append(*row, cell[T]{key, value}), t.size+1
	}
}

// A set is sorted. Unlike a map, it costs next to nothing when small, and gives memory back as it shrinks.
type set []fingerprint

func (s set) has(f fingerprint) bool {
	_, found := slices.BinarySearch(s, f)
	return found
}

func (s *set) add(f fingerprint) {
	if i, found := slices.BinarySearch(*s, f); !found {
		*s = slices.Insert(*s, i, f)
	}
}

func (s *set) remove(f fingerprint) {
	if i, found := slices.BinarySearch(*s, f); found {
		if *s = slices.Delete(*s, i, i+1); len(*s) <= cap(*s)/4 {
			*s = append(set(nil), *s...)
		}
	}
}
