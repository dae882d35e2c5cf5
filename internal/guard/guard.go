// Package guard decides whether a tool call may run.
//
// An [Assessor] takes an action to its effects and those to a verdict, and
// changes nothing. A [Guard] adds what has to be remembered: it records each
// verdict before it is given, turns reviews into requests and grants, and starts
// the commands that are contained or approved.
package guard

import (
	"sync"

	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/host/sandbox"
)

// A Guard governs every run of one user. It is safe for concurrent use.
type Guard struct {
	*Assessor
	Ledger  *ledger.Ledger
	Key     keys.Key
	Desk    approval.Desk
	Boxes   *box.Pool
	Latch   *sandbox.Latch
	Journal *undo.Journal
	Hub     Hub // used only once the ledger has joined one

	workspaces   memo[string]   // by run, once it is recorded
	inFlight     memo[[]string] // by run and call: what a permitted change is to touch
	latched      memo[func()]   // by run and call
	writingTemp  memo[[]string] // by run and call: what a file tool may write in a temporary folder
	handedOver   memo[[]string] // by run: what it did write there, for the box to take
	tickets      memo[*ticket]
	lastTicket   memo[string]       // by run and call: one yes at a prompt starts only this
	programs     memo[measured]     // by path
	placeholders memo[bool]         // by path
	hooked       memo[[]hookedCall] // by workspace: MCP calls that may yet come to the proxy
	answering    sync.Mutex
	drawing      sync.Mutex // held from a reservation to its use, and while the charter changes
}

// maxMemo is how many entries a memo holds before it starts afresh.
const maxMemo = 10_000

// A memo is a map that may forget. Forgetting must cost time or a question, never safety.
type memo[V any] struct {
	mu     sync.Mutex
	values map[string]V
}

func (m *memo[V]) get(key string) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	return value, ok
}

func (m *memo[V]) take(key string) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	delete(m.values, key)
	return value, ok
}

func (m *memo[V]) put(key string, value V) { m.update(key, func(V) V { return value }) }

func (m *memo[V]) update(key string, change func(V) V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= maxMemo {
		m.values = map[string]V{}
	}
	m.values[key] = change(m.values[key])
}
