//go:build unix

package hub

import (
	"bytes"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

var (
	secondPolicy = signed(root, teamPolicy(2, `
		forbid (principal, action, resource) when { context.command like "make deploy*" };
		permit (principal, action, resource) when { context.command like "sudo *" };`))
	outsidersPolicy = signed(sync.OnceValue(func() *authority.Root { return sure(authority.NewRoot()) }), teamPolicy(3, ""))
)

func TestTeamPolicyOnlyTightens(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	guardtest.WriteFile(t, filepath.Join(m.dirs.Policy(), "own.cedar"), `permit (principal, action, resource) when { context.command like "make deploy*" };`)
	m.expect("make deploy", true)
	s.must(s.acme.Adopt(t.Context(), secondPolicy()))
	m.sync()
	m.expect("make deploy", false)
	m.expect("sudo make install", false)
}

func TestNoHubCanTakePolicyBack(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	restore := s.backUp()
	s.must(s.acme.Adopt(t.Context(), secondPolicy()))
	m.sync()
	m.sync() // so that both replicas know of it

	altered := bytes.Replace(firstPolicy(), []byte(`"serial":1`), []byte(`"serial":9`), 1)
	for name, fed := range map[string][][]byte{
		"an older policy": {firstPolicy()}, "one with a raised serial": {altered}, "an outsider's": {outsidersPolicy()},
		"old statements in turn, without end": {firstPolicy(), registry()},
	} {
		turn := 0
		s.alterNews(func(news *wire.Synced) {
			turn++
			news.Statements = []jsontext.Value{fed[turn%len(fed)]}
		})
		if before := m.size(); m.Sync(t.Context()) == nil || m.size() != before {
			t.Errorf("%s is taken", name)
		}
		m.expect("make deploy", false)
	}

	s.route(s.deliver)
	restore()
	m.sync()
	m.expect("make deploy", false)
	// Running replicas forget what the database has lost, so it can be adopted again.
	s.must(s.acme.Adopt(t.Context(), secondPolicy()))
	newcomer := s.machine("acme")
	newcomer.expect("make deploy", false)
	s.checkExport("")
}

func TestAForgedVoteChangesNothing(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	m.expect("release now", false)
	m.sync()
	r := s.queue()[0]
	ballots := func(tenant format.Name, before, after func(*format.Vote)) func(*wire.Synced) {
		return func(news *wire.Synced) {
			for i, person := range approvers {
				at := format.TimeOf(time.Now().Add(time.Duration(i) * time.Second))
				vote := format.Vote{ActionHash: format.Hash(r.ActionHash), Asked: r.Asked, Machine: m.id, Person: person, Request: r.ID, Time: at, Yes: true}
				before(&vote)
				signature := s.hub.Host.Sign(tenant, format.VoteLabel, vote)
				after(&vote)
				news.Ballots = append(news.Ballots, approval.Ballot{Vote: vote, Signature: signature})
			}
		}
	}
	same := func(*format.Vote) {}
	for name, forgery := range map[string]func(*wire.Synced){
		"another tenant's key": ballots("other", same, same),
		"a no made into a yes": ballots("acme", func(v *format.Vote) { v.Yes = false }, func(v *format.Vote) { v.Yes = true }),
		"another machine's":    ballots("acme", func(v *format.Vote) { v.Machine = "another" }, same),
		"another action's":     ballots("acme", func(v *format.Vote) { v.ActionHash = format.KeyID.Digest(nil) }, same),
		"an earlier request's": ballots("acme", func(v *format.Vote) { v.Asked-- }, same),
	} {
		s.alterNews(forgery)
		before := m.size()
		if _ = m.Sync(t.Context()); m.size() != before {
			t.Errorf("%s is recorded", name)
		}
		m.expect("release now", false)
	}

	// The same votes, unspoilt, are good for one use however often they come.
	s.alterNews(ballots("acme", same, same))
	m.sync()
	m.expect("release now", true)
	m.expect("release now", false)
	m.sync()
	m.expect("release now", false)
}

func TestAForgedReservationLetsNothingThrough(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	var first []byte
	for _, forge := range []struct {
		tenant    format.Name
		change    func(*format.Reservation)
		permitted bool
	}{
		{"other", func(*format.Reservation) {}, false},
		{"acme", func(r *format.Reservation) { r.Draw.Amount = "2" }, false},
		{"acme", func(*format.Reservation) {}, true},
		{"acme", func(r *format.Reservation) { insist(json.Unmarshal(first, r)) }, false},
	} {
		s.route(func(c call) *answer {
			var r format.Reservation
			if c.path != wire.ReservePath || json.Unmarshal(c.body, &r) != nil {
				return s.deliver(c)
			}
			forge.change(&r)
			first = c.body
			return &answer{http.StatusOK, format.Encode(s.hub.Host.Sign(forge.tenant, format.ReservationLabel, r))}
		})
		m.expect("cloud rent --amount 1", forge.permitted)
	}
}

func TestAForgedCountersignatureIsRefused(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	s.alterNews(func(news *wire.Synced) {
		if w := news.Witness; w != nil {
			w.Signature = s.hub.Host.Sign("other", format.WitnessLabel, w.Witness)
		}
	})
	m.grow(1, remark{})
	if err := m.Sync(t.Context()); err == nil || !strings.Contains(err.Error(), "countersignature") {
		t.Errorf("the sync gives %v", err)
	}
}
