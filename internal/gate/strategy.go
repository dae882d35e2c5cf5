package gate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate/matrix"
	"github.com/writ/writ/internal/gate/outcome"
)

// A Strategy is a workspace's matrix, with the outcomes that are to advance it and the gaps that none has taken.
type Strategy struct {
	matrix.Matrix
	Links      []Link             `json:"links"`
	Candidates []matrix.Candidate `json:"candidates"`
}

// A Link is what an open outcome means to do to a cell.
type Link struct {
	matrix.Advance
	Outcome string `json:"outcome"`
}

func storedMatrix(db ledger.State, workspace string) (m matrix.Matrix, err error) {
	var body []byte
	if err := db.Row("SELECT body FROM matrices WHERE workspace = ?", workspace).Scan(&body); errors.Is(err, sql.ErrNoRows) {
		return m, nil
	} else if err != nil {
		return m, err
	}
	return m, json.Unmarshal(body, &m)
}

func storeMatrix(tx *ledger.Tx, workspace string, m matrix.Matrix) error {
	body, err := json.Marshal(m)
	return errors.Join(err, tx.Exec("INSERT OR REPLACE INTO matrices VALUES (?, ?)", workspace, string(body)))
}

func advanceMatrix(tx *ledger.Tx, o *outcome.Outcome) error {
	m, err := storedMatrix(tx, o.Workspace)
	if err != nil || len(o.Plan.Advances) == 0 {
		return err
	}
	return storeMatrix(tx, o.Workspace, m.Apply(o.Plan.Advances, fmt.Sprintf("the outcome %s, completed as %.12s", o.ID, o.Completion.Commit)))
}

// Strategy returns where a workspace stands.
func (g *Gate) Strategy(r Errand) (s Strategy, err error) {
	if s.Matrix, err = storedMatrix(g.Guard.Ledger, r.Workspace); err != nil {
		return s, err
	}
	outcomes, err := outcome.All(g.Guard.Ledger, r.Workspace)
	var taken []matrix.Advance
	for _, o := range outcomes {
		for _, advance := range o.Plan.Advances {
			if o.Open() {
				taken, s.Links = append(taken, advance), append(s.Links, Link{advance, o.ID})
			}
		}
	}
	s.Candidates = s.Matrix.Candidates(taken)
	return s, err
}

// A Redraft is an operator's decision about the matrix: one cell's edit, or else a whole new one.
type Redraft struct {
	Errand
	Edit  *matrix.Edit  `json:"edit,omitzero"`
	Whole matrix.Matrix `json:"whole,omitzero"`
}

// Redraft changes the matrix.
func (g *Gate) Redraft(ctx context.Context, r Redraft) (Strategy, error) {
	return atDesk(ctx, g, r.Errand, func(*desk) (s Strategy, err error) {
		m := r.Whole
		if r.Edit != nil {
			if m, err = storedMatrix(g.Guard.Ledger, r.Workspace); err == nil {
				m, err = m.Set(*r.Edit)
			}
		}
		if err != nil {
			return s, err
		} else if len(redact.Find(matrix.MaxFile, string(m.YAML()))) > 0 {
			return s, errors.New("the matrix seems to hold a secret, and it goes into the ledger")
		}
		err = g.Guard.Ledger.Write(func(tx *ledger.Tx) error {
			return errors.Join(tx.Record(outcome.MatrixRecord{Workspace: r.Workspace, Matrix: m}, false), storeMatrix(tx, r.Workspace, m))
		})
		if err != nil {
			return s, err
		}
		return g.Strategy(r.Errand)
	})
}
