package gate

import (
	"errors"
	"fmt"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/git"
)

// Where completions show in git. The ledger is the truth, as contained code can move a ref.
const (
	CanonicalRefs = "refs/writ/canonical/"
	NotesRef      = "refs/notes/writ"
)

// A canonical is a branch's last completion.
type canonical struct{ repository, branch, workspace, outcome, commit, tree string }

// repositoryOf is the same for all the work trees of a repository.
func repositoryOf(workspace string) string {
	_, common, _ := git.StateFolders(workspace)
	return common
}

func canonicals(db ledger.State, where string, args ...any) ([]canonical, error) {
	return ledger.Collect(db, func(row ledger.Row, c *canonical) error {
		return row.Scan(&c.repository, &c.branch, &c.workspace, &c.outcome, &c.commit, &c.tree)
	}, "SELECT repository, branch, workspace, outcome, commit_id, tree FROM canonical WHERE "+where+" ORDER BY 1, 2", args...)
}

// lastOf returns the zero value for a branch that has had no completion.
func lastOf(db ledger.State, repository, branch string) (canonical, error) {
	found, err := canonicals(db, "repository = ? AND branch = ?", repository, branch)
	return append(found, canonical{})[0], err
}

func (g *Gate) canonicalOf(workspace, branch string) (canonical, error) {
	return lastOf(g.Guard.Ledger, repositoryOf(workspace), branch)
}

func (c canonical) replace(tx *ledger.Tx, previous string) error {
	if last, err := lastOf(tx, c.repository, c.branch); err != nil {
		return err
	} else if last.commit != previous {
		return refuse("other work has just been completed on %s", c.branch)
	}
	// Git cannot have both a and a/b, so the branch that clashes is gone.
	return errors.Join(
		tx.Exec("DELETE FROM canonical WHERE repository = ?1 AND (instr(branch, ?2 || '/') = 1 OR instr(?2, branch || '/') = 1)", c.repository, c.branch),
		tx.Exec("INSERT OR REPLACE INTO canonical VALUES (?, ?, ?, ?, ?, ?)", c.repository, c.branch, c.workspace, c.outcome, c.commit, c.tree))
}

// stateDigest covers all that a completion would change, in the ledger and in git.
func (g *Gate) stateDigest(workspace string) (string, error) {
	db, repository := g.Guard.Ledger, git.Repository{Dir: workspace}
	branches, branchesErr := canonicals(db, "repository = ?", repositoryOf(workspace))
	states, statesErr := ledger.Column[string](db, "SELECT key || ' ' || state FROM outcomes WHERE workspace = ? ORDER BY key", workspace)
	strategy, matrixErr := storedMatrix(db, workspace)
	refs, refsErr := repository.Refs(CanonicalRefs)
	notes, notesErr := repository.Ref(NotesRef)
	data, err := canon.Marshal([]any{fmt.Sprintf("%q", branches), states, strategy, refs, notes})
	return canon.Digest("writ/canonical-state", data), errors.Join(branchesErr, statesErr, matrixErr, refsErr, notesErr, err)
}
