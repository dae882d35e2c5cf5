package ledger

import (
	"crypto"
	_ "crypto/sha3" // registers the hash
	"database/sql"
	"encoding/hex"
	"fmt"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/rfc6962"
)

var (
	hasher = rfc6962.New(crypto.SHA3_384)
	ranges = &compact.RangeFactory{Hash: hasher.HashChildren}
)

// A Head names the whole ledger as it stood at one size.
type Head struct {
	Size uint64 `json:"size"`
	Root string `json:"root"`
}

// Head returns the present size and Merkle root.
func (r *Reader) Head() (Head, error) {
	tree, err := readTree(r)
	if err != nil {
		return Head{}, err
	}
	root, err := tree.GetRootHash(nil)
	if tree.End() == 0 {
		root = hasher.EmptyRoot()
	}
	return Head{Size: tree.End(), Root: hex.EncodeToString(root)}, err
}

// readTree loads the few subtree roots that are enough to append and to find the root.
func readTree(db State) (*compact.Range, error) {
	var size uint64
	if err := db.Row("SELECT coalesce(max(idx) + 1, 0) FROM records").Scan(&size); err != nil {
		return nil, err
	}
	var hashes [][]byte
	for _, id := range compact.RangeNodes(0, size, nil) {
		// A node is stored with the last leaf under it, at its level's offset.
		_, end := id.Coverage()
		var hash sql.Null[[]byte]
		err := db.Row("SELECT substr(hashes, ?, ?) FROM records WHERE idx = ?",
			int(id.Level)*hasher.Size()+1, hasher.Size(), end-1).Scan(&hash)
		if err == nil && len(hash.V) != hasher.Size() {
			err = sql.ErrNoRows
		}
		if err != nil {
			return nil, fmt.Errorf("the ledger is damaged at record %d: %w", end-1, err)
		}
		hashes = append(hashes, hash.V)
	}
	return ranges.NewRange(0, size, hashes)
}

// grow appends a record to the tree, and returns the hashes to store with it.
func grow(tree *compact.Range, record []byte) ([]byte, error) {
	var stored []byte
	err := tree.Append(hasher.HashLeaf(record), func(_ compact.NodeID, hash []byte) { stored = append(stored, hash...) })
	return stored, err
}
