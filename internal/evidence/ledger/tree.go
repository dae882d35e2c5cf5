package ledger

import (
	"crypto"
	_ "crypto/sha3" // registers the hash
	"database/sql"
	"fmt"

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

// Reaches reports whether the ledger once had this head.
func (r *Reader) Reaches(head format.Head) (bool, error) {
	if size, err := Size(r); err != nil || size < head.Size {
		return false, err
	}
	then, err := headOf(readPrefix(r, head.Size))
	return then == head, err
}

func headOf(tree *compact.Range, err error) (format.Head, error) {
	if err != nil {
		return format.Head{}, err
	}
	root, err := tree.GetRootHash(nil)
	if tree.End() == 0 {
		root = hasher.EmptyRoot()
	}
	return format.Head{Size: tree.End(), Root: format.HashOf(root)}, err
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
		var hash sql.Null[[]byte]
		err := db.Row("SELECT substr(hashes, ?, ?) FROM records WHERE idx = ?",
			int(id.Level)*hasher.Size()+1, hasher.Size(), after-1).Scan(&hash)
		if err == nil && len(hash.V) != hasher.Size() {
			err = sql.ErrNoRows
		}
		if err != nil {
			return nil, fmt.Errorf("the ledger is damaged at record %d: %w", after-1, err)
		}
		subtrees = append(subtrees, Subtree{id.Level, hash.V})
	}
	return subtrees, nil
}

// readTree loads the few subtree roots that are enough to append and to find the root.
func readTree(db State) (*compact.Range, error) {
	size, err := Size(db)
	if err != nil {
		return nil, err
	}
	return readPrefix(db, size)
}

func readPrefix(db State, size uint64) (*compact.Range, error) {
	subtrees, err := Subtrees(db, 0, size)
	if err != nil {
		return nil, err
	}
	hashes := make([][]byte, len(subtrees))
	for i, subtree := range subtrees {
		hashes[i] = subtree.Hash
	}
	return ranges.NewRange(0, size, hashes)
}

// grow appends a record to the tree, and returns the hashes to store with it.
func grow(tree *compact.Range, record []byte) ([]byte, error) {
	var stored []byte
	err := tree.Append(hasher.HashLeaf(record), func(_ compact.NodeID, hash []byte) { stored = append(stored, hash...) })
	return stored, err
}
