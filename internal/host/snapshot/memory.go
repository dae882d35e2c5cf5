package snapshot

import (
	"crypto/sha256"
	"path/filepath"
)

// The last whole walk is remembered across restarts as its snapshot's address,
// then a row for each node, depth first. The tree itself is in the pack.

const memoryRow = 1 + 3*8

func (s *Store) memoryPath() string { return filepath.Join(s.dir, "stamps") }

func (s *Store) saveMemory() error {
	if s.last == nil || s.last.Kind != Folder {
		return nil
	}
	return writeChecked(s.memoryPath(), appendRows(append(s.edition[:], s.last.Hash[:]...), s.last.children))
}

func appendRows(rows []byte, nodes []node) []byte {
	for i := range nodes {
		n := &nodes[i]
		var plain byte
		if n.plain {
			plain = 1
		}
		rows = append(rows, plain)
		for _, field := range [...]int64{n.stamp.inode, n.stamp.modified, n.stamp.changed} {
			rows = order.AppendUint64(rows, uint64(field))
		}
		rows = appendRows(rows, n.children)
	}
	return rows
}

// recall returns the last whole walk, or an empty node if that is lost.
func (s *Store) recall() *node {
	if s.last != nil {
		return s.last
	}
	s.last = new(node)
	data := readChecked(s.memoryPath())
	if len(data) < 2*sha256.Size {
		return s.last
	}
	sameRules := Hash(data) == s.edition
	last, rows := node{Entry: topOf(Hash(data[sha256.Size:]))}, data[2*sha256.Size:]
	var fill func(*node) bool
	fill = func(parent *node) bool {
		var err error
		parent.children, err = s.pack.children(parent.Entry)
		for i := range parent.children {
			if len(rows) < memoryRow {
				return false
			}
			n := &parent.children[i]
			n.plain = rows[0] == 1 && sameRules
			n.stamp = stamp{int64(order.Uint64(rows[1:])), int64(order.Uint64(rows[9:])), int64(order.Uint64(rows[17:]))}
			if rows = rows[memoryRow:]; !fill(n) {
				return false
			}
		}
		return err == nil
	}
	if fill(&last) {
		s.last = &last
	}
	return s.last
}
