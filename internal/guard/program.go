package guard

import (
	"crypto/sha3"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/sandbox"
)

const maxProgram = 2 << 30

// ErrNoProgram is the error for a command whose program cannot be found.
var ErrNoProgram = errors.New("no such program")

// A measured program is one whose bytes have been hashed.
type measured struct {
	path, digest string
	file         fs.FileInfo
	sealed       *os.File // the very bytes, where the agent could swap the file
}

func (m measured) close() {
	if m.sealed != nil {
		_ = m.sealed.Close()
	}
}

// measure finds and hashes a launch's program. One in the workspace or a
// temporary folder runs from a sealed copy. An installed one runs by its path,
// as many find their libraries that way, and no contained code can change it.
func (g *Guard) measure(l Launch, ruling Ruling, scene *action.Scene) (measured, error) {
	m, err := lookUp(l)
	if err != nil {
		return m, err
	}
	target := action.OnDisk(m.path)
	exposed := func(path string) bool {
		return slices.Contains([]action.Zone{action.Workspace, action.Temp}, scene.Zone(path))
	}
	seal := runtime.GOOS == "linux" && (exposed(target) || exposed(action.OnDisk(filepath.Dir(m.path))))
	if known, ok := g.programs.get(m.path); ok && !seal && os.SameFile(known.file, m.file) && known.file.ModTime().Equal(m.file.ModTime()) {
		return known, nil
	}

	file, err := os.Open(m.path)
	if err != nil {
		return m, err
	}
	defer file.Close()
	plain, keyed := sha3.New384(), g.Key.Hash("writ/content")
	if seal {
		m.sealed, err = sandbox.Seal(target, io.LimitReader(file, maxProgram), io.MultiWriter(plain, keyed))
	} else {
		_, err = io.Copy(plain, file)
	}
	if err != nil {
		return m, err
	}
	m.digest = hex.EncodeToString(plain.Sum(nil))
	if !seal {
		g.programs.put(m.path, m)
		return m, nil
	}
	// The file may have been swapped since its approval was checked.
	if slices.ContainsFunc(ruling.Files, func(f BoundFile) bool {
		return f.Path == target && m.file.Size() <= maxBound && f.Content != hex.EncodeToString(keyed.Sum(nil))
	}) {
		m.close()
		return m, ErrChanged
	}
	return m, nil
}

// lookUp searches the launch's own PATH, where [os/exec] would search the daemon's.
func lookUp(l Launch) (measured, error) {
	name, folders := l.Argv[0], []string{""}
	if filepath.Base(name) == name {
		folders = nil
		for _, variable := range l.Env {
			if path, ok := strings.CutPrefix(variable, "PATH="); ok {
				folders = filepath.SplitList(path)
			}
		}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(l.Dir, path)
		}
		if file, err := os.Stat(path); err == nil && file.Mode().IsRegular() && file.Mode()&0o111 != 0 && file.Size() <= maxProgram {
			return measured{path: path, file: file}, nil
		}
	}
	return measured{}, fmt.Errorf("%w: %s", ErrNoProgram, name)
}
