package index

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/writ/writ/internal/evidence/ledger"
)

// A batch gathers changes in memory, so that each row is written once. Its first error stops the rest.
type batch struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error

	runs    map[string]*Run
	entries map[int64]growth
	threads map[thread]int64
	hours   map[int64]*tally
	asks    map[[2]int64]Ask // by kind and hour
	places  map[[2]string]bool
}

type thread struct{ run, key int64 }

type growth struct {
	run   int64
	later string
}

type tally struct {
	first  int64
	counts Counts
}

func newBatch(tx *sql.Tx) *batch {
	return &batch{
		tx: tx, statements: map[string]*sql.Stmt{}, runs: map[string]*Run{}, entries: map[int64]growth{},
		threads: map[thread]int64{}, hours: map[int64]*tally{}, asks: map[[2]int64]Ask{}, places: map[[2]string]bool{},
	}
}

// follow returns the entry to which a thread last led.
func (b *batch) follow(t thread) int64 {
	entry, known := b.threads[t]
	if !known {
		entry = nowhere
		if err := b.row("SELECT entry FROM threads WHERE run = ? AND key = ?", t.run, t.key).Scan(&entry); !errors.Is(err, sql.ErrNoRows) {
			b.err = cmp.Or(b.err, err)
		}
	}
	return entry
}

// place adds a record to an entry, or begins one with it.
func (b *batch) place(r *Run, entry int64, record ledger.Record) int64 {
	index := int64(record.Index)
	if entry == nowhere {
		b.entries[index] = growth{run: r.id}
		return index
	}
	b.entries[entry] = growth{r.id, fmt.Sprint(b.entries[entry].later, " ", index-entry)}
	return entry
}

func (b *batch) flush() error {
	for _, r := range b.runs {
		b.exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			r.id, r.ID, r.Agent, r.Workspace, r.Began.UnixMicro(), r.Latest.UnixMicro(), r.Last, r.Counts[0], r.Counts[1], r.Counts[2], r.Counts[3])
	}
	for _, index := range slices.Sorted(maps.Keys(b.entries)) { // in order, they fill their pages
		b.exec("INSERT INTO entries VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET later = later || excluded.later", index, b.entries[index].run, b.entries[index].later)
	}
	for t, entry := range b.threads {
		if entry == nowhere {
			b.exec("DELETE FROM threads WHERE run = ? AND key = ?", t.run, t.key)
		} else {
			b.exec("INSERT OR REPLACE INTO threads VALUES (?, ?, ?)", t.run, t.key, entry)
		}
	}
	for hour, t := range b.hours {
		b.exec(`INSERT INTO hours VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
			allow = allow + excluded.allow, contain = contain + excluded.contain, review = review + excluded.review, deny = deny + excluded.deny`,
			hour, t.first, t.counts[0], t.counts[1], t.counts[2], t.counts[3])
	}
	for key, ask := range b.asks {
		b.exec("INSERT INTO asks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET times = times + excluded.times, last = excluded.last", key[0], key[1], ask.Times, ask.Last)
	}
	for place := range b.places {
		b.exec("INSERT OR IGNORE INTO places VALUES (?, ?)", place[0], place[1])
	}
	return b.err
}

func (b *batch) prepare(query string) *sql.Stmt {
	if b.statements[query] == nil && b.err == nil {
		b.statements[query], b.err = b.tx.Prepare(query)
	}
	return b.statements[query]
}

func (b *batch) exec(query string, args ...any) {
	if statement := b.prepare(query); b.err == nil {
		_, b.err = statement.Exec(args...)
	}
}

func (b *batch) row(query string, args ...any) ledger.Row {
	if statement := b.prepare(query); statement != nil {
		return statement.QueryRow(args...)
	}
	return b.tx.QueryRow(query, args...) // which fails in the same way
}
