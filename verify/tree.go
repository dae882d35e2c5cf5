package verify

import (
	"crypto/sha3"
	"slices"

	"github.com/writ/writ/verify/format"
)

type node [format.HashSize]byte

// A tree is an RFC 6962 Merkle tree, of which only the right edge is kept.
type tree struct {
	size uint64
	edge []node // the roots of its complete subtrees, largest first

	awaited []uint64               // sizes at which to take the root, ascending
	roots   map[uint64]format.Hash // at those sizes, or "" where a gap skipped one
}

func newTree(awaited []uint64) *tree {
	t := &tree{awaited: slices.Sorted(slices.Values(awaited)), roots: map[uint64]format.Hash{}}
	t.takeRoots()
	return t
}

// join adds a complete subtree of 2^level leaves. The size must be a multiple of that.
func (t *tree) join(level uint64, hash node) {
	for carry := t.size >> level; carry&1 == 1; carry >>= 1 {
		last := len(t.edge) - 1
		hash, t.edge = parent(t.edge[last], hash), t.edge[:last]
	}
	t.edge, t.size = append(t.edge, hash), t.size+1<<level
	t.takeRoots()
}

func (t *tree) takeRoots() {
	for ; len(t.awaited) > 0 && t.awaited[0] <= t.size; t.awaited = t.awaited[1:] {
		if t.roots[t.awaited[0]] = ""; t.awaited[0] == t.size {
			t.roots[t.size] = t.root()
		}
	}
}

func (t *tree) root() format.Hash {
	root := node(sha3.Sum384(nil))
	for i, left := range slices.Backward(t.edge) {
		if i == len(t.edge)-1 {
			root = left
		} else {
			root = parent(left, root)
		}
	}
	return format.HashOf(root[:])
}

// reaches returns nil if the tree had an awaited head, and otherwise mismatch unless a gap hides that.
func (t *tree) reaches(head format.Head, mismatch error) error {
	switch root, passed := t.roots[head.Size]; {
	case root == head.Root:
		return nil
	case passed && root == "":
		return format.HistorySkipped
	}
	return mismatch
}

func parent(left, right node) node {
	pair := [1 + 2*format.HashSize]byte{0: 1}
	copy(pair[1:], left[:])
	copy(pair[1+format.HashSize:], right[:])
	return sha3.Sum384(pair[:])
}
