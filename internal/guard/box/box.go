// Package box decides what a contained command can see and reach. The mechanism
// is package sandbox; here is the knowledge that makes daily work feel normal.
package box

import (
	"errors"
	"net"
	"os"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/home"
)

// ChannelVariable names, inside the box, the socket of the agent's channel.
const ChannelVariable = "WRIT_CHANNEL"

// A Pool keeps one box for each run. Set its fields before first use.
type Pool struct {
	Program string // the path of writ
	Dirs    home.Dirs

	// Guarded lists the programs and settings that are never writable.
	Guarded func(home string, env map[string]string) []string
	// Hosts lists the hosts opened for a time. It is asked at each connection.
	Hosts func(workspace string) []string
	// Channel serves one connection to the socket inside a box.
	Channel func(run, workspace string, conn net.Conn)
}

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

	// What a walk of the workspace has just found, as absolute paths: secret
	// files, protected paths, and files too large to save. Unless Surveyed is
	// set there was no walk, and the last one stands.
	Secrets, Protected, Unsaved []string
	Surveyed                    bool
}

// An Exit is how a command ended. Signal is zero unless one ended it.
type Exit struct{ Code, Signal int }

// Rules is an account of one command's box, for the ledger.
type Rules struct{}

// A Process is a contained command.
type Process struct{}

var errNoBox = errors.New("there is no box in this build")

// Check reports why the box cannot be relied on here, or nil.
func (p *Pool) Check() error { return errNoBox }

// Start starts a command in its run's box.
func (p *Pool) Start(Job) (*Process, error) { return nil, errNoBox }

// Tidy ends the boxes of runs that have long been idle.
func (p *Pool) Tidy(time.Time) {}

// End ends a run's box, with all that runs in it.
func (p *Pool) End(string) {}

// Close ends every box.
func (p *Pool) Close() error { return nil }

// Signal sends a signal to the command.
func (*Process) Signal(os.Signal) error { return errNoBox }

// Wait waits for the command to end.
func (*Process) Wait() (Exit, error) { return Exit{}, errNoBox }

// Rules describes the command's box.
func (*Process) Rules() Rules { return Rules{} }

// Hint is one line if the box is the likely cause of a failure, or else empty.
func (*Process) Hint(Exit, []byte) string { return "" }

// Openings says in plain words what a command would get beyond the usual box.
func Openings([]action.Effect) []string { return nil }
