// Package box decides what a contained command can see and reach. The mechanism
// is package sandbox; here is the knowledge that makes daily work feel normal.
//
// The commands of a run share one box, so that its processes, network and /tmp
// last. A command that was granted more gets a box to itself beside that one.
package box

import (
	"errors"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/proxy"
	"github.com/writ/writ/internal/host/sandbox"
)

const (
	recheckAfter = 30 * time.Second // a failed check, which the user may be putting right
	emptyLife    = time.Hour        // of a box with no process left, after its last command
	busyLife     = 12 * time.Hour   // of one with background jobs
	sweepEvery   = time.Hour
)

// A Pool keeps one box for each run. Set its fields before first use; it is
// then safe for concurrent use.
type Pool struct {
	Program string // the path of writ, which must call [sandbox.InitIfAsked]
	Dirs    home.Dirs

	// Guarded lists the programs and settings that are never writable.
	Guarded func(home string, env map[string]string) []string
	// Hosts lists the hosts opened for a time. It is asked at each command and connection.
	Hosts func(workspace string) []string
	// Channel serves one connection to the socket inside a box.
	Channel func(run, workspace string, conn net.Conn)

	outside proxy.Proxy // tests put a network of their own here

	check struct {
		sync.Mutex
		at  time.Time
		err error
	}

	recovered sync.Once

	mu     sync.Mutex
	runs   map[runKey]*run
	swept  time.Time
	closed bool
	chores sync.WaitGroup
}

type runKey struct{ id, workspace string }

// A Job is one command to contain.
type Job struct {
	Run, Workspace, Dir string

	Argv    []string
	Program *os.File // if set, what runs, whatever Argv[0] says
	Env     []string // the agent's
	Stdio   [3]*os.File
	Extra   []*os.File // from descriptor 3

	ReadOnly bool
	Needs    config.Needs    // already trusted
	Granted  []action.Effect // what an approved request showed

	Umask int
	// Temp are files that the agent's own tools wrote under the host's /tmp. The box's gets a copy.
	Temp []string

	// Placeholders are where the agent's own sandbox may have put an empty file for now.
	Placeholders []string

	// What a walk of the workspace has just found, as absolute paths: secret
	// files, protected paths, and files too large to save. Unless Surveyed is
	// set there was no walk, and the last one stands.
	Secrets, Protected, Unsaved []string
	Surveyed                    bool
}

// Check tries the box against canaries, and says why it cannot be relied on
// here. It remembers a success for good, and a failure briefly.
func (p *Pool) Check() error {
	p.recoverStages()
	c := &p.check
	c.Lock()
	defer c.Unlock()
	if c.at.IsZero() || c.err != nil && time.Since(c.at) > recheckAfter {
		c.err = sandbox.Check(p.Program)
		c.at = time.Now()
	}
	return c.err
}

// Start starts a command in its run's box. The caller may then close the job's
// files, and must call [Process.Wait].
func (p *Pool) Start(job Job) (*Process, error) {
	if job.Workspace == "" {
		return nil, errors.New("there is no workspace to put in a box")
	}
	if err := p.Check(); err != nil {
		return nil, err
	}
	r, err := p.enter(runKey{job.Run, job.Workspace})
	if err != nil {
		return nil, err
	}
	process, err := r.start(job)
	if err != nil {
		p.leave(r)
	}
	return process, err
}

// enter returns a run, which Tidy then spares until leave.
func (p *Pool) enter(key runKey) (*run, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, sandbox.ErrClosed
	}
	if p.runs == nil {
		p.runs = map[runKey]*run{}
	}
	if p.runs[key] == nil {
		p.runs[key] = &run{pool: p, runKey: key}
	}
	p.runs[key].commands++
	return p.runs[key], nil
}

func (p *Pool) leave(r *run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.commands--
	r.lastUsed = time.Now()
}

// Tidy ends the boxes of runs that have long been idle, and now and then sweeps
// the disk in the background.
func (p *Pool) Tidy(now time.Time) {
	p.recoverStages()
	_ = p.endIf(func(r *run) bool { // the sweep takes whatever could not be removed
		if r.commands > 0 {
			return false
		}
		idle := now.Sub(r.lastUsed)
		return idle > busyLife || idle > emptyLife && r.empty()
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed && now.Sub(p.swept) > sweepEvery {
		p.swept = now
		p.chores.Go(func() { p.sweep(now, maxCacheBytes) })
	}
}

// End ends a run's box, with all that runs in it.
func (p *Pool) End(id string) {
	_ = p.endIf(func(r *run) bool { return r.id == id }) // as in Tidy
}

// Close ends every box. No more can be started.
func (p *Pool) Close() error {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	defer p.chores.Wait()
	return p.endIf(func(*run) bool { return true })
}

func (p *Pool) endIf(over func(*run) bool) (err error) {
	p.mu.Lock()
	ending := slices.DeleteFunc(slices.Collect(maps.Values(p.runs)), func(r *run) bool { return !over(r) })
	for _, r := range ending {
		delete(p.runs, r.runKey)
	}
	p.mu.Unlock()
	for _, r := range ending {
		err = errors.Join(err, r.end())
	}
	return err
}

// folder holds all that belongs to one workspace's boxes. It is part of Writ's
// state, so that nothing but a box can reach it.
func (p *Pool) folder(workspace string) string {
	return filepath.Join(p.folders(), canon.Digest("writ box folder", []byte(workspace))[:24])
}

func (p *Pool) folders() string { return filepath.Join(p.Dirs.State, "boxes") }
