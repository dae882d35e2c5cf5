package behavior

import (
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/fspath"
)

// A finder turns the names that tools print into files of the workspace.
type finder struct {
	workspace string
	byName    map[string][]string // filled when first needed
}

// find gives nothing for a dependency's file, or if it cannot tell which is meant.
// Tools name files from the folder that they ran in, which for Go is the package's.
func (f *finder) find(name, goPackage string) string {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		name = address.Path
	}
	absolute := filepath.IsAbs(name)
	if absolute {
		name, _ = filepath.Rel(f.workspace, name)
	}
	name = path.Clean(filepath.ToSlash(name))
	if !isInside(name) || slices.ContainsFunc(strings.Split(name, "/"), isDependencyName) {
		return ""
	}
	bareGo := !absolute && goPackage != "" && path.Ext(name) == ".go" && path.Dir(name) == "."
	if !bareGo && fspath.Exists(filepath.Join(f.workspace, name)) {
		return name
	} else if absolute {
		return ""
	}
	candidates := f.endingIn(name)
	if bareGo && len(candidates) > 1 {
		return ofPackage(candidates, goPackage)
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return ""
}

// ofPackage picks the file whose folder is the longest ending of an import path.
func ofPackage(files []string, goPackage string) (best string) {
	for _, file := range files {
		dir := path.Dir(file)
		if (dir == "." || strings.HasSuffix(goPackage, "/"+dir)) && len(file) > len(best) {
			best = file
		}
	}
	return best
}

func (f *finder) endingIn(name string) []string {
	if f.byName == nil {
		f.index()
	}
	return slices.DeleteFunc(slices.Clone(f.byName[path.Base(name)]), func(file string) bool { return !strings.HasSuffix("/"+file, "/"+name) })
}

func (f *finder) index() {
	f.byName = map[string][]string{}
	_ = filepath.WalkDir(f.workspace, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, file == f.workspace:
		case !entry.IsDir():
			name, _ := filepath.Rel(f.workspace, file)
			f.byName[entry.Name()] = append(f.byName[entry.Name()], filepath.ToSlash(name))
		case strings.HasPrefix(entry.Name(), "."), isDependencyName(entry.Name()):
			return fs.SkipDir
		}
		return nil //nolint:nilerr // what cannot be listed gives no place
	})
}
