//go:build unix

package hub

import (
	"errors"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

func (s *site) events(what string) int {
	return strings.Count(strings.Join(copyOf(s.t, s.database, ""), "\n"), `"event":"`+what+`"`)
}

func TestARestoredHubCountsTheDrawsThatItLost(t *testing.T) {
	s := newSite(t)
	first, second, third := s.machine("acme"), s.machine("acme"), s.machine("acme")
	restore := s.backUp()
	first.expect("cloud rent --amount 200", true)
	third.expect("shop buy --amount 700", true)
	first.sync()
	restore()

	first.sync()
	second.expect("cloud rent --amount 200", false)
	// Until a machine has been heard from, the hub cannot know what it drew.
	second.expect("shop buy --amount 100", true)
	s.must(errors.Join(second.Sync(t.Context()), third.Sync(t.Context())))
	if s.drawn("cloud") != "200" || s.events("recounted") != 1 || s.events("uncounted") != 1 {
		t.Errorf("the hub has %s drawn, or has not said what it lost", s.drawn("cloud"))
	}
	s.checkExport("")
}

func TestARestoredHubFreesWhatWasReleasedBeforeItCountsWhatFollowed(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	m.expect("bank transfer --amount 700", false)
	m.sync()
	s.approveAll()
	m.sync()
	restore := s.backUp()
	_, err := m.Guard.Answer(approval.Answer{ID: sure(approval.All(m.Guard.Ledger))[0].ID, Choice: approval.Reject})
	s.must(err)
	m.expect("shop buy --amount 600", true)
	restore()

	m.sync()
	if drawn := s.drawn("account"); drawn != "600" || s.events("uncounted") != 0 {
		t.Errorf("the hub has %s drawn", drawn)
	}
	s.checkExport("")
}

// A machine disowns what an answer lists and it no longer holds, which it may have spent since that answer.
func TestARestoredHubCountsADrawThatWasSpentAndThenDisowned(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	restore := s.backUp()
	spent := m.propose("cloud rent --amount 200").Reserved
	s.must(m.Guard.Disown([]format.Name{spent}))
	restore()

	m.sync()
	if drawn := s.drawn("cloud"); drawn != "200" || len(sure(mandate.InFlight(m.Guard.Ledger, string(m.id)))) != 0 {
		t.Errorf("the hub has %s drawn", drawn)
	}
	s.checkExport("")
}
