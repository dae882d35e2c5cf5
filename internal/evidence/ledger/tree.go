package ledger

import (
	"bytes"
	"crypto"
	_ "crypto/sha3" // registers the hash
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/rfc6962"

	"github.com/writ/writ/verify/format"
)

var (
	hasher = rfc6962.New(crypto.SHA3_384)
	ranges = &compact.RangeFactory{Hash: hasher.HashChildren}
)

// Size returns how many records there are.
func Size(db State) (size uint64, err error) {
	err = db.Row("SELECT coalesce(max(idx) + 1, 0) FROM records").Scan(&size)
	return size, err
}

// Head returns the present size and Merkle root.
func (r *Reader) Head() (format.Head, error) { return headOf(readTree(r)) }

// Head returns the size and Merkle root with what has been appended so far.
func (tx *Tx) Head() (format.Head, error) { return headOf(readTree(tx)) }

// HeadAt returns the head that the ledger had at a size that it has reached.
func (r *Reader) HeadAt(size uint64) (format.Head, error) { return headOf(readPrefix(r, size)) }

// Reaches reports whether the ledger once had this head.
func (r *Reader) Reaches(head format.Head) (bool, error) {
	if size, err := Size(r); err != nil || size < head.Size {
		return false, err
	}
	then, err := r.HeadAt(head.Size)
	return then == head, err
}

func headOf(tree *Tree, err error) (format.Head, error) {
	if err != nil {
		return format.Head{}, err
	}
	return tree.Head()
}

// A Tree is the few subtree roots that are enough to append and to find the root.
type Tree struct{ edge *compact.Range }

// TreeOf reverses [Tree.Edge].
func TreeOf(size uint64, edge []byte) (*Tree, error) {
	r, err := ranges.NewRange(0, size, slices.Collect(slices.Chunk(edge, hasher.Size())))
	return &Tree{r}, err
}

// Edge returns all that the tree holds.
func (t *Tree) Edge() []byte { return bytes.Join(t.edge.Hashes(), nil) }

// Size returns how many records the tree stands for.
func (t *Tree) Size() uint64 { return t.edge.End() }

// Head returns the size and Merkle root.
func (t *Tree) Head() (format.Head, error) {
	root, err := t.edge.GetRootHash(nil)
	if t.Size() == 0 {
		root = hasher.EmptyRoot()
	}
	return format.Head{Size: t.Size(), Root: format.HashOf(root)}, err
}

// Grow appends a record, and returns the hashes to store with it.
func (t *Tree) Grow(record []byte) ([]byte, error) { return t.growBy(hasher.HashLeaf(record)) }

func (t *Tree) growBy(leaf []byte) (stored []byte, err error) {
	err = t.edge.Append(leaf, func(_ compact.NodeID, hash []byte) { stored = append(stored, hash...) })
	return stored, err
}

// A Subtree stands for 2^Level records.
type Subtree struct {
	Level uint
	Hash  []byte
}

// Subtrees returns the fewest that cover the records from begin up to end.
func Subtrees(db State, begin, end uint64) (subtrees []Subtree, err error) {
	for _, id := range compact.RangeNodes(begin, end, nil) {
		// A node is stored with the last leaf under it, at its level's offset.
		_, after := id.Coverage()
		var hash []byte
		err := db.Row("SELECT substr(hashes, ?, ?) FROM records WHERE idx = ?",
			int(id.Level)*hasher.Size()+1, hasher.Size(), after-1).Scan(&hash)
		if errors.Is(err, sql.ErrNoRows) || err == nil && len(hash) != hasher.Size() {
			return nil, Damagef("record %d is missing", after-1)
		} else if err != nil {
			return nil, fmt.Errorf("read record %d: %w", after-1, err)
		}
		subtrees = append(subtrees, Subtree{id.Level, hash})
	}
	return subtrees, nil
}

func readTree(db State) (*Tree, error) {
	size, err := Size(db)
	if err != nil {
		return nil, err
	}
	return readPrefix(db, size)
}

func readPrefix(db State, size uint64) (*Tree, error) {
	subtrees, err := Subtrees(db, 0, size)
	if err != nil {
		return nil, err
	}
	var edge []byte
	for _, subtree := range subtrees {
		edge = append(edge, subtree.Hash...)
	}
	return TreeOf(size, edge)
}
