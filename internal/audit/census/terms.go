package census

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/github"
)

// DefaultCoverage is the least that is accepted, in percent, unless the terms say otherwise.
const DefaultCoverage = 80

// Terms are all that could be chosen to suit a result.
type Terms struct {
	Question
	LeastCoverage int `json:"least_coverage"` // in percent
}

// A Question is what is measured, and by which rules.
type Question struct {
	Commit       string `json:"commit"`
	Since        string `json:"since,omitzero"` // the last commit that is left out
	CodebookHash string `json:"codebook"`
	// The denominator of coverage is the pull requests that were merged into this branch of this repository by the commit.
	Repository string `json:"repository,omitzero"`
	Branch     string `json:"branch,omitzero"`
	Sample     int    `json:"sample,omitzero"`
	Seed       int    `json:"seed,omitzero"`
}

// Pin turns the revisions into commits, and takes what is left out from the repository.
func (t *Terms) Pin(ctx context.Context, r git.Repository) (err error) {
	switch {
	case t.LeastCoverage < 0 || t.LeastCoverage > 100:
		return errors.New("--min-coverage is a percentage, from 0 to 100")
	case t.Sample < 0 || t.Seed < 0 || t.Seed > 1<<31 || t.Seed != 0 && t.Sample == 0:
		return errors.New("--sample is how many commits to draw, and --seed a number from 0 to 2147483648 that picks them")
	case t.Repository != "" && !github.ValidRepository(t.Repository):
		return errors.New("--repo is a repository on GitHub, as OWNER/NAME")
	}
	if info, err := os.Stat(r.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder: give the path of a clone", r.Dir)
	}
	if t.Commit, err = r.Commit(ctx, t.Commit); errors.Is(err, git.ErrNoCommit) {
		return fmt.Errorf("%s: %w: make or fetch it, or name another with --at", r.Dir, err)
	} else if err != nil {
		return fmt.Errorf("%s cannot be read as a clone, so give the path of one: %w", r.Dir, err)
	}
	if t.Since != "" {
		if t.Since, err = r.Commit(ctx, t.Since); err != nil {
			return fmt.Errorf("--since takes a commit or a tag that has been fetched, and no date: %w", err)
		}
	}
	address, branch := r.Origin(ctx)
	if origin, onGitHub := github.RepositoryOf(address); onGitHub {
		t.Repository = cmp.Or(t.Repository, origin)
	}
	if t.Repository = strings.ToLower(t.Repository); t.Repository != "" && cmp.Or(t.Branch, branch) == "" {
		_, branch, err = r.Head()
	}
	if t.Repository != "" {
		t.Branch = cmp.Or(t.Branch, branch)
	}
	return err
}

// A Registration is the ledger's record of terms that were fixed before they were measured.
type Registration struct {
	Terms Terms `json:"terms"`
}

const recordType = "census"

// Describe implements [ledger.Fact].
func (Registration) Describe() ledger.Topic { return ledger.Topic{Type: recordType} }

// Registered is where a question was first registered. A later registration cannot lower its bar.
type Registered struct {
	Index         uint64 `json:"index"`
	Time          string `json:"time"`
	LeastCoverage int    `json:"least_coverage"`
	Others        int    `json:"others"` // registrations of the same commit, with other terms
}

// Find returns nil if a question has not been registered.
func Find(db *ledger.Reader, q Question) (found *Registered, err error) {
	others := map[Question]bool{}
	for record, err := range db.Records(ledger.Filter{Types: []string{recordType}}) {
		var r Registration
		if err := cmp.Or(err, json.Unmarshal(record.Body, &r)); err != nil {
			return nil, err
		}
		if r.Terms.Question == q && found == nil {
			found = &Registered{Index: record.Index, Time: record.Time.UTC().Format("2006-01-02T15:04:05Z"), LeastCoverage: r.Terms.LeastCoverage}
		} else if r.Terms.Question != q && r.Terms.Commit == q.Commit {
			others[r.Terms.Question] = true
		}
	}
	if found != nil {
		found.Others = len(others)
	}
	return found, nil
}

// Register records terms, unless their question has been registered, and returns the registration that holds.
func Register(db *ledger.Ledger, t Terms) (*Registered, error) {
	if found, err := Find(db.Reader, t.Question); found != nil || err != nil {
		return found, err
	}
	err := db.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(Registration{t})
		return err
	})
	if err != nil {
		return nil, err
	}
	return Find(db.Reader, t.Question)
}
