package git

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	attributesFile = ".gitattributes"
	ignoreFile     = ".gitignore"
)

// A sighting is one entry of a folder of the work tree.
type sighting struct {
	path   string
	print  fingerprint
	folder int // in watched
}

// walk finds the files to take. It enters every tracked folder before it asks
// git what else is ignored, so that it asks once for each level of new folders.
func (v *survey) walk(ctx context.Context) error {
	var untracked []sighting
	for queue := []string{""}; len(queue) > 0; {
		folders, errs := make([]folder, len(queue)), make([]error, len(queue))
		if err := inParallel(ctx, len(queue), func(i int) { folders[i], errs[i] = readFolder(v.repository.Dir, queue[i]) }); err != nil {
			return err
		}
		var next []string
		for i, f := range folders {
			if errs[i] != nil && queue[i] == "" {
				return errs[i]
			} else if errs[i] != nil {
				v.unreadable(queue[i], errs[i])
				continue
			}
			tracked, others, err := v.sortOut(ctx, f)
			if err != nil {
				return err
			}
			next, untracked = append(next, tracked...), append(untracked, others...)
		}
		if queue = next; len(queue) == 0 {
			var err error
			if queue, err = v.sift(ctx, untracked); err != nil {
				return err
			}
			untracked = nil
		}
	}
	return nil
}

func (v *survey) watch(in int, name string, mark fingerprint) {
	f := &v.watched[in]
	f.names, f.prints = append(f.names, name), append(f.prints, mark)
	v.unsettled = v.unsettled || !mark.settled(v.began)
}

func (v *survey) tracksFolder(path string) bool {
	return v.base.folders[path+"/"] != "" || v.staged.folders[path+"/"]
}

func (v *survey) tracksSubmodule(path string) bool {
	return v.base.files[path].Mode == modeSubmodule || v.staged.files[path].Mode == modeSubmodule
}

// sortOut takes a folder's tracked files, and returns its tracked folders and all the rest.
func (v *survey) sortOut(ctx context.Context, f folder) (tracked []string, untracked []sighting, err error) {
	in := len(v.watched)
	v.watched = append(v.watched, folder{f.path, make([]string, 0, len(f.names)), make([]fingerprint, 0, len(f.names))})
	for i, name := range f.names {
		if runtime.GOOS == "darwin" && v.conventions.Precompose {
			name = norm.NFC.String(name)
		}
		seen := sighting{v.spelling(f, name, f.prints[i]), f.prints[i], in}
		if name == attributesFile || name == ignoreFile {
			if seen.print.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
				return nil, nil, fmt.Errorf("%q is not a file, and git would wait on it", seen.path)
			}
			v.watch(in, name, seen.print) // it counts even if it is ignored
		}
		if name == attributesFile {
			v.rules[seen.path] = seen.print
		}
		isFolder := seen.print.Mode.IsDir()
		switch {
		case name == ".":
			v.watch(in, name, seen.print)
		case seen.print == fingerprint{} || seen.path == ".git":
		case name == ".git":
			v.ignore(seen)
		case isFolder && v.tracksFolder(seen.path) && (v.staged.files[seen.path].Mode != modeSubmodule || !v.hasDotGit(seen.path)):
			tracked = append(tracked, seen.path+"/")
		case isFolder && v.tracksSubmodule(seen.path):
			v.addNested(v.inspectNested(ctx, seen.path))
		case isFolder || !v.addFile(seen, true):
			untracked = append(untracked, seen)
		}
	}
	return tracked, untracked, nil
}

// addFile notes a file to take, and reports whether it did.
func (v *survey) addFile(seen sighting, onlyTracked bool) bool {
	c := candidate{path: seen.path, blobSource: blobSource{seen.print, v.base.files[seen.path], v.staged.files[seen.path]}}
	if onlyTracked && c.Base == (entry{}) && c.Staged == (entry{}) {
		return false
	}
	v.watch(seen.folder, path.Base(seen.path), seen.print)
	v.found = append(v.found, c)
	return true
}

func (v *survey) ignore(seen sighting) {
	if seen.print.Mode.IsDir() {
		seen.path += "/"
	}
	v.result.Ignored = append(v.result.Ignored, seen.path)
}

// sift takes the untracked files that are not ignored, and returns the folders that are not.
func (v *survey) sift(ctx context.Context, untracked []sighting) (folders []string, err error) {
	if len(untracked) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, seen := range untracked {
		input.WriteString("./" + seen.path + "\x00") // so that no name is read as pathspec magic
	}
	output, err := v.work.run(ctx, input.String(), "check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && !answeredNo(err) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, path := range fields(output) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	for _, seen := range untracked {
		switch {
		case ignored[seen.path] || seen.print.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			v.ignore(seen)
		case !seen.print.Mode.IsDir():
			if v.skips[seen.path] = v.skip(seen.path); v.skips[seen.path] {
				v.ignore(seen)
			} else {
				v.addFile(seen, false)
			}
		case !v.hasDotGit(seen.path) || !v.addNested(v.inspectNested(ctx, seen.path)):
			folders = append(folders, seen.path+"/")
		}
	}
	return folders, nil
}

// spelling returns an entry's path. Like git, it keeps a tracked path's case
// where the file system takes both spellings for one file.
func (v *survey) spelling(f folder, name string, mark fingerprint) string {
	onDisk := f.path + name
	if !v.conventions.IgnoreCase || name == "." || v.staged.files[onDisk] != (entry{}) || v.staged.folders[onDisk+"/"] {
		return onDisk
	}
	tracked, ok := v.staged.inAnyCase(onDisk)
	if !ok || tracked != f.path+path.Base(tracked) || slices.Contains(f.names, path.Base(tracked)) {
		return onDisk
	}
	if prints, err := fingerprints(v.repository.Dir+"/"+f.path, []string{path.Base(tracked)}); err != nil || prints[0] != mark {
		return onDisk
	}
	return tracked
}
