package council

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/saved"
)

// Attach makes a file of context from what was read at a path. It refuses a secret file, and one that is not text.
func Attach(name string, content []byte) (File, error) {
	if name == "-" {
		name = "standard input"
	} else if absolute, _ := filepath.Abs(name); action.SecretPath(absolute) || action.SecretPath(action.OnDisk(absolute)) {
		return File{}, fmt.Errorf("%s is named like a file of secrets, so it is not sent to any model", name)
	}
	text, err := saved.Text(name, content)
	return File{Name: name, Text: string(text)}, err
}

func asText(content []byte) (string, bool) {
	text := strings.TrimPrefix(string(content), "\uFEFF")
	return text, utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

// Diff returns how a work tree, new files included, differs from a revision.
// It goes through a store since `git diff` would run the repository's filters, which an agent can write.
func Diff(ctx context.Context, workspace, revision string) (diff File, err error) {
	commit, _, err := git.Repository{Dir: workspace}.Resolve(revision)
	if err != nil {
		return diff, fmt.Errorf("%s: %w", revision, err)
	}
	dir, err := os.MkdirTemp("", "writ-diff-")
	if err != nil {
		return diff, err
	}
	defer os.RemoveAll(dir)
	store, err := git.OpenStore(dir, workspace)
	if err != nil {
		return diff, err
	}
	defer store.Close()
	base, err := store.Import(ctx, commit)
	if err != nil {
		return diff, err
	}
	now, err := store.Capture(ctx, base, action.SecretPath)
	if err != nil {
		return diff, err
	}
	differences, err := store.Diff(ctx, base, now.Tree)
	if err != nil {
		return diff, err
	} else if len(differences) == 0 {
		return diff, fmt.Errorf("the work tree does not differ from %s", revision)
	}
	var text strings.Builder
	for _, d := range differences {
		part, masked, err := diffOf(d, store.Tree(base), store.Tree(now.Tree))
		if err != nil {
			return diff, err
		}
		if text.WriteString(part); text.Len() > MaxContext {
			return diff, fmt.Errorf("the diff from %s is over the limit of %d kB: attach some files instead", revision, MaxContext>>10)
		}
		diff.Masked = diff.Masked || masked
	}
	diff.Name, diff.Text = "the diff from "+revision, text.String()
	return diff, nil
}

// maxDiffed is the largest file whose lines are compared.
const maxDiffed = 2 << 20

func diffOf(d git.Difference, base, head *git.Tree) (part string, masked bool, err error) {
	var names, texts [2]string
	for i, side := range []struct {
		tree         *git.Tree
		prefix, path string
	}{{base, "a/", d.From}, {head, "b/", d.To}} {
		if names[i] = "/dev/null"; side.path == "" {
			continue
		} else if action.SecretPath(side.path) {
			return fmt.Sprintf("%q changed, and is not shown as it holds secrets.\n", d.Path()), true, nil
		}
		content, err := side.tree.Read(side.path)
		text, isText := asText(content)
		if errors.Is(err, git.ErrTooLarge) || errors.Is(err, os.ErrNotExist) || !isText || len(text) > maxDiffed {
			return fmt.Sprintf("%q changed, and is not shown as it is not text or is too large.\n", d.Path()), false, nil
		} else if err != nil {
			return "", false, err
		}
		// Each side whole: a hunk may show the middle of a key, which alone looks like none.
		names[i], texts[i] = side.prefix+side.path, redact.Text(text, len(text))
		masked = masked || texts[i] != text
	}
	if texts[0] == texts[1] {
		return fmt.Sprintf("--- %s\n+++ %s\n", names[0], names[1]), masked, nil
	}
	return udiff.Unified(names[0], names[1], texts[0], texts[1]), masked, nil
}
