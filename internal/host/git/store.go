package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/writ/writ/internal/host/fspath"
)

// A Store holds exact trees of one workspace, in a private git folder that takes
// nothing from the repository on trust. It is not safe for concurrent use.
type Store struct {
	dir         string
	lock        *flock.Flock
	git         runner // in the private folder
	repository  Repository
	own, common string // the repository's folders
	ids         idLength
	depth       int // how many submodules it lies within

	reader     treeReader
	listings   []*listing // the last few that were used
	staging    *staging
	last       *survey
	submodules map[string]*submodule
	kept       retention
	memory     memory
}

// A memory spares a store from reading and writing unchanged files again.
// It is saved on closing, so a crash costs only time.
type memory struct {
	Blobs    blobMemory
	Checkout checkoutMemory
}

// OpenStore opens the store in dir, creating it if need be. One process may have it open.
// The error is [ErrNoRepository] unless workspace is the top of a work tree.
func OpenStore(dir, workspace string) (*Store, error) {
	ctx, cancel := limited()
	defer cancel()
	s, err := locate(ctx, workspace)
	if err != nil {
		return nil, err
	}
	if s.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	s.lock = flock.New(s.path("lock"))
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("the store at %s is in use", dir)
	}
	s.git = runner{dir: s.dir}.withEnv("GIT_DIR="+s.path("git"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	s.reader.objects.git = s.git
	if err := s.prepare(); err != nil {
		return nil, errors.Join(err, s.lock.Close())
	}
	return s, nil
}

// locate returns a store that knows only its repository.
func locate(ctx context.Context, workspace string) (*Store, error) {
	none := fmt.Errorf("%s: %w", workspace, ErrNoRepository)
	workspace, err := filepath.Abs(workspace)
	if err != nil {
		return nil, err
	}
	if workspace, err = filepath.EvalSymlinks(workspace); err != nil || !fspath.Exists(filepath.Join(workspace, ".git")) {
		return nil, none
	}
	s := &Store{repository: Repository{Dir: workspace}, ids: 2 * sha1.Size, submodules: map[string]*submodule{}}
	output, err := s.repository.git().line(ctx, "", "rev-parse", "--path-format=absolute",
		"--git-dir", "--git-common-dir", "--show-toplevel", "--show-object-format")
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return nil, fmt.Errorf("%w: %w", none, err)
	} else if err != nil {
		return nil, err
	}
	lines := strings.Split(output, "\n")
	if len(lines) != 4 || !sameFolder(lines[2], workspace) {
		return nil, none
	}
	s.own, s.common = lines[0], lines[1]
	if lines[3] == "sha256" {
		s.ids = 2 * sha256.Size
	}
	return s, nil
}

func (s *Store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

// prepare makes the git folder, or clears it of what a crash left.
func (s *Store) prepare() error {
	config := "[core]\nrepositoryFormatVersion = 1\nbare = true\nlongPaths = true\n"
	if s.ids == 2*sha256.Size {
		config += "[extensions]\nobjectFormat = sha256\n"
	}
	if readPlain(s.path("git", "config")) != config {
		return s.create(config)
	}
	if file, err := os.Open(s.path("git", "memory")); err == nil {
		if gob.NewDecoder(file).Decode(&s.memory) != nil {
			s.memory = memory{}
		}
		if err := errors.Join(file.Close(), os.Remove(file.Name())); err != nil {
			return err
		}
	}
	s.kept = readRetention(s.path("git", "kept"))
	return filepath.WalkDir(s.path("git"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name := entry.Name()
		if info.Size() == 0 || strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") || strings.HasPrefix(name, ".tmp-") {
			return os.Remove(path)
		}
		return nil
	})
}

func (s *Store) create(config string) error {
	err := os.RemoveAll(s.path("git"))
	for _, name := range []string{"objects/pack", "refs", "info"} {
		err = errors.Join(err, os.MkdirAll(s.path("git", name), 0o700))
	}
	if err := errors.Join(err, os.WriteFile(s.path("git", "HEAD"), []byte("ref: refs/heads/none\n"), 0o600)); err != nil {
		return err
	}
	return os.WriteFile(s.path("git", "config"), []byte(config), 0o600) // last, as it marks the folder as made
}

// Close ends the store's processes and lets another open it.
func (s *Store) Close() error {
	s.reader.stop()
	if !s.lock.Locked() {
		return nil
	}
	var err error
	for _, sub := range s.submodules {
		err = errors.Join(err, sub.store.Close())
	}
	return errors.Join(err, s.saveMemory(), s.lock.Close())
}

func (s *Store) saveMemory() error {
	file, err := os.Create(s.path("git", "memory"))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(s.memory), file.Close())
}
