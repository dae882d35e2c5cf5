package weakening_test

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/invariant"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/weakening"
	"github.com/writ/writ/internal/host/git"
)

// TestHistory is a measurement: it prints what this package and the starting
// rules say of the last 300 commits of the repository at WRIT_HISTORY.
func TestHistory(t *testing.T) {
	h := openHistory(t)
	tip := commit{h, "HEAD"}
	sources, err := rule.Starter(tip)
	if err != nil {
		t.Fatal(err)
	}
	rules, err := rule.Parse(sources)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := invariant.CheckAll(rules, tip)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("the starting rules on the whole tree: %v", whole)

	ids, weakened, broken := strings.Fields(h.git("rev-list", "--no-merges", "--min-parents=1", "-300", "HEAD")), 0, 0
	for _, id := range ids {
		c := h.change(id)
		found, err := weakening.Find(c, []string{weakening.GuessCommand(c.Base)})
		if err != nil {
			t.Fatal(err)
		}
		violations, err := invariant.Check(rules, c)
		if err != nil {
			t.Fatal(err)
		}
		weakened, broken = weakened+min(1, len(found)), broken+min(1, len(violations))
		for _, f := range append(found, violations...) {
			t.Logf("%.8s %s:%d %s", id, f.File, f.Line, f.Message)
		}
	}
	t.Logf("of %d commits, %d weaken tests and %d break a starting rule", len(ids), weakened, broken)
}

type history struct {
	t      *testing.T
	folder string
	ask    io.Writer
	answer *bufio.Reader
}

func openHistory(t *testing.T) *history {
	h := &history{t: t, folder: os.Getenv("WRIT_HISTORY")}
	if h.folder == "" {
		t.Skip("set WRIT_HISTORY to a git repository")
	}
	reader := exec.CommandContext(t.Context(), "git", "-C", h.folder, "cat-file", "--batch")
	h.ask, _ = reader.StdinPipe()
	output, _ := reader.StdoutPipe()
	if err := reader.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reader.Wait() })
	h.answer = bufio.NewReader(output)
	return h
}

func (h *history) git(arguments ...string) string {
	output, err := exec.Command("git", append([]string{"-C", h.folder}, arguments...)...).Output()
	if err != nil {
		h.t.Fatal(arguments, err)
	}
	return string(output)
}

func (h *history) change(id string) change.Change {
	c := change.Change{Base: commit{h, id + "^"}, Head: commit{h, id}}
	for fields := strings.Split(h.git("diff-tree", "-r", "-z", "-M", "--name-status", "--ignore-submodules", id+"^", id), "\x00"); len(fields) > 2; fields = fields[2:] {
		d := git.Difference{From: fields[1], To: fields[1]}
		switch fields[0][0] {
		case 'A':
			d.From = ""
		case 'D':
			d.To = ""
		case 'R':
			d.To, fields = fields[2], fields[1:]
		}
		c.Files = append(c.Files, d)
	}
	return c
}

type commit struct {
	*history
	id string
}

func (c commit) Paths() ([]string, error) {
	return strings.Split(strings.TrimSuffix(c.git("ls-tree", "-rz", "--name-only", c.id), "\x00"), "\x00"), nil
}

func (c commit) Read(path string) ([]byte, error) {
	fmt.Fprintf(c.ask, "%s:%s\n", c.id, path)
	header, err := c.answer.ReadString('\n')
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return nil, fs.ErrNotExist
	}
	data := make([]byte, size+1)
	if _, err = io.ReadFull(c.answer, data); fields[1] != "blob" {
		return nil, fs.ErrNotExist
	}
	return data[:size], err
}
