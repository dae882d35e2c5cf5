package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/writ/writ/internal/hub/wire"
)

// DefaultMachineRate is in calls a second. A machine that catches up makes far fewer.
const DefaultMachineRate = 200

const (
	failureRate  = 5   // bad credentials and tokens from one address, a second
	pageRate     = 100 // from one address
	burstSeconds = 5
	remembered   = 1 << 16 // machines, or addresses

	// A machine's calls wait for its row, so more at once would only hold memory and connections.
	callsAtOnce = 2
	// Looking strangers up takes no more of the database than this, and one more for the addresses that keep failing.
	lookupsAtOnce = 4

	// Machines leave these free, or a crowd that is catching up would make every replica fail its probes.
	spareConnections = 2

	maxHeader  = 64 << 10
	maxJoin    = 4 << 10
	bodyBudget = 256 << 20
)

var (
	errTooOften = &wire.Refusal{Status: http.StatusTooManyRequests, Why: "the hub is called too often: try again in a moment"}
	errTooLarge = &wire.Refusal{Status: http.StatusRequestEntityTooLarge, Why: "the call is over the hub's limit"}
	errCutShort = &wire.Refusal{Status: http.StatusRequestTimeout, Why: "the call did not arrive whole, or in time"}
)

// limits keep any one caller from using up a replica. Nothing that a stranger does is charged to a machine.
type limits struct {
	machines        *lru.Cache[[sha256.Size]byte, *caller] // by a credential that was good
	failures, pages byAddress

	lookups, slowLookups, bodies, connections *semaphore.Weighted
}

type caller struct {
	allowance *rate.Limiter
	turns     *semaphore.Weighted
}

func newLimits(pool int32) *limits {
	return &limits{
		connections: semaphore.NewWeighted(int64(max(pool-spareConnections, 1))),
		machines:    newCache[[sha256.Size]byte, *caller](),
		failures:    byAddress{failureRate, newCache[netip.Prefix, *rate.Limiter]()}, pages: byAddress{pageRate, newCache[netip.Prefix, *rate.Limiter]()},
		lookups: semaphore.NewWeighted(lookupsAtOnce), slowLookups: semaphore.NewWeighted(1), bodies: semaphore.NewWeighted(bodyBudget),
	}
}

func newCache[Key comparable, Value any]() *lru.Cache[Key, Value] {
	cache, _ := lru.New[Key, Value](remembered) // the size is positive
	return cache
}

// remember returns what a cache has for a key, which is fresh if it had nothing.
func remember[Key comparable, Value any](cache *lru.Cache[Key, Value], key Key, fresh Value) Value {
	if ok, _ := cache.ContainsOrAdd(key, fresh); ok {
		if kept, ok := cache.Get(key); ok {
			return kept
		}
	}
	return fresh
}

func newAllowance(perSecond float64) *rate.Limiter {
	if perSecond <= 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(perSecond), int(min(perSecond*burstSeconds, 1<<30))+1)
}

type byAddress struct {
	perSecond float64
	kept      *lru.Cache[netip.Prefix, *rate.Limiter]
}

// of counts an IPv6 network as one address, since one caller has all of it.
func (b byAddress) of(address netip.Addr) *rate.Limiter {
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return remember(b.kept, network, newAllowance(b.perSecond))
}

// addressOf takes only the last forwarded address, which the proxy added. The caller wrote any before it.
func addressOf(r *http.Request, behindProxy bool) netip.Addr {
	candidates := []string{r.RemoteAddr}
	if list := strings.Join(r.Header.Values("X-Forwarded-For"), ","); behindProxy {
		candidates = []string{strings.TrimSpace(list[strings.LastIndex(list, ",")+1:]), r.RemoteAddr}
	}
	for _, text := range candidates {
		if withPort, err := netip.ParseAddrPort(text); err == nil {
			return withPort.Addr().Unmap().WithZone("")
		} else if bare, err := netip.ParseAddr(text); err == nil {
			return bare.Unmap().WithZone("")
		}
	}
	return netip.Addr{}
}

// lookUp runs the check of a stranger's credential or token. An address that keeps failing goes to a slow lane, where a good one still gets through.
func (l *limits) lookUp(ctx context.Context, address netip.Addr, check func() error) error {
	allowance, lane := l.failures.of(address), l.lookups
	if allowance.Tokens() < 1 {
		lane = l.slowLookups
	}
	if err := lane.Acquire(ctx, 1); err != nil {
		return err
	}
	defer lane.Release(1)
	err := check()
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok && refusal.Status <= http.StatusUnauthorized && !allowance.Allow() {
		return errTooOften
	}
	return err
}

// sizeOf is the most that a body can hold.
func sizeOf(r *http.Request, limit int64) (int64, error) {
	switch {
	case r.ContentLength > limit:
		return 0, errTooLarge
	case r.ContentLength < 0:
		return limit, nil
	}
	return r.ContentLength, nil
}

// readBody reads into one buffer, of the size that [sizeOf] gave.
func readBody(r *http.Request, size int64) (body []byte, err error) {
	if r.ContentLength < 0 {
		body, err = io.ReadAll(io.LimitReader(r.Body, size+1))
	} else {
		body = make([]byte, size)
		_, err = io.ReadFull(r.Body, body)
	}
	if err != nil {
		return nil, errCutShort
	} else if int64(len(body)) > size {
		return nil, errTooLarge
	}
	return body, nil
}
