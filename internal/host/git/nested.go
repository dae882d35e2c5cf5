package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/host/fspath"
)

// A nested is a folder that is, or should be, a repository of its own.
type nested struct {
	path     string
	ordinary bool   // it is neither, although it has a .git
	commit   string // for the tree, if there is one
	flaw     string
}

// A submodule has a store of its own, since `git status` there would obey its configuration.
type submodule struct {
	store        *Store
	commit, tree string
}

func (v *survey) hasDotGit(path string) bool {
	return fspath.Exists(filepath.Join(v.repository.Dir, path, ".git"))
}

// addNested puts a nested repository into the tree, and reports whether the folder is one.
func (v *survey) addNested(n nested) bool {
	v.nested = append(v.nested, n)
	if n.commit != "" {
		v.files[n.path] = entry{modeSubmodule, n.commit}
	}
	if n.flaw != "" {
		v.result.Inexact = append(v.result.Inexact, Inexact{n.path, n.flaw})
	}
	return !n.ordinary
}

func (v *survey) inspectNested(ctx context.Context, path string) nested {
	n, dir := nested{path: path}, filepath.Join(v.repository.Dir, path)
	if !v.tracksSubmodule(path) {
		if _, err := locate(ctx, dir); errors.Is(err, ErrNoRepository) {
			return nested{path: path, ordinary: true}
		}
		if commit, _, err := (Repository{Dir: dir}).Head(); err == nil && len(commit) == int(v.ids) {
			n.commit = commit
		}
		n.flaw = "it is a repository of its own, and its files are not part of this one"
		return n
	}

	if n.commit = v.base.files[path].ID; v.staged.files[path].Mode == modeSubmodule {
		n.commit = v.staged.files[path].ID
	}
	if !v.hasDotGit(path) {
		if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
			n.flaw = "the submodule is not checked out, but its folder is not empty"
		}
		return n
	}
	sub, clean, err := v.checkSubmodule(ctx, path)
	if sub != nil {
		n.commit = sub.commit
	}
	if err != nil {
		n.flaw = "the submodule cannot be checked: " + err.Error()
	} else if !clean {
		n.flaw = "the submodule has changes that are not committed"
	}
	return n
}

func submoduleFolder(path string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(path)))[:32] }

// checkSubmodule reports whether a submodule's files are those of its commit.
func (v *survey) checkSubmodule(ctx context.Context, path string) (sub *submodule, clean bool, err error) {
	if v.depth >= maxNesting {
		return nil, false, fmt.Errorf("repositories nest more than %d deep", maxNesting)
	}
	if sub = v.submodules[path]; sub == nil {
		store, err := OpenStore(v.path("submodules", submoduleFolder(path)), filepath.Join(v.repository.Dir, path))
		if err != nil {
			return nil, false, err
		}
		store.depth = v.depth + 1
		sub = &submodule{store: store}
		v.submodules[path] = sub
	}
	commit, _, err := sub.store.repository.Head()
	if err != nil {
		return nil, false, err
	}
	if len(commit) != int(v.ids) {
		return nil, false, errors.New("it has another object format")
	}
	if commit != sub.commit {
		tree, err := sub.store.Import(ctx, commit)
		if err != nil {
			return nil, false, err
		}
		sub.commit, sub.tree = commit, tree
	}
	c, err := sub.store.Capture(ctx, sub.tree, func(below string) bool { return v.skip(path + "/" + below) })
	return sub, c.Tree == sub.tree && len(c.Inexact) == 0, err
}

// dropOldSubmodules removes the stores of those that are gone.
func (v *survey) dropOldSubmodules() error {
	inUse := map[string]bool{}
	for path, sub := range v.submodules {
		if slices.ContainsFunc(v.nested, func(n nested) bool { return n.path == path }) {
			inUse[submoduleFolder(path)] = true
			continue
		}
		delete(v.submodules, path)
		if err := sub.store.Close(); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(v.path("submodules"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !inUse[entry.Name()] {
			err = errors.Join(err, os.RemoveAll(v.path("submodules", entry.Name())))
		}
	}
	return err
}
