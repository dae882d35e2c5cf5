package verify

import "crypto/sha3"

// A grower builds the tree on another core, since hashing is half of the work.
type grower struct {
	tree        *tree
	filling     *batch
	full, empty chan *batch
	done        chan struct{}
}

const (
	batchBytes   = 256 << 10
	batchEntries = 1024
	batches      = 4
)

type batch struct {
	leaves  []byte // each record, after the zero byte that marks a leaf
	entries []entry
}

// An entry is a leaf of some length that is yet to be hashed, or else a subtree.
type entry struct {
	length int
	level  uint64
	hash   node
}

func newGrower(t *tree) *grower {
	g := &grower{tree: t, filling: new(batch), full: make(chan *batch, batches), empty: make(chan *batch, batches), done: make(chan struct{})}
	for range batches - 1 {
		g.empty <- new(batch)
	}
	go g.grow()
	return g
}

func (g *grower) grow() {
	defer close(g.done)
	for b := range g.full {
		leaves := b.leaves
		for _, e := range b.entries {
			if e.length > 0 {
				e.hash, leaves = sha3.Sum384(leaves[:e.length]), leaves[e.length:]
			}
			g.tree.join(e.level, e.hash)
		}
		b.leaves, b.entries = b.leaves[:0], b.entries[:0]
		g.empty <- b
	}
}

func (g *grower) addRecord(record []byte) {
	if len(record) > batchBytes { // a copy in every batch would add up
		h := sha3.New384()
		_, _ = h.Write([]byte{0})
		_, _ = h.Write(record)
		g.add(entry{hash: node(h.Sum(nil))})
		return
	}
	g.filling.leaves = append(append(g.filling.leaves, 0), record...)
	g.add(entry{length: 1 + len(record)})
}

func (g *grower) add(e entry) {
	b := g.filling
	if b.entries = append(b.entries, e); len(b.entries) == batchEntries || len(b.leaves) >= batchBytes {
		g.full <- b
		g.filling = <-g.empty
	}
}

// finish returns once the tree holds all that was added.
func (g *grower) finish() {
	g.full <- g.filling
	close(g.full)
	<-g.done
}
