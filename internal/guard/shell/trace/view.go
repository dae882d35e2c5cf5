package trace

import (
	"io"
	"io/fs"
	"path/filepath"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A view is the file system as a later part of the command would find it.
type view struct {
	action.Files
	scene  action.Scene
	budget *budget
	links  map[string]string
}

func (v *view) Lstat(path string) (fs.FileInfo, error) {
	if _, made := v.links[path]; made {
		return madeLink{}, nil
	}
	// Each name of a long path is looked up anew, so its cost grows as the square.
	v.budget.Spend(len(path))
	return v.Files.Lstat(path)
}

func (v *view) Readlink(path string) (string, error) {
	if target, made := v.links[path]; made {
		return target, nil
	}
	return v.Files.Readlink(path)
}

func (v *view) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := v.Files.ReadDir(path)
	v.budget.Spend(len(entries) * bytesPerName)
	return entries, err
}

// A madeLink has a type and nothing else, which is all that resolving a path asks for.
type madeLink struct{ fs.FileInfo }

func (madeLink) Mode() fs.FileMode { return fs.ModeSymlink }
func (madeLink) IsDir() bool       { return false }

// Link records that the command makes a symbolic link where there is no file yet.
func (t *Trace) Link(at Site, path, target value.Value) {
	file, ok := t.Resolve(at.Dir, path)
	if !ok || !target.Known() || t.Exists(at.Dir, path) {
		return
	}
	if t.view.links == nil {
		t.view.links = map[string]string{}
	}
	t.view.links[file] = target.Text
}

// Resolve returns the file that a path leads to, if that is known.
func (t *Trace) Resolve(dir string, path value.Value) (string, bool) {
	if !path.Known() || path.Text == "" || len(path.Text) > maxTarget || dir == "" && !filepath.IsAbs(path.Text) || !t.Step() {
		return "", false
	}
	return t.Scene.Resolve(dir, path.Text), true
}

// Exists reports whether a path is known to lead to something.
func (t *Trace) Exists(dir string, path value.Value) bool { return t.stat(dir, path) != nil }

// IsDir reports whether a path is known to lead to a folder.
func (t *Trace) IsDir(dir string, path value.Value) bool {
	info := t.stat(dir, path)
	return info != nil && info.IsDir()
}

// IsRegular reports whether a path is known to lead to a plain file.
func (t *Trace) IsRegular(dir string, path value.Value) bool {
	info := t.stat(dir, path)
	return info != nil && info.Mode().IsRegular()
}

func (t *Trace) stat(dir string, path value.Value) fs.FileInfo {
	file, ok := t.Resolve(dir, path)
	if !ok {
		return nil
	}
	info, err := t.Scene.Files.Lstat(file)
	if err != nil {
		return nil
	}
	return info
}

// Head returns the first bytes of a plain file on disk. It records nothing.
func (t *Trace) Head(dir string, path value.Value, limit int64) string {
	if t.Hurried() || !t.IsRegular(dir, path) {
		return ""
	}
	name, _ := t.Resolve(dir, path)
	file, err := t.Scene.Files.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, limit))
	t.Spend(len(text) / bytesPerName)
	return string(text)
}

// Entries returns what is in a folder. What Writ cannot list, the command cannot either.
func (t *Trace) Entries(dir string, path value.Value) []fs.DirEntry {
	folder, ok := t.Resolve(dir, path)
	if !ok || t.Hurried() {
		return nil
	}
	entries, _ := t.Scene.Files.ReadDir(folder)
	return entries
}
