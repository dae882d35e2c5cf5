package index

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
)

// batchSize is how many records one transaction takes in.
const batchSize = 5000

// nowhere is the entry of a thread that has none.
const nowhere = -1

// extend takes in the next batch of records, and returns how many the index then has.
func (f *file) extend(l *ledger.Reader) (size uint64, more bool, err error) {
	tx, err := f.Begin()
	if err != nil {
		return 0, false, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := tx.QueryRow("SELECT size FROM reached").Scan(&size); err != nil {
		return 0, false, err
	}
	b, end := newBatch(tx), size+batchSize
	for record, err := range l.Records(ledger.Filter{From: size}) {
		if err == nil {
			err = b.add(record)
		}
		if err != nil {
			return 0, false, err
		}
		if size = record.Index + 1; size >= end {
			break
		}
	}
	tree, err := f.treeAt(l, size)
	if err != nil {
		return 0, false, err
	}
	b.exec("UPDATE reached SET size = ?, tree = ?", size, tree)
	if err := b.flush(); err != nil {
		return 0, false, err
	}
	return size, size >= end, tx.Commit()
}

func (b *batch) add(record ledger.Record) error {
	if record.Type == "decision" {
		var d guard.DecisionRecord
		if err := json.Unmarshal(record.Body, &d); err != nil {
			return fmt.Errorf("record %d: %w", record.Index, err)
		}
		b.addDecision(record, &d)
	} else if record.Run != "" {
		var about struct {
			Agent     string `json:"agent"`
			Workspace string `json:"workspace"`
			Call      string `json:"call"`
			Request   string `json:"request"`
		}
		_ = json.Unmarshal(record.Body, &about) // one that uses these names otherwise stands alone
		r, entry := b.run(record, about.Agent, about.Workspace), int64(nowhere)
		if about.Call != "" || about.Request == "" && slices.Contains(ofCalls, record.Type) {
			entry = b.follow(thread{r.id, hash("call", about.Call)})
		}
		if entry == nowhere && about.Request != "" {
			entry = b.follow(thread{r.id, hash("request", about.Request)})
		}
		b.place(r, entry, record)
	}
	return b.err
}

// ofCalls are the records that belong to a call even when its agent gave it no id.
var ofCalls = []string{"snapshot", "execution", "exit", "change", "result"}

// addDecision begins an entry, unless the call was waiting for this one. An agent that
// gives two calls one id gets two entries, so that it can hide neither behind the other.
func (b *batch) addDecision(record ledger.Record, d *guard.DecisionRecord) {
	r := b.run(record, d.Agent, d.Workspace)
	waits := thread{r.id, hash("waiting", d.Call, d.Tool, d.Summary)}
	waited := b.follow(waits)
	entry := b.place(r, waited, record)
	b.threads[thread{r.id, hash("call", d.Call)}] = entry
	if d.Request != "" {
		b.threads[thread{r.id, hash("request", d.Request)}] = entry
	}
	if d.Route == guard.Waiting {
		b.threads[waits] = entry
	} else if waited != nowhere {
		b.threads[waits] = nowhere
	}
	if waited != nowhere {
		return
	}

	hour := hourOf(record.Time)
	if b.hours[hour] == nil {
		b.hours[hour] = &tally{first: entry}
	}
	if v := slices.Index(policy.Verdicts, d.Verdict); v >= 0 {
		r.Counts[v]++
		b.hours[hour].counts[v]++
	}
	b.places[[2]string{d.Agent, d.Workspace}] = true
	query := Query{Verdict: d.Verdict, Agent: d.Agent, Workspace: d.Workspace}
	if d.Route == guard.Waiting || d.Route == guard.Prompted || d.Route == guard.Queued {
		query.Kind = KindOf(d)
		key := [2]int64{int64(query.Kind), hour}
		b.asks[key] = Ask{Times: b.asks[key].Times + 1, Last: record.Index}
	}
	b.exec("INSERT INTO actions (rowid, tokens) VALUES (?, ?)", entry, strings.Join(append(query.labels(), tokensOf(textOf(d))...), " "))
}

// run returns a record's run, brought up to that record.
func (b *batch) run(record ledger.Record, agent, workspace string) *Run {
	r := b.runs[record.Run]
	if r == nil {
		found, err := scanRun(b.row("SELECT "+runColumns+" FROM runs WHERE run = ?", record.Run))
		if errors.Is(err, sql.ErrNoRows) {
			found, err = Run{id: int64(record.Index), ID: record.Run, Began: record.Time}, nil
		}
		r, b.runs[record.Run], b.err = &found, &found, cmp.Or(b.err, err)
	}
	r.Agent, r.Workspace, r.Latest, r.Last = cmp.Or(r.Agent, agent), cmp.Or(r.Workspace, workspace), record.Time, record.Index
	return r
}

func hourOf(t time.Time) int64 { return t.Unix() / 3600 }

func hash(parts ...string) int64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(strings.Join(parts, "\x00")))
	return int64(h.Sum64() >> 1)
}
