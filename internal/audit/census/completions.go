package census

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/verify"
)

// A Completion is what became of the note on a commit's tree. A commit with no note has none.
type Completion string

// The completions.
const (
	Verified   Completion = "verified"
	Refused    Completion = "refused"
	Unverified Completion = "unverified" // there was no anchor
)

// Completions lists them all.
var Completions = []Completion{Verified, Refused, Unverified}

func (c *census) checkCompletions(ctx context.Context) error {
	notes, err := c.Git.Commit(ctx, gate.NotesRef)
	if errors.Is(err, git.ErrNoCommit) {
		return nil
	} else if err != nil {
		return err
	}
	noted, err := c.history.Noted(ctx, notes)
	for _, commit := range c.rows() {
		if !noted[commit.Tree] || err != nil {
			continue
		}
		if commit.Completion = Unverified; c.Anchor != nil {
			c.Progress(fmt.Sprintf("verifying the completion of %.12s", commit.ID))
			admission, admitErr := gate.Admit(c.Git, notes, commit.ID, verify.Options{Anchor: c.Anchor, At: time.Now()})
			commit.Completion, err = map[bool]Completion{true: Verified, false: Refused}[admission.Admitted], errors.Join(admitErr, ctx.Err())
		}
	}
	return err
}
