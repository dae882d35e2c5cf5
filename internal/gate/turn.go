package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
)

// MaxSendbacks is how often in one turn an agent's stop is refused. No client's own limit can be relied on.
const MaxSendbacks = 3

// A turn is what a run has heard of its outcome. To forget it costs a repeated message.
type turn struct {
	basis string // that it was told of
	tree  string // at its last stop
}

func (g *Gate) turnOf(run string) turn {
	known, _ := g.turns.Load(run)
	t, _ := known.(turn)
	return t
}

// Brief returns what a run should be told of its workspace's outcome: all of it at a start, and later only a new basis.
func (g *Gate) Brief(run, workspace string, starting bool) (string, error) {
	o, err := g.Governing(workspace)
	if o == nil || !starting && g.turnOf(run).basis == o.Basis.ID {
		return "", err
	}
	g.turns.Store(run, turn{basis: o.Basis.ID})
	brief, err := outcome.BriefOf(o.Basis.Plan, o.Basis.Sources)
	return brief.Tell(o.Basis.Plan), err
}

// Stop returns why an agent may not end its turn, or "" if it may. It calls waiting before anything slow.
func (g *Gate) Stop(ctx context.Context, run, workspace string, waiting func()) (string, error) {
	if o, err := g.Governing(workspace); o == nil || o.State != outcome.Approved {
		return "", err
	}
	var acted bool
	var sendbacks int
	// Only a decision that could change something has an input.
	err := g.Guard.Ledger.Row(`WITH turn AS (
		SELECT type, body FROM records WHERE run = ?1 AND idx > coalesce((SELECT idx FROM records WHERE run = ?1 AND +type = 'stop' ORDER BY idx DESC LIMIT 1), -1))
		SELECT count(*) FILTER (WHERE type = 'decision' AND body ->> 'input' NOT NULL) > 0, count(*) FILTER (WHERE type = 'sendback') FROM turn`, run).Scan(&acted, &sendbacks)
	if err != nil || !acted {
		return "", err
	}
	waiting()
	r := Errand{Workspace: workspace}
	return atDesk(ctx, g, r, func(d *desk) (string, error) {
		o, err := outcome.Governing(g.Guard.Ledger, workspace)
		if o == nil || o.State != outcome.Approved {
			return "", err
		}
		x, err := g.observe(ctx, d, r, o.Basis)
		last := g.turnOf(run)
		if err != nil || x.capture.Tree == cmp.Or(last.tree, o.Basis.StartTree) {
			return "", err
		}
		report, err := (&trial{exam: x, outcome: o}).run(ctx)
		if err != nil {
			return "", err
		}
		g.turns.Store(run, turn{last.basis, report.Tree})
		failures := failuresOf(report)
		if failures == "" || sendbacks >= MaxSendbacks {
			return "", nil
		}
		return fmt.Sprintf("Writ checked your work on the outcome %s, and it is not done:\n\n%s\n"+
				"Fix this, and check with `writ gate`. If it needs the user, such as for a waiver or a wider scope, say so and stop without changing anything.", o.ID, failures),
			g.Guard.Ledger.Write(func(tx *ledger.Tx) error {
				return tx.Record(outcome.SendbackRecord{About: o.About(), Run: run, Tree: report.Tree}, false)
			})
	})
}

const (
	maxSentBack   = 20
	maxSentDetail = 3 << 10
)

func failuresOf(report outcome.Report) string {
	var text strings.Builder
	sent := 0
	for name, gate := range report.Gates.All {
		for _, f := range gate.Findings {
			if f.Result != finding.Fail || f.Waived || sent == maxSentBack {
				continue
			}
			sent++
			fmt.Fprintf(&text, "- %s: %s\n", name, f)
			for line := range strings.Lines(strings.ToValidUTF8(f.Detail[max(len(f.Detail)-maxSentDetail, 0):], "")) {
				fmt.Fprintf(&text, "  | %s\n", strings.TrimRight(line, "\r\n"))
			}
		}
	}
	return text.String()
}
