//go:build unix

package hub

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/link"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

func TestOneMachineCannotTakeEveryReservation(t *testing.T) {
	s := newSite(t)
	greedy, other := s.machine("acme"), s.machine("acme")
	caller, registry := s.hub.Machine(greedy.credential()), sure(greedy.Guard.Charter()).RegistryID
	reserve := func(n int) error {
		_, err := caller.Reserve(t.Context(), format.Reservation{
			ID: format.Name(fmt.Sprint("r", n)), ActionHash: registry, Registry: registry, Machine: string(greedy.id),
			Draw: format.Draw{Kind: "rental", Resource: "cloud", Amount: "0"}, Until: format.TimeOf(time.Now().Add(time.Hour)),
		})
		return err
	}
	for n := range team.MaxHeld {
		s.must(reserve(n))
	}
	if denial, denied := errors.AsType[*mandate.Refusal](reserve(team.MaxHeld)); !denied || denial.Rule != mandate.NotReserved || !strings.Contains(denial.Why, "this machine") {
		t.Fatalf("one more gives %v", denial)
	}
	other.expect("cloud rent --amount 1", true)
	greedy.expect("cloud rent --amount 1", true) // once it has given up those that it does not hold
}

func TestLargeRequestsNeitherSwellTheQueueNorHideOthers(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	m.expect("release now", false)
	m.sync()
	const large, size = 60, 250 << 10
	column[int](t, s.database, `INSERT INTO all_requests SELECT tenant, machine, id || n, asked, action_hash, heard - interval '1 minute', expires,
		(body::jsonb || jsonb_build_object('id', id || n, 'summary', repeat('x', $2)))::text, preview FROM all_requests, generate_series(1, $1::int) n RETURNING 1`, large, size)
	queue := s.queue()
	if last := queue[len(queue)-1]; len(queue) < 2 || len(queue)*size > 10<<20 || last.Summary != "release now" {
		t.Errorf("%d are listed, and the last is %.20s", len(queue), last.Summary)
	}
}

func TestACopyThatIsCatchingUpIsNotCalledDamaged(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	m.grow(wire.MaxRecords, remark{})
	m.renew(authority.Change{})
	batches := 0
	s.route(func(c call) *answer {
		if strings.Contains(string(c.body), `"checkpoint":`) {
			if batches++; batches > 1 {
				return nil
			}
		}
		return s.deliver(c)
	})
	_ = m.Sync(t.Context())
	if _, err := s.acme.Export(t.Context(), io.Discard, m.id); team.AsRefusal(err) == nil || !strings.Contains(err.Error(), "catching up") || s.events("exported") != 0 {
		t.Errorf("the export gives %v", err)
	}
	s.route(s.deliver)
	m.sync()
	m.checkInStep()
}

func TestTwoAdminsCannotRemoveEachOther(t *testing.T) {
	s := newSite(t)
	for range 10 {
		for _, person := range approvers {
			s.must(s.acme.SetRole(t.Context(), person, team.Admin))
		}
		var both sync.WaitGroup
		for i, person := range approvers {
			both.Go(func() { _ = s.cores[i].Member("acme", person).SetRole(t.Context(), approvers[1-i], "") })
		}
		if both.Wait(); len(sure(s.acme.People(t.Context()))) != 1 {
			t.Fatal("not one admin remains")
		}
	}
}

func TestLeavingIsAnnounced(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	sure(s.acme.SetWebhook(t.Context(), "https://chat.example/never-called"))
	untold, err := m.Leave(t.Context())
	s.must(errors.Join(untold, err))
	if d := sure(s.hub.NextDelivery(t.Context())); d == nil || d.Event != "leave" || d.Machine != m.id {
		t.Errorf("what waits is %+v", d)
	}
}

func TestARetiredMachineHasNothingToTellAsItLeaves(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	s.must(s.acme.Retire(t.Context(), m.id))
	untold, err := m.Leave(t.Context())
	s.must(errors.Join(untold, err))
}

func TestAnUnknownAuthorityIsExplained(t *testing.T) {
	s := newSite(t)
	private := httptest.NewTLSServer(http.NotFoundHandler())
	defer private.Close()
	if err := s.stranger().Join(t.Context(), link.Invitation{URL: private.URL, Token: s.invite("acme")}); err == nil || !strings.Contains(err.Error(), "--ca") {
		t.Errorf("joining gives %v", err)
	}
}

func TestAPageOfLargeRecordsIsShort(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	m.grow(3, remark{Text: strings.Repeat("x", format.MaxLine*2/5)})
	m.sync()
	newest := sure(s.acme.History(t.Context(), m.id, 0, 50))
	if earlier := sure(s.acme.History(t.Context(), m.id, newest[0].Index, 50)); len(newest) != 2 || uint64(len(earlier)) != m.size()-2 {
		t.Errorf("the pages have %d and %d of %d records", len(newest), len(earlier), m.size())
	}
}
