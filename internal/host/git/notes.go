package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	maxFanout    = 4
	noteAttempts = 8
)

// notePaths returns where a notes tree may keep an object's note: git splits
// more of the name into folders as the notes grow in number.
func notePaths(object string) []string {
	var paths []string
	for folders := ""; len(paths) <= maxFanout; folders, object = folders+object[:2]+"/", object[2:] {
		paths = append(paths, folders+object)
	}
	return paths
}

// AddNote gives each object, by id, exactly this note in place of any that it had.
// It does without `git notes`, which writes through a symbolic ref.
func (r Repository) AddNote(ref string, note []byte, objects ...string) error {
	if err := errors.Join(checkRefName(ref), checkIDs(objects...)); err != nil || len(objects) == 0 {
		return err
	}
	ctx, cancel := limited()
	defer cancel()
	blob, err := r.git().line(ctx, string(note), "hash-object", "-w", "--no-filters", "--stdin")
	if err != nil {
		return err
	}
	var edits strings.Builder
	for _, object := range objects {
		paths := notePaths(object)
		for _, path := range paths {
			fmt.Fprintf(&edits, "0 %s\t%s\n", blob, path) // mode 0 removes
		}
		fmt.Fprintf(&edits, "100644 %s\t%s\n", blob, paths[1])
	}
	for range noteAttempts {
		var parent, commit string
		if parent, err = r.Ref(ref); err != nil {
			return err
		}
		if commit, err = r.commitNotes(ctx, parent, edits.String()); err != nil {
			return err
		}
		ids := []string{commit, parent}
		if _, err := r.git().run(ctx, "", "symbolic-ref", "--quiet", ref); err == nil {
			ids = ids[:1]
		}
		if err = r.updateRef(ctx, ref, ids...); err == nil {
			break
		}
	}
	return err
}

func (r Repository) commitNotes(ctx context.Context, parent, edits string) (string, error) {
	scratch, err := os.MkdirTemp("", "writ-notes-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	git := r.git().withEnv("GIT_INDEX_FILE="+filepath.Join(scratch, "index")).withConfig("core.splitIndex=false", "core.sparseCheckout=false")
	if parent != "" {
		if _, err := git.run(ctx, "", "read-tree", "--no-recurse-submodules", parent); err != nil {
			return "", err
		}
	}
	if _, err := git.run(ctx, edits, "update-index", "--index-info"); err != nil {
		return "", err
	}
	tree, err := git.line(ctx, "", "write-tree")
	if err != nil {
		return "", err
	}
	return r.commitTree(ctx, tree, parent, "Add a note")
}

// Note opens the note on an object, by id, in the notes that a commit or a ref
// holds. The error is [fs.ErrNotExist] if there is no such note, or no such notes.
func (r Repository) Note(notes, object string) (io.ReadCloser, error) {
	ctx, cancel := limited()
	defer cancel()
	if err := checkIDs(object); err != nil {
		return nil, err
	}
	commit, err := r.Commit(ctx, notes)
	if errors.Is(err, ErrNoCommit) {
		return nil, fmt.Errorf("notes %q: %w", notes, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	places := commit + ":" + strings.Join(notePaths(object), "\n"+commit+":") + "\n"
	found, err := r.git().run(ctx, places, "cat-file", "--batch-check=%(objecttype) %(objectname)")
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(found, "\n") {
		if blob, ok := strings.CutPrefix(line, "blob "); ok {
			return r.openBlob(blob), nil
		}
	}
	return nil, fmt.Errorf("note on %s: %w", object, fs.ErrNotExist)
}

// openBlob streams a blob. Closing it early ends git, whose next write fails.
func (r Repository) openBlob(id string) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		writer.CloseWithError(r.git().stream(context.Background(), nil, writer, "cat-file", "blob", id))
	}()
	return reader
}
