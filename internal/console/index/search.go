package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
)

// maxTried is how many likely actions one search reads before it returns what it has.
const maxTried = 2000

// A Query picks actions. Its zero value picks them all.
type Query struct {
	// Text is words that an action must all have, exactly but for case, each from the start of a word or of a name's part.
	Text             string
	Verdict          policy.Verdict
	Agent, Workspace string
	Kind             Kind
	Since            time.Time
	Before           uint64 // only those with a lower index, unless it is 0
}

// An Action is the first decision on a call.
type Action struct {
	Index uint64
	Time  time.Time
	guard.DecisionRecord
}

// labels are the tokens for all but the text and the times. Every action has the first.
func (q Query) labels() []string {
	labels := []string{"0a"}
	for name, value := range map[string]string{"verdict": string(q.Verdict), "agent": q.Agent, "workspace": q.Workspace} {
		if value != "" {
			labels = append(labels, fmt.Sprintf("0l%x", hash(name, value)))
		}
	}
	if q.Kind != 0 {
		labels = append(labels, fmt.Sprintf("0k%x", q.Kind))
	}
	return labels
}

// Search returns up to limit actions, newest first, and the Before with which to look further, or 0.
func (v View) Search(q Query, limit int) (found []Action, further uint64, err error) {
	_, workspaces, err := v.Places()
	if err != nil {
		return nil, 0, err
	}
	for _, workspace := range slices.Backward(workspaces) { // an inner one first
		q.Text = relative(q.Text, workspace)
	}
	terms, tokens := strings.Fields(strings.ToLower(q.Text)), append(q.labels(), tokensFor(q.Text)...)
	if len(tokens) > 1 {
		tokens = tokens[1:]
	}
	var first int64
	if !q.Since.IsZero() {
		if err := v.file.Row("SELECT coalesce(min(first), ?) FROM hours WHERE hour >= ?", math.MaxInt64, hourOf(q.Since)).Scan(&first); err != nil {
			return nil, 0, err
		}
	}
	before := cmp.Or(q.Before, math.MaxInt64)
	for tried := 0; tried < maxTried; tried += limit + 1 {
		likely, err := ledger.Column[uint64](v.file, "SELECT rowid FROM actions WHERE actions MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rowid DESC LIMIT ?",
			`"`+strings.Join(tokens, `" "`)+`"`, first, before, limit+1)
		if err != nil {
			return nil, 0, err
		}
		actions, err := v.actions(likely)
		if err != nil {
			return nil, 0, err
		}
		for _, a := range actions {
			if !a.Time.Before(q.Since) && a.has(terms) {
				if len(found) == limit {
					return found, before, nil
				}
				found = append(found, a)
			}
			before = a.Index
		}
		if len(likely) <= limit {
			return found, 0, nil
		}
	}
	return found, before, nil
}

func (a *Action) has(terms []string) bool {
	if len(terms) == 0 {
		return true
	}
	text := strings.ToLower(textOf(&a.DecisionRecord))
	return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
}

func (v View) actions(indexes []uint64) ([]Action, error) {
	records, err := recordsAt(v.ledger, indexes)
	actions := make([]Action, len(indexes))
	for i := 0; i < len(indexes) && err == nil; i++ {
		if actions[i], err = ActionOf(records[indexes[i]]); err != nil {
			err = fmt.Errorf("%w: %w", errAstray, err)
		}
	}
	return actions, err
}
