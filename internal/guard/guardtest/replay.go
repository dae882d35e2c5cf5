package guardtest

import (
	"testing"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

// Replay returns what a verifier would find in a ledger, without the second that a root's signature takes.
func Replay(t testing.TB, db *ledger.Reader) []replay.Finding {
	t.Helper()
	signed, err := authority.Commissions(db)
	if err != nil {
		t.Fatal(err)
	}
	var commissions []replay.Commission
	for _, c := range append(signed, format.Signed{}) { // the last stands for the one that an export would add
		commissions = append(commissions, replay.Summarize(&c))
	}
	r := replay.New(format.WholeLedger, commissions)
	var parsed replay.Record
	for record, err := range db.Records(ledger.Filter{}) {
		if err == nil {
			parsed.Read(record.Body)
			err = r.Step(record.Index, &parsed)
		}
		if err != nil {
			t.Fatalf("replay: %v\n%s", err, record.Body)
		}
	}
	return r.Findings
}

// CheckReplay fails a test whose ledger shows a breach.
func CheckReplay(t testing.TB, db *ledger.Reader) {
	t.Helper()
	for _, finding := range Replay(t, db) {
		var body string
		_ = db.Row("SELECT body FROM records WHERE idx = ?", finding.Index).Scan(&body)
		t.Errorf("replay finds %s in %.600s", finding.Finding, body)
	}
}
