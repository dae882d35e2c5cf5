package action_test

import (
	"testing"

	"github.com/writ/writ/internal/guard/action"
)

func TestAScope(t *testing.T) {
	scope := action.Scope{Within: []string{"./src/", "docs/*/intro.md", "*.md"}, Except: []string{"src/generated"}}
	for path, want := range map[string][2]bool{ // as a file, and as a folder
		"src": {true, true}, "src/a/b.go": {true, true}, "srcs": {}, "src/generated/a.go": {}, "README.md": {true, true}, "lib/README.md": {},
		"docs": {false, true}, "docs/en": {false, true}, "docs/en/intro.md": {true, true}, "docs/en/more": {},
	} {
		if got := [2]bool{scope.Covers(path), scope.ReachesInto(path)}; got != want {
			t.Errorf("%s gives %v", path, got)
		}
	}
}

func TestAScopeTakesAnAccentHoweverItIsComposed(t *testing.T) {
	forms := []string{"caf\u00e9", "cafe\u0301"}
	for _, written := range forms {
		for _, onDisk := range forms {
			scope := action.Scope{Within: []string{"src", written + "/menu/*.md"}, Except: []string{"src/" + written}}
			if !scope.Covers(onDisk+"/menu/a.md") || !scope.ReachesInto(onDisk) || scope.Covers("src/"+onDisk+"/a.go") {
				t.Errorf("%+q does not name %+q", written, onDisk)
			}
		}
	}
}
