package guardtest

import (
	"testing"

	"github.com/writ/writ/internal/evidence/follow"
	"github.com/writ/writ/internal/evidence/ledger"
)

// CheckReplay fails a test whose ledger shows a breach.
func CheckReplay(t testing.TB, db *ledger.Reader) {
	t.Helper()
	findings, err := new(follow.Follower).Breaches(db)
	if err != nil {
		t.Error(err)
	}
	for _, finding := range findings {
		var body string
		_ = db.Row("SELECT body FROM records WHERE idx = ?", finding.Index).Scan(&body)
		t.Errorf("replay finds %s in %.600s", finding.Finding, body)
	}
}
