//go:build linux

package main

import (
	"bytes"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// A source is the one commissioned ledger that every daemon sends. The hub checks each copy in full, and shares nothing between them.
type source struct {
	*ledger.Ledger
	instance   *authority.Instance
	commission []byte
	sent       uint64
}

// A batch is some records, as a signed call and as the columns of a table.
type batch struct {
	call []byte
	end  uint64

	indexes, times                        []int64
	types, runs, verdicts, hashes, bodies [][]byte
}

func (l *lab) newSource(records int) *source {
	u := l.user(setting{records, smallRepository, "standard", 0})
	s := &source{Ledger: must(ledger.Open(u.dirs.Ledger(), time.Now))}
	identity := authority.Identity{
		Product: format.Product{Name: format.ProductName, Version: authority.Version()},
		Code:    must(authority.Measure(filepath.Join(l.bin, "writ"), filepath.Join(l.bin, "writ-hook"))),
	}
	s.instance = &authority.Instance{Ledger: s.Ledger, Keyring: authority.Keyring(u.dirs.Authority()), Identity: identity, Now: time.Now}
	check(s.instance.Start())
	check(s.instance.Found())
	check(s.Row("SELECT line FROM commissions").Scan(&s.commission))
	return s
}

// next signs the batches that follow those before.
func (s *source) next(size, count int, statement format.Hash) []batch {
	batches := make([]batch, count)
	for i := range batches {
		b := &batches[i]
		b.end = s.sent + uint64(size)
		s.read(b)
		first := must(json.Marshal(wire.Sync{From: s.sent, Checkpoint: new(must(s.instance.Vouch(b.end))), Statement: statement}))
		b.call, s.sent = bytes.Join(append([][]byte{first}, b.bodies...), []byte("\n")), b.end
	}
	return batches
}

func (s *source) read(b *batch) {
	rows := must(s.Rows("SELECT idx, time, type, run, verdict, hashes, body FROM records WHERE idx >= ? AND idx < ? ORDER BY idx", s.sent, b.end))
	defer rows.Close()
	for rows.Next() {
		var index, at int64
		var kind, run, verdict, hashes, body string
		check(rows.Scan(&index, &at, &kind, &run, &verdict, &hashes, &body))
		b.indexes, b.times, b.types, b.runs = append(b.indexes, index), append(b.times, at), append(b.types, []byte(kind)), append(b.runs, []byte(run))
		b.verdicts, b.hashes, b.bodies = append(b.verdicts, []byte(verdict)), append(b.hashes, []byte(hashes)), append(b.bodies, []byte(body))
	}
	check(rows.Err())
}
