package box

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/home"
)

// A stageNote tells the next daemon of a stage that this one may not live to strike.
type stageNote struct {
	Dir   string
	Moved []string // the user's folders in it, by their names in the folder above
}

func stageNotes(dirs home.Dirs) string { return filepath.Join(dirs.State, "stages") }

func (st *stage) writeNote() error {
	data, err := json.Marshal(stageNote{st.dir, st.moved})
	if err != nil {
		return err
	}
	return replaceFile(st.note, data)
}

// recoverStages puts back what a killed daemon left staged. It does so once, before any new stage.
func (p *Pool) recoverStages() {
	p.recovered.Do(func() {
		for _, entry := range listByAge(stageNotes(p.Dirs)) {
			file := filepath.Join(stageNotes(p.Dirs), entry.Name())
			var note stageNote
			if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &note) == nil && note.putBack() == nil {
				_ = os.Remove(file) // else the next daemon finds nothing to do
			}
		}
	})
}

// putBack drops the unfinished command's files, but keeps the stage while it holds a folder of the user's.
func (n stageNote) putBack() (err error) {
	for _, name := range n.Moved {
		staged, path := filepath.Join(n.Dir, name), filepath.Join(filepath.Dir(n.Dir), name)
		switch {
		case !fspath.Exists(staged):
		case fspath.Exists(path):
			err = errors.Join(err, os.ErrExist)
		default:
			err = errors.Join(err, os.Rename(staged, path))
		}
	}
	if err != nil {
		return err
	}
	return fspath.RemoveAll(n.Dir)
}
