package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// ErrNoRepository is the error for a folder that is not the top of a work tree.
	ErrNoRepository = errors.New("not the top of a git work tree")
	// ErrNoCommit is the error for an unborn branch, or a revision that names no commit.
	ErrNoCommit = errors.New("no such commit")
)

const repositoryTimeLimit = time.Minute

// A Repository is a work tree or a bare repository. Its replace refs, grafts and
// commit graph count for nothing, and every commit that is read is hashed again.
type Repository struct {
	Dir string
	// InHook keeps the variables by which git shows a hook its repository and
	// the objects of a push that is still in quarantine.
	InHook bool
}

var hookVariables = []string{"GIT_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"}

func (r Repository) git() runner {
	git := runner{dir: r.Dir}.withEnv("GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE="+filepath.Join(os.DevNull, "none"))
	for _, name := range hookVariables {
		if value, set := os.LookupEnv(name); set && r.InHook {
			git = git.withEnv(name + "=" + value)
		}
	}
	return git.withConfig("core.useReplaceRefs=false", "core.commitGraph=false")
}

func limited() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), repositoryTimeLimit)
}

// Commit returns the id of the commit that a revision names, or [ErrNoCommit].
func (r Repository) Commit(ctx context.Context, revision string) (string, error) {
	// Two steps, because a suffix would become part of a revision such as ":/text".
	id := revision
	var err error
	if !isID(id) {
		id, err = r.git().line(ctx, "", "rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	}
	if err == nil && isID(id) {
		id, err = r.git().line(ctx, "", "rev-parse", "--quiet", "--verify", id+"^{commit}")
	}
	if answeredNo(err) || err == nil && !isID(id) {
		return "", fmt.Errorf("%w: %q", ErrNoCommit, revision)
	}
	return id, err
}

type commitObject struct {
	tree, message string
	parents       []string
}

func (o *objectReader) commit(ctx context.Context, id string) (commitObject, error) {
	content, err := o.read(ctx, "commit", id, math.MaxInt32)
	if err != nil {
		return commitObject{}, err
	}
	header, message, _ := strings.Cut(string(content), "\n\n")
	lines := strings.Split(header, "\n")
	c := commitObject{tree: strings.TrimPrefix(lines[0], "tree "), message: message}
	for _, line := range lines[1:] {
		parent, ok := strings.CutPrefix(line, "parent ")
		if !ok {
			break
		}
		c.parents = append(c.parents, parent)
	}
	return c, checkIDs(c.tree)
}

// Resolve returns the commit that a revision names and its tree, or [ErrNoCommit].
func (r Repository) Resolve(revision string) (commit, tree string, err error) {
	ctx, cancel := limited()
	defer cancel()
	return r.resolve(ctx, revision)
}

func (r Repository) resolve(ctx context.Context, revision string) (commit, tree string, err error) {
	if commit, err = r.Commit(ctx, revision); err != nil {
		return "", "", err
	}
	objects := objectReader{git: r.git()}
	defer objects.stop()
	c, err := objects.commit(ctx, commit)
	if err != nil {
		return "", "", err
	}
	return commit, c.tree, nil
}

// IsAncestor reports whether a is b or in its history.
func (r Repository) IsAncestor(a, b string) (bool, error) {
	ctx, cancel := limited()
	defer cancel()
	a, errA := r.Commit(ctx, a)
	b, errB := r.Commit(ctx, b)
	if err := errors.Join(errA, errB); err != nil || a == b {
		return err == nil, err
	}
	// Git says where to look, and the commits themselves are the proof.
	between, err := r.git().run(ctx, "", "rev-list", "--ancestry-path", "--topo-order", b, "^"+a, "--")
	if err != nil {
		return false, err
	}
	objects := objectReader{git: r.git()}
	defer objects.stop()
	reached := map[string]bool{b: true}
	for id := range strings.FieldsSeq(between) {
		if !reached[id] || reached[a] {
			continue
		}
		c, err := objects.commit(ctx, id)
		if err != nil {
			return false, err
		}
		for _, parent := range c.parents {
			reached[parent] = true
		}
	}
	return reached[a], nil
}

// Messages returns those of the commits that to has and from lacks, newest first.
// An empty from lacks them all, and a limit of 0 is none.
func (r Repository) Messages(from, to string, limit int) ([]string, error) {
	ctx, cancel := limited()
	defer cancel()
	to, err := r.Commit(ctx, to)
	if err != nil {
		return nil, err
	}
	args := []string{"rev-list", to}
	if from != "" {
		if from, err = r.Commit(ctx, from); err != nil {
			return nil, err
		}
		args = append(args, "^"+from)
	}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	ids, err := r.git().run(ctx, "", append(args, "--")...)
	if err != nil {
		return nil, err
	}
	objects := objectReader{git: r.git()}
	defer objects.stop()
	var messages []string
	for id := range strings.FieldsSeq(ids) {
		c, err := objects.commit(ctx, id)
		if err != nil {
			return nil, err
		}
		messages = append(messages, strings.TrimRight(c.message, "\n"))
	}
	return messages, nil
}

// Files returns the files of the work tree that are tracked or not ignored, sorted.
func (r Repository) Files() ([]string, error) {
	ctx, cancel := limited()
	defer cancel()
	output, err := r.git().run(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(fields(output), func(path string) bool {
		info, err := os.Lstat(filepath.Join(r.Dir, path))
		return err != nil || info.Mode().Type()&^fs.ModeSymlink != 0
	})
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// commitTree writes a commit of Writ's own. An empty parent is none.
func (r Repository) commitTree(ctx context.Context, tree, parent, message string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	return r.git().withConfig("i18n.commitEncoding=UTF-8").withEnv(identity...).line(ctx, strings.TrimRight(message, "\n")+"\n", args...)
}

var identity = []string{
	"GIT_AUTHOR_NAME=Writ", "GIT_AUTHOR_EMAIL=writ@example.com", "GIT_COMMITTER_NAME=Writ", "GIT_COMMITTER_EMAIL=writ@example.com",
}
