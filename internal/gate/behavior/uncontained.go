package behavior

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

// uncontained runs a command in the copy itself, with the user's own powers.
func uncontained(ctx context.Context, s Setting, argv []string, output *os.File) (int, error) {
	temp, err := os.MkdirTemp("", "writ-check-")
	if err != nil {
		return 0, err
	}
	defer fspath.RemoveAll(temp) //nolint:errcheck // the check's result stands
	envFiles, err := reachable(s.Workspace, s.Needs.EnvFiles)
	if err != nil {
		return 0, err
	}
	links := &links{Setting: s}
	defer links.remove()
	for _, name := range outermost(slices.Concat(s.Installed, envFiles)) {
		if err := links.add(name); err != nil {
			return 0, fmt.Errorf("link %s into the copy: %w", name, err)
		}
	}

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Copy, output, output
	// With a prefix, Python reads no __pycache__ folder.
	cmd.Env = slices.Concat(s.Env, []string{"TMPDIR=" + temp, "TMP=" + temp, "TEMP=" + temp, "PYTHONPYCACHEPREFIX=" + filepath.Join(temp, "pycache")})
	code, err := runGroup(cmd)
	if err != nil && ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	return code, err
}

// links lead from a copy to what it lacks of the workspace.
type links struct {
	Setting
	made []string
}

// add links node_modules entry by entry, so that its caches stay behind, and
// its links to the project's own packages lead into the copy.
func (l *links) add(name string) error {
	if err := l.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	from, to, base := filepath.Join(l.Workspace, name), filepath.Join(l.Copy, name), path.Base(name)
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if info.IsDir() && (base == "node_modules" || strings.HasPrefix(base, "@") || base == ".bin") {
		entries, err := os.ReadDir(from)
		for _, entry := range entries {
			if !isToolCache(base, entry.Name()) {
				err = errors.Join(err, l.add(path.Join(name, entry.Name())))
			}
		}
		return err
	}
	if present, err := os.Lstat(to); err == nil && (!present.IsDir() || os.Remove(to) != nil) {
		return nil //nolint:nilerr // the tree has it; a submodule is only an empty folder there
	}
	if info.Mode().Type() == fs.ModeSymlink {
		if from, err = os.Readlink(from); err != nil {
			return err
		}
	}
	l.made = append(l.made, name)
	return makeLink(from, to)
}

func (l *links) makeFolder(name string) error {
	if onlyFolders(l.Copy, name) {
		return nil
	}
	if err := l.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(l.Copy, name), 0o755); err != nil {
		return err
	}
	l.made = append(l.made, name)
	return nil
}

// remove leaves no way from the copy to the real folders, for whatever tidies it next.
func (l *links) remove() {
	for _, name := range slices.Backward(l.made) {
		if onlyFolders(l.Copy, path.Dir(name)) {
			_ = os.Remove(filepath.Join(l.Copy, name))
		}
	}
}
