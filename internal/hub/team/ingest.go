package team

import (
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

var errDiverges = errors.New("the checkpoint does not extend the copy")

// ingest adds records to the copy that the scope has open, if they lead from its head to a checkpoint that the machine has signed.
// Records that start anywhere else are a repeat, or come after a restore, and the answer tells the machine where to go on.
func (h *Hub) ingest(s *store.Scope, t *standing, in wire.Sync, records [][]byte) (witnessed time.Time, err error) {
	c := in.Checkpoint
	if c == nil {
		return witnessed, nil
	} else if c.Commission != t.commission {
		// Unless the machine owns up to a history without that commission, this call was overtaken by a later one.
		if in.Apart {
			err = errDiverges
		}
		return witnessed, err
	}
	commission, err := h.commissionOf(s, t)
	switch {
	case err != nil:
		return witnessed, err
	case c.Ledger != t.ledger || !commission.Covers(c.Time) || !aside(func() bool { return c.SignedBy(commission.Key) }):
		return witnessed, invalid("the checkpoint is not signed under the ledger's commission")
	case len(records) > wire.MaxRecords || in.From > c.Size || c.Size-in.From != uint64(len(records)):
		return witnessed, invalid("the records do not lead up to the checkpoint, or are more than %d", wire.MaxRecords)
	case c.Size <= t.size:
		if reached, err := ledger.ReaderOf(s).Reaches(c.Head); err != nil || reached && !in.Apart {
			return witnessed, err
		}
		return witnessed, errDiverges
	case in.From != t.size:
		return witnessed, nil
	}
	tree, err := ledger.TreeOf(t.size, t.edge)
	if err != nil {
		return witnessed, err
	}
	b := newBatch(len(records), commission.Tenant)
	for _, record := range records {
		if err := b.add(tree, record); err != nil {
			return witnessed, err
		}
	}
	if head, err := tree.Head(); err != nil {
		return witnessed, err
	} else if head != c.Head {
		return witnessed, errDiverges
	}
	t.size, t.edge, witnessed = tree.Size(), tree.Edge(), time.Now()
	s.Do(`INSERT INTO records SELECT ?::bigint + n - 1, time, type, run, verdict, hashes, body
		FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::bytea[], ?::text[]) WITH ORDINALITY AS r(time, type, run, verdict, hashes, body, n)`,
		in.From, b.times, b.types, b.runs, b.verdicts, b.hashes, records)
	s.Do("UPDATE machines SET size = ?, edge = ?, checkpoint = ?, signature = ?, checkpoint_serial = serial, witnessed = ?, seen = now() WHERE id = ?",
		t.size, t.edge, string(format.Encode(c.Checkpoint)), c.Signature, witnessed, string(t.id))
	return witnessed, h.settle(s, t, b)
}

// A batch is the columns of some records. Strings keep their escapes, since PostgreSQL's text cannot hold every character.
type batch struct {
	tenant                        format.Name
	times                         []int64
	types, runs, verdicts, hashes [][]byte
	reserved                      []mandate.ReservationRecord
	settled                       []mandate.SettleRecord
}

func newBatch(size int, tenant format.Name) *batch {
	column := func() [][]byte { return make([][]byte, 0, size) }
	return &batch{tenant: tenant, times: make([]int64, 0, size), types: column(), runs: column(), verdicts: column(), hashes: column()}
}

func (b *batch) add(tree *ledger.Tree, record []byte) error {
	if len(record) > format.MaxLine || !canonical.Valid(record) {
		return invalid("record %d is not canonical JSON", tree.Size())
	}
	var index, tenant canonical.Value
	kind, run, verdict, stamp := []byte{}, []byte{}, []byte{}, []byte{}
	for name, value := range canonical.Value(record).Members() {
		switch text := value.Spelling(); {
		case string(name) == "index":
			index = value
		case string(name) == "tenant":
			tenant = value
		case text == nil:
		case string(name) == "time":
			stamp = text
		case string(name) == "type":
			kind = text
		case string(name) == "run":
			run = text
		case string(name) == "verdict":
			verdict = text
		}
	}
	at, err := time.Parse(time.RFC3339Nano, string(stamp))
	if n, ok := index.Count(); !ok || n != tree.Size() || err != nil || tenant != nil && !tenant.Is(string(b.tenant)) {
		return invalid("record %d has the wrong index, time or tenant", tree.Size())
	}
	switch string(kind) {
	case "reservation":
		b.reserved = append(b.reserved, mandate.ReservationRecord{})
		err = json.Unmarshal(record, &b.reserved[len(b.reserved)-1])
	case "settle":
		b.settled = append(b.settled, mandate.SettleRecord{})
		err = json.Unmarshal(record, &b.settled[len(b.settled)-1])
	}
	if err != nil {
		return invalid("record %d does not have its shape", tree.Size())
	}
	hashes, err := tree.Grow(record)
	b.times, b.types, b.runs = append(b.times, at.UnixMicro()), append(b.types, kind), append(b.runs, run)
	b.verdicts, b.hashes = append(b.verdicts, verdict), append(b.hashes, hashes)
	return err
}

// addCommissions skips those that the copy has.
func (h *Hub) addCommissions(s *store.Scope, t *standing, lines []jsontext.Value) error {
	if len(lines) > wire.MaxCommissions {
		return invalid("one call takes at most %d commissions", wire.MaxCommissions)
	}
	for _, line := range lines {
		c, err := authority.CheckCommission(line)
		if err != nil {
			return invalid("a commission is refused: %v", err)
		} else if c.Serial != t.serial+1 {
			continue
		}
		last, err := h.commissionOf(s, t)
		switch {
		case err != nil:
			return err
		case c.Tenant != s.Tenant && c.Tenant != format.LocalTenant:
			return conflict("this ledger is the tenant %s's, and cannot join %s", c.Tenant, s.Tenant)
		case c.Ledger != t.ledger || c.Serial > format.MaxCommissions:
			return invalid("the commission is another ledger's")
		case !c.Follows(last):
			return errDiverges
		}
		t.serial, t.commission = c.Serial, c.ID
		s.Do("INSERT INTO commissions VALUES (?, ?)", c.Serial, []byte(line))
		s.Do("UPDATE machines SET serial = ?, commission = ? WHERE id = ?", t.serial, string(t.commission), string(t.id))
	}
	return nil
}

// commissionOf returns the last of the copy that the scope has open, or nil.
func (h *Hub) commissionOf(s *store.Scope, t *standing) (*format.Signed, error) {
	key := string(s.Tenant + " " + t.id)
	if known, ok := h.commissions.Load(key); t.serial == 0 {
		return nil, nil
	} else if ok && known.(*format.Signed).ID == t.commission {
		return known.(*format.Signed), nil
	}
	var line []byte
	if err := s.Row("SELECT line FROM commissions WHERE serial = ?", t.serial).Scan(&line); err != nil {
		return nil, err
	}
	c, err := format.ParseCommission(line)
	if c.Envelope, c.Root, c.Revokes = nil, (format.Root{}), nil; err == nil {
		h.commissions.Store(key, &c)
	}
	return &c, err
}

func (h *Hub) witness(tenant format.Name, c format.Checkpoint, at time.Time) *verify.SignedWitness {
	w := format.Witness{Checkpoint: c.ID(), Time: format.TimeOf(at)}
	return &verify.SignedWitness{Witness: w, Signature: aside(func() []byte { return h.Host.Sign(tenant, format.WitnessLabel, w) })}
}

// aside keeps ML-DSA's large frames off the stack of a machine's connection, which would hold on to the room.
func aside[T any](work func() T) T {
	result := make(chan T)
	go func() { result <- work() }()
	return <-result
}
