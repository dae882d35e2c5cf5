package ledger_test

import (
	"bytes"
	"crypto/sha3"
	"database/sql"
	"errors"
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

type note struct {
	Text    string `json:"text"`
	Run     string `json:"run,omitempty"`
	Verdict string `json:"verdict,omitempty"`
}

func (n note) Describe() ledger.Topic {
	return ledger.Topic{Type: "note", Run: n.Run, Verdict: n.Verdict}
}

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a ledger whose clock gains a second with each transaction.
func open(t testing.TB, path string) *ledger.Ledger {
	t.Helper()
	now := epoch
	l, err := ledger.Open(path, func() time.Time { now = now.Add(time.Second); return now })
	must(t, err)
	return l
}

func fresh(t testing.TB) *ledger.Ledger {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my ledger?#%é.db")
	l := open(t, path)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func add(l *ledger.Ledger, notes ...note) error {
	return l.Write(func(tx *ledger.Tx) error {
		for _, n := range notes {
			if _, err := tx.Append(n); err != nil {
				return err
			}
		}
		return nil
	})
}

func bodies(t testing.TB, l *ledger.Ledger, f ledger.Filter) (all [][]byte) {
	t.Helper()
	for record, err := range l.Records(f) {
		must(t, err)
		all = append(all, record.Body)
	}
	return all
}

// treeHash is the definition in section 2.1 of RFC 6962.
func treeHash(leaves [][]byte) []byte {
	var input []byte
	if n := len(leaves); n == 1 {
		input = slices.Concat([]byte{0}, leaves[0])
	} else if n > 1 {
		k := 1 << (bits.Len(uint(n-1)) - 1)
		input = slices.Concat([]byte{1}, treeHash(leaves[:k]), treeHash(leaves[k:]))
	}
	sum := sha3.Sum384(input)
	return sum[:]
}

func checkTree(t *testing.T, l *ledger.Ledger, size int) {
	t.Helper()
	head, err := l.Head()
	must(t, err)
	want := format.Head{Size: uint64(size), Root: format.HashOf(treeHash(bodies(t, l, ledger.Filter{})))}
	if head != want {
		t.Fatalf("head is %+v, want %+v", head, want)
	}
}

func TestRecordsAreCanonical(t *testing.T) {
	l := fresh(t)
	must(t, add(l, note{Text: "é<\u2028\x01\xff", Run: "r"}))
	want := `{"index":0,"run":"r","text":"é<` + "\u2028" + `\u0001` + "\uFFFD" + `","time":"2030-01-02T03:04:06.000000Z","type":"note"}`
	if got := string(bodies(t, l, ledger.Filter{})[0]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRootFollowsRFC6962AcrossRestarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	for size := range 35 {
		l := open(t, path)
		checkTree(t, l, size)
		must(t, add(l, note{Text: fmt.Sprint(size)}))
		must(t, l.Close())
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	l := fresh(t)
	var writers sync.WaitGroup
	for range 16 {
		writers.Go(func() {
			for range 20 {
				if err := add(l, note{}, note{}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	checkTree(t, l, 16*20*2)
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	failure := errors.New("on second thoughts")
	for name, change := range map[string]func(*ledger.Tx) error{
		"error": func(tx *ledger.Tx) error {
			_, err := tx.Append(note{})
			return errors.Join(err, tx.Exec("INSERT INTO runs VALUES ('r', 'w')"), failure)
		},
		"state without a record": func(tx *ledger.Tx) error { return tx.Exec("INSERT INTO runs VALUES ('r', 'w')") },
		"rewriting a record": func(tx *ledger.Tx) error {
			_, err := tx.Append(note{})
			return errors.Join(err, tx.Exec("UPDATE records SET body = '{}'"))
		},
		"dropping a record": func(tx *ledger.Tx) error {
			_, err := tx.Append(note{})
			return errors.Join(err, tx.Exec("DELETE FROM records"))
		},
		"full disk": func(tx *ledger.Tx) error {
			var pages int
			must(t, tx.Row("PRAGMA max_page_count = 1").Scan(&pages))
			defer func() { must(t, tx.Row("PRAGMA max_page_count = 100000").Scan(&pages)) }()
			_, err := tx.Append(note{Text: strings.Repeat("x", 1<<20)})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := fresh(t)
			must(t, add(l, note{}))
			if l.Write(change) == nil {
				t.Fatal("the write went through")
			}
			var runs int
			if must(t, l.Row("SELECT count(*) FROM runs").Scan(&runs)); runs != 0 {
				t.Error("the state changed")
			}
			must(t, add(l, note{}))
			checkTree(t, l, 2)
		})
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	must(t, open(t, path).Close())
	db, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = db.Exec("PRAGMA user_version = 999")
	must(t, errors.Join(err, db.Close()))

	_, writeErr := ledger.Open(path, time.Now)
	_, readErr := ledger.OpenReader(path)
	for _, err := range []error{writeErr, readErr} {
		if err == nil || !strings.Contains(err.Error(), "install a newer Writ") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFilters(t *testing.T) {
	l := fresh(t)
	for _, n := range []note{
		{Text: `say "100%"`, Run: "abc", Verdict: "allow"},
		{Text: "say 1000", Run: "abd", Verdict: "deny"},
		{Text: "a_b", Run: "b", Verdict: "deny"},
		{Text: "aXb", Run: "abc"},
	} {
		must(t, add(l, n))
	}
	lastTwoOfA, err := l.Last(ledger.Filter{Run: "a"}, 2)
	must(t, err)
	for _, c := range []struct {
		filter ledger.Filter
		want   []uint64
	}{
		{ledger.Filter{Run: "ab"}, []uint64{0, 1, 3}},
		{ledger.Filter{Run: "abc", Verdicts: []string{"allow", "deny"}}, []uint64{0}},
		{ledger.Filter{Types: []string{"other"}}, nil},
		{ledger.Filter{Contains: `SAY "100%`}, []uint64{0}},
		{ledger.Filter{Contains: "a_b"}, []uint64{2}},
		{ledger.Filter{Contains: "'; DROP TABLE records; --"}, nil},
		{ledger.Filter{Since: epoch.Add(3 * time.Second)}, []uint64{2, 3}},
		{ledger.Filter{Since: epoch.Add(time.Hour)}, nil},
		{lastTwoOfA, []uint64{1, 3}},
	} {
		var got []uint64
		for record, err := range l.Records(c.filter) {
			must(t, err)
			got = append(got, record.Index)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v picks %v, want %v", c.filter, got, c.want)
		}
	}
}

func TestReadingGoesPastOnePage(t *testing.T) {
	l := fresh(t)
	must(t, add(l, make([]note, 2000)...))
	all := bodies(t, l, ledger.Filter{})
	if len(all) != 2000 || !bytes.HasPrefix(all[1999], []byte(`{"index":1999,`)) {
		t.Errorf("got %d records, ending %s", len(all), all[len(all)-1])
	}
}
