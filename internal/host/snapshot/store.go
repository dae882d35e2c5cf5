package snapshot

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
)

// maxUnindexed bounds how much of the pack is read again after a crash.
const maxUnindexed = 32 << 20

// A Store holds the snapshots of one workspace. It is not safe for concurrent use.
type Store struct {
	dir     string
	edition Hash
	pack    *pack
	last    *node // the last whole walk, once recalled
}

// Open opens the store in dir, creating it if need be. [Plain] rulings are
// remembered for as long as the edition of the rules stays the same.
func Open(dir, edition string) (*Store, error) {
	pack, err := openPack(packPath(dir))
	if err != nil {
		return nil, err
	}
	return &Store{dir: dir, edition: sha256.Sum256([]byte(edition)), pack: pack}, nil
}

func packPath(dir string) string { return filepath.Join(dir, "objects") }

// Size returns how many bytes the store in dir holds, without opening it.
func Size(dir string) int64 {
	info, err := os.Stat(packPath(dir))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Close keeps what makes the next snapshot fast, and releases the store.
func (s *Store) Close() error {
	err := s.pack.saveIndex()
	if err == nil {
		err = s.saveMemory()
	}
	return errors.Join(err, s.pack.file.Close())
}

// Sync makes every snapshot so far durable.
func (s *Store) Sync() error {
	if s.pack.end-s.pack.indexed > maxUnindexed {
		return s.pack.saveIndex()
	}
	return s.pack.sync()
}

// Content returns what a saved file holds.
func (s *Store) Content(e Entry) ([]byte, error) { return s.pack.get(e.Hash) }

// A Capture is a snapshot that was just taken.
type Capture struct {
	Hash    Hash
	Unsaved []Path
}

// Take saves all that lies in some folders. It reads only the files that have
// changed since it last did.
func (s *Store) Take(roots []string, rules Rules) (Capture, error) {
	everything := selection{}
	for _, root := range roots {
		everything[root] = nil
	}
	capture, err := newWalk(s.pack, rules).run(s.recall(), everything)
	if err != nil {
		s.last = new(node)
	}
	return capture, err
}

// TakeOnly saves some paths and the folders above them, but not what else is in those.
func (s *Store) TakeOnly(paths []Path, rules Rules) (Capture, error) {
	only := selection{}
	for _, path := range paths {
		at := only
		for _, name := range path.names() {
			if at[name] == nil {
				at[name] = selection{}
			}
			at = at[name]
		}
	}
	return newWalk(s.pack, rules).run(new(node), only)
}
