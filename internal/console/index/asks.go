package index

import (
	"fmt"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell"
)

// perHour is how many of each hour's commonest kinds are in the running, which keeps a long tail from being read.
const perHour = 20

// A Kind is shared by the reviews that one narrow rule would end, or that the same rules hold with none to end them.
// The rule itself depends on today's policy, so it is not kept.
type Kind int64

// KindOf takes from a review all that policy.Narrow writes into a rule.
func KindOf(d *guard.DecisionRecord) Kind {
	parts := []string{fmt.Sprint(d.Workspace, " ", d.Risk, d.Shell, d.Boxed)}
	for _, reason := range d.Reasons {
		for _, i := range reason.Effects {
			if i >= len(d.Effects) {
				continue
			}
			e, name := d.Effects[i], ""
			prefix, narrow := shell.Prefix(e.Command)
			if e.Has(action.MCP) || e.Kind == action.Network || e.Kind == action.Execute && narrow {
				name = e.Target
			}
			if !d.Shell {
				prefix = d.Tool
			}
			parts = append(parts, fmt.Sprintf("%q %q %q %q %t", reason.Rule, e.Kind, prefix, name, e.Has(action.Publishes)))
		}
	}
	slices.Sort(parts)
	return Kind(hash(slices.Compact(parts)...) | 1)
}

// An Ask is how often a person was asked about one kind of action. A call that a standing grant let through asked nobody.
type Ask struct {
	Kind  Kind
	Times int
	Last  uint64 // the index of the newest
}

// Asks returns up to limit kinds, the commonest since the hour of since first.
func (v View) Asks(since time.Time, limit int) (asks []Ask, err error) {
	err = ledger.Each(v.file, func(row ledger.Row) error {
		var ask Ask
		err := row.Scan(&ask.Kind, &ask.Times, &ask.Last)
		asks = append(asks, ask)
		return err
	}, `SELECT kind, sum(times), max(last) FROM asks WHERE hour >= ?1 AND kind IN (
			SELECT top.kind FROM hours CROSS JOIN asks AS top WHERE hours.hour >= ?1 AND top.rowid IN (
				SELECT rowid FROM asks WHERE hour = hours.hour ORDER BY times DESC LIMIT ?2))
		GROUP BY kind ORDER BY 2 DESC, 3 DESC LIMIT ?3`, hourOf(since), perHour, limit)
	return asks, err
}
