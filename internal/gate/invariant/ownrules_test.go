package invariant_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/invariant"
	"github.com/writ/writ/internal/gate/rule"
)

func TestWritKeepsItsOwnRules(t *testing.T) {
	top, tree := os.DirFS("../../.."), files{}
	for _, start := range []string{"go.mod", rule.Folder, "cmd", "internal", "verify"} {
		err := fs.WalkDir(top, start, func(p string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return fs.SkipDir
			} else if err == nil && (p == "go.mod" || path.Ext(p) == ".go" || path.Dir(p) == rule.Folder) {
				var data []byte
				data, err = fs.ReadFile(top, p)
				tree[p] = string(data)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := tree.Paths()
	sources, err := rule.Sources(tree, paths)
	if err != nil {
		t.Fatal(err)
	}
	own, err := rule.Parse(sources)
	if err != nil {
		t.Fatal(err)
	}
	if found, err := invariant.CheckAll(own, tree); err != nil || len(found) > 0 {
		t.Fatalf("got %v, %v", found, err)
	}
	for file, imported := range map[string]string{
		"verify/x.go": "host/git", "cmd/writ-verify/x.go": "config", "internal/host/x.go": "guard",
		"internal/guard/x.go": "gate/rule", "internal/gate/x.go": "daemon", "internal/gate/y.go": "audit",
	} {
		tree[file] = `package x; import "github.com/writ/writ/internal/` + imported + `"`
		c := change.Between(nil, files{file: tree[file]})
		c.Head = tree
		if found, err := invariant.Check(own, c); err != nil || len(found) != 1 {
			t.Errorf("%s imports %s: got %v, %v", file, imported, found, err)
		}
	}
}
