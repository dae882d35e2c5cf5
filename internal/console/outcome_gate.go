package console

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/narrate"
)

// quickGate is how long a form waits for the gate that it started, so that a quick one is shown as done.
const quickGate = 500 * time.Millisecond

// gateRuns are the gates that pages have started. They last as long as the daemon does, and not the page.
type gateRuns struct {
	console *Console

	mu   sync.Mutex
	last map[string]*gateRun // by workspace
}

type gateRun struct {
	Going          bool
	Started, Ended time.Time
	Steps          []string
	Fault          string // why it gave no result

	id    string
	after gate.Seen // the outcome as the run left it
	done  chan struct{}
}

// isNewsOf is false once a run has been overtaken, as by a gate at the command line.
func (run gateRun) isNewsOf(o *outcome.Outcome) bool {
	return run.id == o.ID && (run.Going || o.Open() && run.after == gate.SeenOf(o))
}

func (runs *gateRuns) of(workspace string) (run gateRun) {
	runs.mu.Lock()
	defer runs.mu.Unlock()
	if last := runs.last[workspace]; last != nil {
		run = *last // its steps are only ever added to
	}
	return run
}

func (runs *gateRuns) start(checking gate.Checking) error {
	run := &gateRun{Going: true, Started: time.Now(), id: checking.ID, done: make(chan struct{})}
	runs.mu.Lock()
	if last := runs.last[checking.Workspace]; last != nil && last.Going {
		runs.mu.Unlock()
		return gate.Refusal("the gate is running here already")
	}
	runs.last[checking.Workspace] = run
	runs.mu.Unlock()
	go runs.carryOut(run, checking)
	select {
	case <-run.done:
	case <-time.After(quickGate):
	}
	return nil
}

func (runs *gateRuns) carryOut(run *gateRun, checking gate.Checking) {
	c := runs.console
	var err error
	defer func() {
		if recover() != nil {
			err = c.Crashed()
		}
		o, _ := outcome.Find(c.Guard.Ledger, checking.Workspace, checking.ID)
		runs.mu.Lock()
		defer runs.mu.Unlock()
		if run.Going, run.Ended = false, time.Now(); o != nil {
			run.after = gate.SeenOf(o)
		}
		if err != nil {
			run.Fault = sentence(err)
		}
		close(run.done)
	}()
	checking.Patience, checking.Progress = 0, func(step string) {
		runs.mu.Lock()
		defer runs.mu.Unlock()
		run.Steps = append(run.Steps, step)
	}
	_, err = c.Gate.Check(c.Life, checking)
}

// wait lets each run put its box away, once the daemon's life has ended.
func (runs *gateRuns) wait() {
	var ends []chan struct{}
	runs.mu.Lock()
	for _, run := range runs.last {
		ends = append(ends, run.done)
	}
	runs.mu.Unlock()
	for _, done := range ends {
		<-done
	}
}

// Report is the last gate's, or nil.
func (o shownOutcome) Report() *outcome.Report {
	if o.Round == nil {
		return nil
	}
	return o.Round.Report
}

func (o shownOutcome) LeftOut() string { return narrate.LeftOut(*o.Report()) }

// IsWaived also knows of a waiver that no gate has counted yet.
func (o shownOutcome) IsWaived(id string) bool {
	return slices.ContainsFunc(o.Waivers, func(w outcome.Waiver) bool { return w.ID == id })
}

type namedGate struct {
	Name string
	*outcome.Gate
}

func (g namedGate) Verdict() string { return strings.ReplaceAll(string(g.Result), "_", " ") }

func (o shownOutcome) Gates() (gates []namedGate) {
	for name, g := range o.Report().Gates.All {
		gates = append(gates, namedGate{name, g})
	}
	return gates
}

// Output is a finding's detail, less the carriage returns that would each be spelled out.
func (shownOutcome) Output(detail string) string {
	return strings.TrimSpace(strings.ReplaceAll(detail, "\r\n", "\n"))
}
