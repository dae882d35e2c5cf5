package index

import (
	"cmp"
	"database/sql"
	"errors"
	"math"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
)

// A View reads an index that has caught up. It lasts as long as the call that it is given to.
type View struct {
	file   *file
	ledger *ledger.Reader
}

// Counts are of actions, in the order of policy.Verdicts. A call that waited for an answer counts once.
type Counts [4]int

// Total counts them all.
func (c Counts) Total() int { return c[0] + c[1] + c[2] + c[3] }

// A Run is one conversation of an agent, summed up.
type Run struct {
	ID, Agent, Workspace string
	Began, Latest        time.Time
	Last                 uint64 // the index of its last record
	Counts               Counts

	id int64 // the index of its first
}

const runColumns = "id, run, agent, workspace, began, latest, last, allow, contain, review, deny"

func scanRun(row ledger.Row) (r Run, err error) {
	var began, latest int64
	err = row.Scan(&r.id, &r.ID, &r.Agent, &r.Workspace, &began, &latest, &r.Last, &r.Counts[0], &r.Counts[1], &r.Counts[2], &r.Counts[3])
	r.Began, r.Latest = time.UnixMicro(began), time.UnixMicro(latest)
	return r, err
}

// Run returns the run with exactly this id.
func (v View) Run(id string) (run Run, found bool, err error) {
	run, err = scanRun(v.file.Row("SELECT "+runColumns+" FROM runs WHERE run = ?", id))
	if errors.Is(err, sql.ErrNoRows) {
		return run, false, nil
	}
	return run, err == nil, err
}

// Runs returns up to limit of them, the last to act first, and the before with which to look further, or 0.
func (v View) Runs(before uint64, limit int) (runs []Run, further uint64, err error) {
	err = ledger.Each(v.file, func(row ledger.Row) error {
		run, err := scanRun(row)
		runs = append(runs, run)
		return err
	}, "SELECT "+runColumns+" FROM runs WHERE last < ? AND +run != '' ORDER BY last DESC LIMIT ?", cmp.Or(before, math.MaxInt64), limit+1)
	if len(runs) > limit {
		runs, further = runs[:limit], runs[limit-1].Last
	}
	return runs, further, err
}

// Places returns every agent and workspace that has had an action, in order.
func (v View) Places() (agents, workspaces []string, err error) {
	if agents, err = ledger.Column[string](v.file, "SELECT DISTINCT agent FROM places WHERE agent != '' ORDER BY 1"); err == nil {
		workspaces, err = ledger.Column[string](v.file, "SELECT DISTINCT workspace FROM places WHERE workspace != '' ORDER BY 1")
	}
	return agents, workspaces, err
}

// Verdicts counts the actions in n stretches of some hours each, from the hour of start.
func (v View) Verdicts(start time.Time, hours, n int) ([]Counts, error) {
	counts := make([]Counts, n)
	return counts, ledger.Each(v.file, func(row ledger.Row) error {
		var i int
		var c Counts
		err := row.Scan(&i, &c[0], &c[1], &c[2], &c[3])
		counts[i] = c
		return err
	}, "SELECT (hour - ?1) / ?2, sum(allow), sum(contain), sum(review), sum(deny) FROM hours WHERE hour >= ?1 AND hour < ?1 + ?2 * ?3 GROUP BY 1", hourOf(start), hours, n)
}
