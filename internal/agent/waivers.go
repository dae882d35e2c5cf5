package agent

import (
	"sync"

	"github.com/writ/writ/internal/guard/action"
)

// Waives reports whether Writ, having permitted and rewritten a command, should answer the agent's own
// prompt about it. While it plans, Claude Code runs unasked only what it can see to be a
// read, whatever a hook says, and it cannot see through a rewrite.
func Waives(client Client, m Message, from Process, onlyReads bool) bool {
	if waives := client.About().Waives; waives != nil {
		return waives(m, from, onlyReads)
	}
	return m.Planning && onlyReads
}

// Waivers are the rewritten commands for which Writ answers the agent's own prompt.
type Waivers struct {
	mu    sync.Mutex
	byRun map[string]map[string]bool
}

// Add waives one prompt, for a command that the agent would have run unasked.
func (w *Waivers) Add(run, rewritten string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byRun == nil {
		w.byRun = map[string]map[string]bool{}
	}
	if w.byRun[run] == nil {
		w.byRun[run] = map[string]bool{}
	}
	w.byRun[run][rewritten] = true
}

// Answer answers a Prompt message, and leaves all that was not waived to the person.
func (w *Waivers) Answer(m Message) Answer {
	w.mu.Lock()
	defer w.mu.Unlock()
	if shell, isShell := m.Action.Op.(action.Shell); isShell && w.byRun[m.Run][shell.Command] {
		delete(w.byRun[m.Run], shell.Command)
		return Answer{Decision: Permit}
	}
	return Answer{Decision: Abstain}
}

// Forget drops the waivers that a run has not used.
func (w *Waivers) Forget(run string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.byRun, run)
}
