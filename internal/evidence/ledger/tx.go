package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/writ/writ/verify/format"
)

// A Licence says for which tenant records may be written at a time, or why none may.
type Licence func(now format.Time) (tenant format.Name, err error)

// State is the tables beside the records, as a transaction or a reader sees them.
type State interface {
	Row(query string, args ...any) Row
	Rows(query string, args ...any) (Rows, error)
}

// A Row is the result of a query for one row. With none, its error is [sql.ErrNoRows].
type Row interface{ Scan(into ...any) error }

// Rows are the result of a query.
type Rows interface {
	Row
	Next() bool
	Err() error
	Close() error
}

// A Store is a database transaction that no other writer of the ledger can overlap.
type Store interface {
	State
	Exec(query string, args ...any) error
}

// A Tx is the records and changes of state that stand or fall together.
type Tx struct {
	Now time.Time

	store Store
	*memory
	appended, changed bool
	urgent            bool
	licence           Licence
}

// memory is what need not be read again while nobody else writes.
type memory struct {
	tree     *Tree
	recalled map[[2]string]string
}

// Within is [Ledger.Write] for a ledger in another database. The caller commits if it returns nil.
func Within(store Store, now time.Time, change func(*Tx) error) error {
	return (&Tx{Now: now.UTC().Truncate(time.Microsecond), store: store, memory: new(memory)}).run(change)
}

func (tx *Tx) run(change func(*Tx) error) error {
	err := change(tx)
	if err == nil && tx.changed && !tx.appended {
		return errors.New("state changed without a record")
	}
	return err
}

// Relicense puts the rest of the transaction under a licence, and if it commits, all later ones.
// With none, as at first, anything may be written and no record names a tenant.
func (tx *Tx) Relicense(licence Licence) { tx.licence = licence }

// Tenant returns whose records these are, or "" before the first commission.
func (tx *Tx) Tenant() (format.Name, error) {
	if tx.licence == nil {
		return "", nil
	}
	return tx.licence(format.TimeOf(tx.Now))
}

// Append adds a record, and returns its index.
func (tx *Tx) Append(fact Fact) (uint64, error) {
	tx.urgent = true
	return tx.AppendLazily(fact)
}

// Record is [Tx.AppendLazily] for the record of a mere read, and otherwise [Tx.Append].
func (tx *Tx) Record(fact Fact, mereRead bool) error {
	tx.urgent = tx.urgent || !mereRead
	_, err := tx.AppendLazily(fact)
	return err
}

const insertRecord = "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, ''))"

// AppendLazily adds a record that will survive the death of this process at
// once, and the loss of power after 100 ms. That is enough for a mere read.
func (tx *Tx) AppendLazily(fact Fact) (index uint64, err error) {
	if tx.tree == nil {
		if tx.tree, err = readTree(tx); err != nil {
			return 0, err
		}
	}
	topic := fact.Describe()
	h := header{Index: tx.tree.Size(), Time: format.TimeOf(tx.Now), Type: topic.Type}
	if h.Tenant, err = tx.Tenant(); err != nil {
		return 0, err
	}
	body, err := encode(h, fact)
	if err != nil {
		return 0, fmt.Errorf("encode a %s record: %w", topic.Type, err)
	}
	hashes, err := tx.tree.Grow(body)
	if err != nil {
		return 0, err
	}
	tx.appended = true
	return h.Index, tx.store.Exec(insertRecord, int64(h.Index), tx.Now.UnixMicro(), topic.Type, topic.Run, topic.Verdict, hashes, string(body), topic.Outcome)
}

// Exec changes state.
func (tx *Tx) Exec(query string, args ...any) error {
	tx.changed, tx.urgent = true, true
	clear(tx.recalled)
	return tx.store.Exec(query, args...)
}

// Recall reads one value of state by one key, or "" if there is no such row.
// It asks the database only if some state has changed since it last did.
func (tx *Tx) Recall(query, key string) (string, error) {
	value, ok := tx.recalled[[2]string{query, key}]
	if !ok {
		if err := tx.Row(query, key).Scan(&value); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return "", err
		}
		if tx.recalled == nil {
			tx.recalled = map[[2]string]string{}
		}
		tx.recalled[[2]string{query, key}] = value
	}
	return value, nil
}

// Row reads one row of state.
func (tx *Tx) Row(query string, args ...any) Row { return tx.store.Row(query, args...) }

// Rows reads state.
func (tx *Tx) Rows(query string, args ...any) (Rows, error) { return tx.store.Rows(query, args...) }
