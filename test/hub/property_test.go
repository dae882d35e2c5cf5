//go:build unix

package hub

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/hub/team"
)

var seeds = flag.Uint64("seeds", 4, "how many times to run the property test")

// A badLine drops calls and answers, and repeats calls and holds them up: for a moment, or until after later ones.
type badLine struct {
	*site
	mu     sync.Mutex
	random *rand.Rand
	late   []call
}

func (l *badLine) carry(c call) *answer {
	l.mu.Lock()
	fate, pause := l.random.IntN(30), time.Duration(l.random.IntN(5000))*time.Microsecond
	var overdue []call
	if fate < 3 {
		l.late = append(l.late, c)
	} else if fate > 25 {
		overdue, l.late = l.late, nil
	}
	l.mu.Unlock()
	var strays sync.WaitGroup
	defer strays.Wait()
	for _, c := range overdue {
		strays.Go(func() { l.checked(c) })
	}
	switch fate {
	case 0, 3: // it comes late, or never
		return nil
	case 4:
		l.checked(c)
		return nil
	case 5:
		strays.Go(func() { l.checked(c) })
	case 6, 7, 8:
		time.Sleep(pause)
	}
	return l.checked(c)
}

func (l *badLine) checked(c call) *answer {
	a := l.deliver(c)
	if a.status >= http.StatusInternalServerError {
		l.t.Errorf("%s meets a fault", c.path)
	}
	return a
}

// vote answers what waits, with a no at times.
func vote(t testing.TB, h *team.Hub, random *rand.Rand, noIn int) error {
	queue, err := h.Keeper("acme").Queue(t.Context())
	for _, r := range queue {
		for _, person := range approvers {
			if _, _, err := h.Member("acme", person).Vote(t.Context(), r.Key(), r.ActionHash, random.IntN(noIn) > 0, ""); err != nil && team.AsRefusal(err) == nil {
				return err
			}
		}
	}
	return err
}

func TestNoInterleavingOnSeveralMachinesBreaksAConstraint(t *testing.T) {
	var grants, conflicts int
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			used, held := interleave(t, seed)
			grants, conflicts = grants+used, conflicts+held
		})
	}
	if t.Logf("%d grants used, %d draws held by a conflict", grants, conflicts); !t.Skipped() && postgres != nil && min(grants, conflicts) == 0 {
		t.Error("too little happened to show anything")
	}
}

func interleave(t *testing.T, seed uint64) (grants, conflicts int) {
	const agents, steps, scale = 2, 20, 10
	s := newSite(t)
	machines := []*machine{s.machine("acme"), s.machine("acme"), s.machine("acme")}
	line := &badLine{site: s, random: rand.New(rand.NewPCG(seed, 0))}
	s.route(line.carry)

	var o oracle
	var held atomic.Int64
	granted := make([]atomic.Int64, len(machines))
	try := func(i int, d draw) {
		r := machines[i].propose(d.command())
		if r.Permits() {
			o.letThrough(d)
		} else if len(r.Reasons) > 0 && r.Reasons[0].Rule == "conflict" {
			held.Add(1)
		}
		if r.Route == guard.Granted {
			granted[i].Add(1)
		}
	}
	var crowd sync.WaitGroup
	for n := range agents * len(machines) {
		crowd.Go(func() {
			i, random := n%len(machines), rand.New(rand.NewPCG(seed, uint64(n+1)))
			for range steps {
				try(i, randomDraw(random, scale))
				if random.IntN(2) == 0 {
					_ = machines[i].Sync(t.Context())
				} else if err := vote(t, s.hub, random, 12); err != nil {
					t.Error(err)
				}
			}
		})
	}
	crowd.Wait()

	// At rest every late call has come, and each grant that holds a reservation has been used.
	s.route(s.deliver)
	for _, c := range line.late {
		line.checked(c)
	}
	for i, m := range machines {
		m.sync()
		try(i, draw{"bank transfer", "account", 4 * scale})
		try(i, draw{"bank transfer", "account", 5 * scale})
		m.sync()
		m.sync()
		m.checkInStep()
		grants += checkGrants(t, recordsOf(m.Guard.Ledger), int(granted[i].Load()))
	}
	o.check(t, s.database)
	s.checkExport("")
	return grants, int(held.Load())
}
