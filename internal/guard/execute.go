package guard

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/undo"
)

// A Launch is a command that has come to the execution edge.
type Launch struct {
	Ticket  string
	Command string // what the ticket was issued for
	Dir     string

	Argv  []string // what runs it
	Env   []string
	Stdio [3]*os.File
	Extra []*os.File
	Umask int
	// MayWrite says that the agent's own sandbox, if it has one, lets a command write in Dir.
	MayWrite bool

	Placeholders []string // as in a [box.Job]
}

// An Execution is a command that Writ has started.
type Execution struct {
	guard   *Guard
	process process
	exit    ExitRecord
	began   time.Time
	changes bool
}

// A process runs in the box, or plainly where the operator approved that.
type process interface {
	Signal(os.Signal) error
	Wait() (box.Exit, error)
	Hint(box.Exit, []byte) string
}

// Start redeems a ticket, records the execution, and only then begins it.
func (g *Guard) Start(l Launch) (*Execution, error) {
	t, a, err := g.redeem(l.Ticket, l.Command, l.Dir)
	if err != nil {
		return nil, err
	}
	program, err := g.measure(l, t.ruling, a.scene)
	if err != nil {
		return nil, err
	}
	defer program.close()
	g.notePlaceholders(l.Placeholders)

	run, call, changes := t.call.Run.ID, t.call.ID, !OnlyReads(a.Effects)
	job := box.Job{
		Run: run, Workspace: a.Workspace, Dir: action.OnDisk(l.Dir), Argv: l.Argv, Program: program.sealed, Env: l.Env, Stdio: l.Stdio, Extra: l.Extra,
		// A proven read has no snapshot, so it must not be able to write.
		ReadOnly:     !changes || t.call.ReadOnly && (!t.call.ModeUnknown || !l.MayWrite),
		Umask:        l.Umask,
		Needs:        a.Rules.Needs,
		Placeholders: l.Placeholders,
		Granted:      pick(a.analysis.Effects, a.Rules.Uncontained(a.Question)),
	}
	if a.Boxed {
		job.Temp, _ = g.handedOver.take(run)
	}
	e := &Execution{guard: g, exit: ExitRecord{Run: run, Call: call}, changes: changes}
	record := ExecutionRecord{
		Run: run, Call: call, ActionHash: t.ruling.ActionHash, Program: a.secrets.Hide(program.path, maxText), Digest: program.digest, Boxed: a.Boxed,
	}
	if e.changes && a.Workspace != "" {
		survey, err := g.Journal.Before(undo.Subject{Run: run, Call: call, Workspace: a.Workspace, Summary: t.ruling.Summary}, nil)
		if err != nil {
			return nil, fmt.Errorf("nothing ran, as no snapshot could be taken first: %w", err)
		}
		record.Snapshot = survey.Snapshot
		job.Secrets, job.Protected, job.Unsaved, job.Surveyed = survey.Secrets, survey.Protected, survey.Unsaved, true
	}
	if err := g.Ledger.Write(func(tx *ledger.Tx) error { return e.admit(tx, t.ruling, record) }); err != nil {
		g.Journal.After(run, call)
		return nil, err
	}
	if t.ruling.Route == Prompted {
		g.Desk.Announce()
	}

	e.began = time.Now()
	if err := e.begin(job, program.path, a.Boxed); err != nil {
		return nil, errors.Join(err, e.end(box.Exit{Code: -1}, err))
	}
	return e, nil
}

// ErrRejected is the error for a yes in the agent's prompt after the operator's no.
var ErrRejected = errors.New("the operator has rejected this command")

func (e *Execution) admit(tx *ledger.Tx, ruling Ruling, record ExecutionRecord) error {
	// That the command has come here shows that the prompt was answered yes.
	if ruling.Route == Prompted {
		if request, err := approval.Get(tx, ruling.Request); err == nil && request.State == approval.Rejected {
			return ErrRejected
		}
		if _, err := approval.AcceptPrompt(tx, record.Run, record.Call, record.ActionHash); err != nil {
			return err
		}
	}
	return tx.Record(record, !e.changes)
}

func (e *Execution) begin(job box.Job, path string, boxed bool) (err error) {
	if !boxed {
		e.process, err = startPlainly(job, path)
		return err
	}
	contained, err := e.guard.Boxes.Start(job)
	if err == nil {
		e.process, e.exit.Box = contained, new(contained.Rules())
	}
	return err
}

// Signal passes a signal to the command.
func (e *Execution) Signal(signal os.Signal) { _ = e.process.Signal(signal) } // it may have just ended

// Wait returns how the command ended, once that is recorded.
func (e *Execution) Wait() (box.Exit, error) {
	exit, err := e.process.Wait()
	if err != nil {
		exit = box.Exit{Code: cmp.Or(exit.Code, -1)}
	}
	return exit, errors.Join(err, e.end(exit, err))
}

// Hint is one line if the box is the likely cause of a failure, or else empty.
func (e *Execution) Hint(exit box.Exit, outputTail []byte) string {
	hint := e.process.Hint(exit, outputTail)
	if c, err := e.guard.Charter(); err == nil && c.Policy != nil { // a repository's own needs then count for nothing
		return strings.Replace(hint, "unless "+config.NeedsFile, "unless the needs.yaml of the team's policy", 1)
	}
	return hint
}

func (e *Execution) end(exit box.Exit, fault error) error {
	defer e.guard.Journal.After(e.exit.Run, e.exit.Call)
	e.exit.Code, e.exit.Signal, e.exit.DurationMS = exit.Code, exit.Signal, time.Since(e.began).Milliseconds()
	if fault != nil {
		e.exit.Fault = redact.Text(fault.Error(), maxText)
	}
	return e.guard.Ledger.Write(func(tx *ledger.Tx) error { return tx.Record(e.exit, !e.changes) })
}
