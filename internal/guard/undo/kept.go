package undo

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/snapshot"
)

// maxRuns is how many runs of one workspace are remembered.
const maxRuns = 64

// kept is what earlier walks met, and later ones must not lose sight of. Ignore
// rules and the index are the agent's to edit, so they alone cannot decide that.
type kept struct {
	Runs    []keptRun // the last to walk comes last
	Secrets []string

	identities map[string]fs.FileInfo // of the secrets
	leftOut    []string               // the folders that the last walk did not enter
	unwritten  bool
}

type keptRun struct {
	ID string
	// Folders holds the saved folders with a rebuilt one's name: true unless the run made it.
	Folders map[string]bool
}

func (w *workspace) keptPath() string { return filepath.Join(w.dir, "kept") }

func (w *workspace) recall() *kept {
	if w.kept == nil {
		w.kept = new(kept)
		if data, err := os.ReadFile(w.keptPath()); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(w.kept) != nil {
			w.kept = new(kept)
		}
		w.kept.identities = identify(w.kept.Secrets)
	}
	return w.kept
}

func (k *kept) folders(run string) map[string]bool {
	for _, r := range k.Runs {
		if r.ID == run {
			return r.Folders
		}
	}
	return nil
}

// keep remembers a whole walk, and adds to its survey the secrets in the folders that it left out.
func (w *workspace) keep(run string, s *surveyor) error {
	k := w.recall()
	folders := map[string]bool{}
	maps.Copy(folders, k.folders(run))
	for _, folder := range s.entered {
		if _, met := folders[folder]; !met {
			folders[folder], k.unwritten = !s.keepsHeld || slices.Contains(k.leftOut, folder), true
		}
	}
	if len(folders) > 0 {
		k.Runs = append(slices.DeleteFunc(k.Runs, func(r keptRun) bool { return r.ID == run }), keptRun{run, folders})
		k.Runs = k.Runs[max(len(k.Runs)-maxRuns, 0):]
	}

	slices.Sort(s.leftOut)
	secrets := slices.Concat(s.survey.Secrets, envFilesIn(s.leftOut), follow(k.identities, s.leftOut))
	slices.Sort(secrets)
	s.survey.Secrets = slices.Compact(secrets)
	k.unwritten = k.unwritten || !slices.Equal(k.Secrets, s.survey.Secrets)
	k.Secrets, k.identities, k.leftOut = slices.Clone(s.survey.Secrets), identify(s.survey.Secrets), s.leftOut
	if !k.unwritten {
		return nil
	}
	var data bytes.Buffer // not JSON, as a name need not be UTF-8
	err := gob.NewEncoder(&data).Encode(k)
	if err == nil {
		err = durable.WriteFile(w.keptPath(), data.Bytes(), 0o600)
	}
	k.unwritten = err != nil
	return err
}

// editsIgnoreRules reports whether a file tool's edit could leave a folder out of the next snapshot.
func editsIgnoreRules(paths []snapshot.Path) bool {
	return slices.ContainsFunc(paths, func(at snapshot.Path) bool {
		name := strings.ToLower("/" + at.Rel)
		return strings.HasSuffix(name, "/.gitignore") || strings.Contains(name, "/.git/")
	})
}
