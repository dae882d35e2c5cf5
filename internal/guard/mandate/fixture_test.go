package mandate_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func at(hours time.Duration) format.Time { return format.TimeOf(noon.Add(hours * time.Hour)) }

func id(name string) format.Hash { return format.KeyID.Digest([]byte(name)) }

// A book is a real ledger. Its statements only name their signers: the guard's tests sign theirs, and replay them.
type book struct {
	*mandate.Charter
	t        testing.TB
	ledger   *ledger.Ledger
	now      time.Time
	reserved int
}

func newBook(t testing.TB) *book {
	b := &book{Charter: new(mandate.Charter), t: t, now: noon}
	var err error
	b.ledger, err = ledger.Open(filepath.Join(t.TempDir(), "ledger.db"), func() time.Time { return b.now })
	b.must(err)
	t.Cleanup(func() { b.must(b.ledger.Close()) })
	return b
}

func (b *book) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *book) adopt(body format.Body, signers string) (err error) {
	s := &mandate.Signed{Statement: format.Statement{Body: body}}
	if body.Tenant == "" {
		s.Body.Tenant = "acme"
	}
	for name := range strings.FieldsSeq(signers) {
		s.Signers = append(s.Signers, id(name))
	}
	refusal := b.ledger.Write(func(tx *ledger.Tx) error { return mandate.Adopt(tx, b.Charter, s) })
	b.Charter, err = b.Latest(b.ledger)
	return errors.Join(refusal, err)
}

func (b *book) issue(m *format.Mandate, signer string) format.Hash {
	b.t.Helper()
	body := format.Body{Mandate: m, Tenant: "acme"}
	b.must(b.adopt(body, signer))
	return body.ID()
}

// everyRoot signs a registry.
const everyRoot = "board treasury sales intern"

func registry(change func(*format.Registry)) format.Body {
	r := &format.Registry{
		Serial: 1, Mandates: true,
		Roots: []format.ListedRoot{
			{ID: id("board"), Name: "board"}, {ID: id("treasury"), Name: "treasury", Rank: 1},
			{ID: id("sales"), Name: "sales", Rank: 1}, {ID: id("intern"), Name: "intern", Rank: 2},
		},
		Resources: []format.Resource{{Name: "account", Funds: "100"}},
		Actions:   []format.Mapping{{Kind: "transfer", Resource: "account", Command: []string{"bank", "transfer"}, Argument: "--amount", Amount: "0"}},
	}
	if change != nil {
		change(r)
	}
	return format.Body{Registry: r}
}

func delegation(change func(*format.Mandate)) *format.Mandate {
	m := &format.Mandate{
		Holder: "agent:claude", Key: string(id("lead")), Depth: 2, NotBefore: at(-1), NotAfter: at(10),
		Kinds: []format.Name{"read", "transfer"}, Workspaces: []string{"/work"}, Limits: []format.Limit{{Resource: "account", Each: "200", Total: "300"}},
	}
	if change != nil {
		change(m)
	}
	return m
}

// says reports whether an error has these words or, with none, whether there is no error.
func says(err error, words string) bool {
	return (err == nil) == (words == "") && strings.Contains(fmt.Sprint(err), words)
}
