package report

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnAnchorIsInsideTheFolderUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, err := range []error{
		os.MkdirAll("evidence/files", 0o700), os.WriteFile("evidence/anchor.json", nil, 0o600), os.WriteFile("evidence/files/acme.anchor", nil, 0o600),
		os.WriteFile("own", nil, 0o600), os.Link("evidence/anchor.json", "hard"), os.Symlink(filepath.Join("evidence", "files", "acme.anchor"), "soft"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]bool{"evidence/anchor.json": true, "evidence/files/acme.anchor": true, "hard": true, "soft": true, "own": false, "evidence/../own": false} {
		if isInside("evidence/", path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
