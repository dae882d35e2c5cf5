package gate

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/git"
)

// repairedAtStart is how many of the latest branches are compared with git at each start.
const repairedAtStart = 50

// notesFolder keeps a repository's notes, each under its tree and commit, as an export made later could be of a later completion.
func (g *Gate) notesFolder(repository string) string {
	return filepath.Join(g.Guard.Dirs.Gate(), "notes", canon.Digest("writ/notes-folder", []byte(repository))[:24])
}

// ensureNote puts the outcome's package, as it was at this completion, on its tree and commit.
func (g *Gate) ensureNote(repository git.Repository, c canonical) error {
	folder := g.notesFolder(c.repository)
	path := filepath.Join(folder, c.tree+"-"+c.commit)
	note, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		var made bytes.Buffer
		if _, err := export.Write(&made, g.Instance, export.Scope{Outcome: c.outcome}); err != nil {
			return err
		}
		note, err = made.Bytes(), durable.WriteFile(path, made.Bytes(), 0o600)
	} else {
		// Another branch may have completed the same tree, and its note does as well.
		ofTree, _ := fs.Glob(os.DirFS(folder), c.tree+"-*")
		for _, name := range ofTree {
			if kept, err := os.ReadFile(filepath.Join(folder, name)); err == nil && isNoted(repository, c.tree, kept) {
				return nil
			}
		}
	}
	if err != nil {
		return err
	}
	return repository.AddNote(NotesRef, note, c.tree, c.commit)
}

// publish writes the note, and then moves the ref. The note is on the tree too,
// so that it serves any commit that the user makes of that tree.
func (g *Gate) publish(c canonical) error {
	g.publishing.Lock()
	defer g.publishing.Unlock()
	repository := git.Repository{Dir: c.repository}
	if err := g.ensureNote(repository, c); err != nil {
		return err
	}
	ref := CanonicalRefs + c.branch
	refs, err := repository.Refs(CanonicalRefs)
	if refs[ref] == c.commit || err != nil {
		return err
	}
	for other := range refs {
		if strings.HasPrefix(other, ref+"/") || strings.HasPrefix(ref, other+"/") {
			err = errors.Join(err, repository.DeleteRef(other))
		}
	}
	return errors.Join(err, repository.SetRef(ref, c.commit))
}

// isNoted reports whether an object has this note or, if that is nil, any.
func isNoted(repository git.Repository, object string, note []byte) bool {
	file, err := repository.Note(NotesRef, object)
	if err != nil {
		return false
	}
	defer file.Close()
	found, err := io.ReadAll(io.LimitReader(file, int64(len(note))+1))
	return err == nil && (note == nil || bytes.Equal(found, note))
}

// Repair makes git agree with the ledger, after a crash between the two or a change that something else made.
func (g *Gate) Repair(ctx context.Context) {
	latest, err := canonicals(g.Guard.Ledger, "rowid IN (SELECT rowid FROM canonical ORDER BY rowid DESC LIMIT ?)", repairedAtStart)
	for _, c := range latest {
		_, repairErr := atDesk(ctx, g, Errand{Workspace: c.workspace}, func(*desk) (none struct{}, _ error) { return none, g.repair(c.repository, c.branch) })
		err = errors.Join(err, repairErr)
	}
	if err != nil && ctx.Err() == nil && g.Instance.Hold() == nil {
		slog.Error("cannot bring git in line with the ledger", "why", err)
	}
}

func (g *Gate) repair(dir, branch string) error {
	c, err := lastOf(g.Guard.Ledger, dir, branch)
	if err != nil || c.commit == "" {
		return err
	}
	repository := git.Repository{Dir: dir}
	if _, _, err := repository.Resolve(c.commit); err != nil {
		return nil //nolint:nilerr // the repository is gone, or is another one by now
	}
	if !isNoted(repository, c.tree, nil) {
		g.restoreNotes(repository)
	}
	return g.publish(c)
}

// restoreNotes puts back those of earlier completions, as far as git still has what they were on.
func (g *Gate) restoreNotes(repository git.Repository) {
	g.publishing.Lock()
	defer g.publishing.Unlock()
	folder := g.notesFolder(repository.Dir)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		tree, commit, _ := strings.Cut(entry.Name(), "-")
		if note, err := os.ReadFile(filepath.Join(folder, entry.Name())); err == nil && !isNoted(repository, tree, nil) {
			_ = repository.AddNote(NotesRef, note, tree, commit)
		}
	}
}
