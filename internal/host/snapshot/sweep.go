package snapshot

import (
	"bufio"
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/writ/writ/internal/host/durable"
)

// A Keep is the objects that some snapshots need.
type Keep struct {
	// Size is how many bytes they take up.
	Size int64

	pack    *pack
	objects map[Hash]extent
	entered map[Hash]bool // apart from objects, as a file can hold the very bytes of a folder
}

// NewKeep returns a set that holds only what makes the next snapshot fast.
func (s *Store) NewKeep() (*Keep, error) {
	k := &Keep{pack: s.pack, objects: map[Hash]extent{}, entered: map[Hash]bool{}}
	return k, k.add(s.recall().Entry)
}

// Add adds what a snapshot needs.
func (k *Keep) Add(snapshot Hash) error { return k.add(topOf(snapshot)) }

func (k *Keep) add(e Entry) error {
	if e.Kind == Absent || !e.Kind.Saved() || e.Kind == Folder && k.entered[e.Hash] {
		return nil
	}
	if _, kept := k.objects[e.Hash]; !kept {
		at, ok := k.pack.find(e.Hash)
		if !ok {
			return errDamaged
		}
		k.objects[e.Hash] = at
		k.Size += headerSize + at.size
	}
	if e.Kind == Folder {
		k.entered[e.Hash] = true
	}
	children, err := k.pack.children(e)
	for i := 0; err == nil && i < len(children); i++ {
		err = k.add(children[i].Entry)
	}
	return err
}

// Sweep drops every object that k lacks, and closes the store.
func (s *Store) Sweep(k *Keep) error {
	path := packPath(s.dir)
	draft := path + ".new"
	defer os.Remove(draft)
	if err := errors.Join(k.copyTo(draft), s.saveMemory(), s.pack.file.Close()); err != nil {
		return err
	}
	// The old index must be gone for good before its offsets become wrong.
	if err := durable.WriteFile(s.pack.indexPath(), nil, 0o600); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	swept, err := openPack(path)
	if err != nil {
		return err
	}
	return errors.Join(swept.saveIndex(), swept.file.Close())
}

func (k *Keep) copyTo(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	out := bufio.NewWriterSize(file, bufferSize)
	byOffset := func(a, b Hash) int { return cmp.Compare(k.objects[a].offset, k.objects[b].offset) }
	for _, hash := range slices.SortedFunc(maps.Keys(k.objects), byOffset) {
		_, _ = out.Write(headerOf(hash, k.objects[hash].size)) // the next write reports a failure
		if err := k.pack.copyTo(out, hash); err != nil {
			return err
		}
	}
	return errors.Join(out.Flush(), file.Sync())
}
