package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A History reads a repository's objects through an empty repository of its own.
// So no setting, attribute or file of the work tree changes what it finds, and any clone gives the same.
type History struct {
	Objects string // the folder
	Shallow bool

	git runner
}

// OpenHistory must be followed by [History.Close].
func (r Repository) OpenHistory(ctx context.Context) (*History, error) {
	output, err := r.git().line(ctx, "", "rev-parse", "--is-shallow-repository", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
	facts := strings.Split(output, "\n")
	if err != nil || len(facts) != 4 {
		return nil, errors.Join(fmt.Errorf("%s is not in a git repository that can be read", r.Dir), err)
	}
	scratch, err := os.MkdirTemp("", "writ-history-")
	if err != nil {
		return nil, err
	}
	h := &History{Objects: facts[2], Shallow: facts[0] == "true"}
	h.git = runner{dir: scratch}.withEnv("GIT_DIR="+scratch, "GIT_OBJECT_DIRECTORY="+h.Objects, "GIT_SHALLOW_FILE="+facts[3],
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_ATTR_NOSYSTEM=1", "GIT_FLUSH=0").
		withConfig("core.commitGraph=false", "core.attributesFile="+os.DevNull).
		// Several gits run at once. With fewer windows than this, each maps the same ones again and again.
		withConfig("core.deltaBaseCacheLimit=16m", "core.packedGitWindowSize=4m", "core.packedGitLimit=128m")
	settings := "[core]\nbare = true\nrepositoryformatversion = 1\n[extensions]\nobjectformat = " + facts[1] + "\n"
	err = errors.Join(os.Mkdir(filepath.Join(scratch, "refs"), 0o700),
		os.WriteFile(filepath.Join(scratch, "HEAD"), []byte("ref: refs/heads/none\n"), 0o600), os.WriteFile(filepath.Join(scratch, "config"), []byte(settings), 0o600))
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// Close removes the empty repository.
func (h *History) Close() error { return os.RemoveAll(h.git.dir) }

// errEnough ends a reading early, and is no error.
var errEnough = errors.New("enough")

// read gives a command's output to a parser as it comes.
func (h *History) read(ctx context.Context, input string, parse func(*bufio.Reader) error, args ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	output, pipe := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		pipe.CloseWithError(h.git.stream(ctx, strings.NewReader(input), pipe, args...))
	}()
	err := parse(bufio.NewReaderSize(output, 64<<10))
	cancel()
	_ = output.Close()
	if <-ended; errors.Is(err, errEnough) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// field returns the text up to a separator, without it.
func field(r *bufio.Reader, separator byte) (string, error) {
	text, err := r.ReadString(separator)
	return strings.TrimSuffix(text, string(separator)), err
}

// Mainline returns the first-parent history of a commit, newest first, and stops before one that is known.
func (h *History) Mainline(ctx context.Context, tip string, known func(id string) bool) (ids []string, err error) {
	err = h.read(ctx, "", func(r *bufio.Reader) error {
		for {
			id, err := field(r, '\n')
			if err != nil {
				return err
			} else if known(id) {
				return errEnough
			}
			ids = append(ids, id)
		}
	}, "rev-list", "--first-parent", tip, "--")
	return ids, err
}

// A Logged commit has each person as "Name <address>", and each time in seconds since 1970.
type Logged struct {
	ID, Tree            string
	Parents             []string
	Author, Committer   string
	Authored, Committed int64
	Subject, Message    string
}

// Log visits each commit that tip has and base lacks, merged ones included. An empty base lacks them all.
func (h *History) Log(ctx context.Context, tip, base string, visit func(Logged)) error {
	args := []string{"log", "-z", "--encoding=UTF-8", "--format=%H%x00%T%x00%P%x00%an <%ae>%x00%cn <%ce>%x00%at%x00%ct%x00%s%x00%B", tip}
	if base != "" {
		args = append(args, "^"+base)
	}
	return h.read(ctx, "", func(r *bufio.Reader) (err error) {
		for {
			var f [9]string
			for i := range f {
				if f[i], err = field(r, 0); err != nil {
					return err
				}
			}
			authored, _ := strconv.ParseInt(f[5], 10, 64) // an old commit may have no date that git can read
			committed, _ := strconv.ParseInt(f[6], 10, 64)
			visit(Logged{f[0], f[1], strings.Fields(f[2]), f[3], f[4], authored, committed, f[7], f[8]})
		}
	}, append(args, "--")...)
}

// Mailmap returns each person as the .mailmap of a commit names them.
func (h *History) Mailmap(ctx context.Context, commit string, people []string) (map[string]string, error) {
	output, err := h.git.withConfig("mailmap.blob="+commit+":.mailmap").run(ctx, strings.Join(people, "\n")+"\n", "check-mailmap", "--stdin")
	mapped := map[string]string{}
	for i, person := range strings.Split(output, "\n") {
		if i < len(people) {
			mapped[people[i]] = person
		}
	}
	return mapped, err
}

// Noted returns the objects that have a note in a commit of notes.
func (h *History) Noted(ctx context.Context, notes string) (map[string]bool, error) {
	output, err := h.git.run(ctx, "", "ls-tree", "-r", "-z", "--name-only", notes)
	noted := map[string]bool{}
	for _, path := range fields(output) {
		noted[strings.ReplaceAll(path, "/", "")] = true
	}
	return noted, err
}

// Origin returns the address of the remote of that name, and its default branch. Either may be "".
func (r Repository) Origin(ctx context.Context) (address, branch string) {
	address, _ = r.git().line(ctx, "", "config", "--get", "remote.origin.url")
	branch, _ = r.git().line(ctx, "", "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	return address, strings.TrimPrefix(branch, "refs/remotes/origin/")
}
