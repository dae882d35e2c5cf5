package archive

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/fspath"
)

// checkPlace refuses a file that would not be safe as the only copy of records.
func checkPlace(db ledger.State, file string, earlier ledger.Archive) error {
	if !filepath.IsAbs(file) {
		return fmt.Errorf("%s is not an absolute path", file)
	} else if earlier.Records > 0 && (file == earlier.File || sameFile(file, earlier.File)) {
		return fmt.Errorf("%s is the last archive, and the only copy of its records: keep it there, and name a new file", file)
	} else if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists already: name a new file", file)
	}
	// A folder that is missing may be a disk that is not mounted.
	folder, err := filepath.EvalSymlinks(filepath.Dir(file))
	if err != nil {
		return fmt.Errorf("the archive's folder must exist: %w", err)
	}
	workspaces, err := ledger.Column[string](db, "SELECT DISTINCT workspace FROM runs WHERE workspace != ''")
	for _, workspace := range workspaces {
		if fspath.Within(workspace, folder) {
			return fmt.Errorf("%s is in the workspace %s, where an agent may delete it: name a file elsewhere", file, workspace)
		}
	}
	return err
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
