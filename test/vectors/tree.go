package vectors

import (
	"encoding/hex"
	"slices"

	"github.com/transparency-dev/merkle/compact"
)

var ranges = compact.RangeFactory{Hash: node}

func node(left, right []byte) []byte { return sum("\x01" + string(left) + string(right)) }

// An entry is a record, or a complete subtree of records that are left out.
type entry struct {
	index  uint64
	record object // nil for a gap
	raw    string // the record's bytes, if they are not to be its canonical JSON
	level  uint
	hash   []byte
}

func (e entry) end() uint64 { return e.index + 1<<e.level }

func (e entry) text() string {
	switch {
	case e.raw != "":
		return e.raw
	case e.record != nil:
		return canonical(e.record)
	}
	return canonical(array{"gap", e.level, hex.EncodeToString(e.hash)})
}

func (e entry) root() []byte {
	if e.record == nil {
		return e.hash
	}
	return sum("\x00" + e.text())
}

func (e entry) gap() entry { return entry{index: e.index, level: e.level, hash: e.root()} }

func headOf(entries []entry) object {
	tree := ranges.NewEmptyRange(0)
	for _, e := range entries {
		err := tree.AppendRange(must(ranges.NewRange(e.index, e.end(), [][]byte{e.root()})), nil)
		must(tree, err)
	}
	top := sum("")
	if len(entries) > 0 {
		top = must(tree.GetRootHash(nil))
	}
	return object{"root": hex.EncodeToString(top), "size": tree.End()}
}

// joinGaps makes gaps as large as they can be without skipping a border.
func joinGaps(entries []entry, borders []uint64) []entry {
	var joined []entry
	for _, e := range entries {
		for len(joined) > 0 {
			left := joined[len(joined)-1]
			if left.record != nil || e.record != nil || left.level != e.level || left.index%(2<<e.level) != 0 || slices.Contains(borders, e.index) {
				break
			}
			joined, e = joined[:len(joined)-1], entry{index: left.index, level: e.level + 1, hash: node(left.hash, e.hash)}
		}
		joined = append(joined, e)
	}
	return joined
}
