//go:build unix

package hub

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

// A developer has a real daemon, which has joined the hub.
type developer struct {
	*writtest.User
	id      format.Name
	granted atomic.Int64
}

// A load is agents that call through the hook, and approvers who say yes, until it is stopped. Nothing is run.
type load struct {
	oracle
	scale                          atomic.Int64
	calls, draws, grants, heldBack atomic.Int64

	stopped atomic.Bool
	crowd   sync.WaitGroup
}

const smallDraws, largeDraws = 1, 30

func startLoad(t testing.TB, h *team.Hub, developers []*developer) *load {
	const agents = 2
	l := new(load)
	l.scale.Store(smallDraws)
	t.Cleanup(l.stop)
	repeat := func(seed int, step func(*rand.Rand)) {
		l.crowd.Go(func() {
			for random := rand.New(rand.NewPCG(uint64(seed), 0)); !l.stopped.Load(); time.Sleep(30 * time.Millisecond) {
				step(random)
			}
		})
	}
	repeat(-1, func(random *rand.Rand) { _ = vote(t, h, random, 1<<30) }) // which fails while the database is down
	for n := range agents * len(developers) {
		d := developers[n%len(developers)]
		repeat(n, func(random *rand.Rand) {
			switch random.IntN(4) {
			case 0:
				l.mustPass(d, "ls src")
			case 1:
				l.mustPass(d, "make build")
			case 2:
				l.draw(d, randomDraw(random, int(l.scale.Load())))
			default:
				var retries sync.WaitGroup
				for range 3 {
					retries.Go(func() { l.propose(d, "release now") })
				}
				retries.Wait()
			}
		})
	}
	return l
}

func (l *load) stop() {
	l.stopped.Store(true)
	l.crowd.Wait()
}

func (l *load) propose(d *developer, command string) writtest.Output {
	out := d.Propose("run", fmt.Sprint("call-", l.calls.Add(1)), command)
	if strings.Contains(out.Stderr, "could not decide") {
		d.T.Errorf("%s: %s", command, out.Stderr)
	}
	if out.Exit == 0 && (strings.HasPrefix(command, "release") || strings.HasPrefix(command, "bank")) {
		d.granted.Add(1)
		l.grants.Add(1)
	}
	return out
}

func (l *load) mustPass(d *developer, command string) {
	if out := l.propose(d, command); out.Exit != 0 {
		d.T.Errorf("%s does not need the hub, and gets: %s", command, out.Stderr)
	}
}

func (l *load) draw(d *developer, what draw) writtest.Output {
	out := l.propose(d, what.command())
	if out.Exit == 0 {
		l.letThrough(what)
		l.draws.Add(1)
	} else if strings.Contains(out.Stderr, "would break") {
		l.heldBack.Add(1)
	}
	return out
}

// goOn waits until the hub has ruled on some more draws, and some more grants have been used.
func (l *load) goOn(t testing.TB, when string) {
	t.Helper()
	ruled := func() int64 { return l.draws.Load() + l.heldBack.Load() }
	draws, grants := ruled(), l.grants.Load()
	writtest.Eventually(t, "work goes on "+when, func() bool { return ruled() >= draws+10 && l.grants.Load() >= grants+4 })
}
