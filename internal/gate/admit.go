package gate

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// An Admission says whether a commit's tree has a verified completion.
type Admission struct {
	Ref      string `json:"ref,omitempty"`
	Commit   string `json:"commit"`
	Tree     string `json:"tree"`
	Admitted bool   `json:"admitted"`
	Why      string `json:"why"`
}

// Admit verifies the note on a revision's tree. It needs no ledger, and trusts only the options.
func Admit(repository git.Repository, notes, revision string, options verify.Options) (a Admission, err error) {
	if a.Commit, a.Tree, err = repository.Resolve(revision); err != nil {
		return a, fmt.Errorf("%s: %w", revision, err)
	}
	note, err := repository.Note(notes, a.Tree)
	if errors.Is(err, fs.ErrNotExist) {
		a.Why = "no completion is noted for its tree: complete the work, and push or fetch " + NotesRef
		return a, nil
	} else if err != nil {
		return a, err
	}
	defer note.Close()
	switch report, err := verify.Package(note, options); {
	case err != nil:
		return a, err
	case report.Code != format.OK:
		a.Why = fmt.Sprintf("its note does not verify: %s [%s]", report.Message, string(report.Code))
	case report.Completed == nil || report.Completed.Tree != a.Tree:
		a.Why = "its note verifies, but is not of this tree's completion"
	default:
		a.Admitted, a.Why = true, fmt.Sprintf("%s was completed by tenant %s", report.Scope, report.Tenant)
	}
	return a, nil
}
