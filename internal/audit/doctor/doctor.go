// Package doctor finds what is wrong with a set-up, and what an agent can do
// that never reaches Writ. It repairs nothing, and says what would.
package doctor

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/verify/format"
)

// A Status is how a check came out.
type Status string

// The statuses.
const (
	Pass    Status = "pass"
	Warn    Status = "warn" // it works, but needs a look
	Fail    Status = "fail"
	Skipped Status = "skipped" // it was not checked, or not all of it
)

const maxDetail = 8 << 10

// A Finding is the result of one check.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
	Command string `json:"command,omitempty"` // for a POSIX shell; it carries out the fix
}

func found(status Status, detail string, args ...any) Finding {
	return Finding{Status: status, Detail: fmt.Sprintf(detail, args...)}
}

func (f Finding) fixedBy(fix, command string) Finding {
	f.Fix, f.Command = fix, command
	return f
}

// A Subject is the installation to examine.
type Subject struct {
	Dirs    home.Dirs
	Machine setup.Machine
	Agents  []string // those to look at, present or not; if none, all that are present
	Program string   // this writ
	Hook    setup.Hook

	Identity func() (authority.Identity, error)    // of this writ
	Daemon   func(context.Context) (Daemon, error) // starts one if need be
	Hub      func(context.Context) (*Hub, error)   // tries an exchange, if the machine has joined one

	Now      time.Time
	Patience time.Duration // with each check
	Full     bool          // read all of a large ledger, however long it takes
}

// A check is one thing to look at. It is skipped if one that it needs has failed, or was skipped for that.
type check struct {
	name  string
	needs []string
	run   func(context.Context) Finding

	whenLate Finding // the fix, if it does not end in time
	untimed  bool
}

// An exam is one visit. What several checks use is fetched once, by the first.
type exam struct {
	Subject
	targets     []setup.Target
	ledger      func() (*ledger.Reader, error)
	commissions func() ([]format.Signed, error)
	daemon      func() (Daemon, error)
	heard       func() (map[string]time.Time, error)
}

// Examine yields a finding for every check, each as soon as it is known.
func Examine(ctx context.Context, s Subject) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		e := &exam{Subject: s, targets: s.targets()}
		e.ledger = sync.OnceValues(func() (*ledger.Reader, error) { return openLedger(ctx, s.Dirs) })
		e.commissions = sync.OnceValues(e.readCommissions)
		e.daemon = sync.OnceValues(func() (Daemon, error) { return s.Daemon(ctx) })
		e.heard = sync.OnceValues(e.lastHeard)

		causes := map[string]string{} // for a check that cannot be built on, the one that failed
		for _, c := range e.checks() {
			var finding Finding
			if i := slices.IndexFunc(c.needs, func(need string) bool { return causes[need] != "" }); i >= 0 {
				causes[c.name] = causes[c.needs[i]]
				finding = found(Skipped, "Not checked, as %s failed.", causes[c.name])
			} else if finding = e.attempt(ctx, c); finding.Status == Fail {
				causes[c.name] = c.name
				finding.Detail = redact.Text(finding.Detail, maxDetail) // an error may quote a file
			}
			if finding.Check = c.name; !yield(finding) {
				return
			}
		}
	}
}

// checks lists them in order. Files come before the daemon, whose start would
// replace a missing key or checkpoint, and write to a damaged ledger.
func (e *exam) checks() []check {
	needs := func(names ...string) []string { return names }
	return append([]check{
		{name: "setup", run: e.isSetUp},
		{name: "permissions.state", needs: needs("setup"), run: e.stateIsPrivate},
		{name: "permissions.keys", needs: needs("setup"), run: e.keysArePrivate},
		{name: "permissions.config", run: e.configIsSafe},
		{name: "permissions.programs", run: e.programsAreSafe},
		{name: "permissions.settings", run: e.settingsAreSafe},
		{name: "keys.digest", needs: needs("setup"), run: e.secretAt(e.Dirs.Key(), "Open requests and approvals then end.")},
		{name: "keys.credential", needs: needs("setup"), run: e.secretAt(e.Dirs.Credential(), "Nothing else is lost.")},
		{name: "ledger.disk", needs: needs("setup"), run: e.diskHasRoom},
		{name: "ledger", needs: needs("setup"), run: e.ledgerOpens},
		{name: "ledger.pages", needs: needs("ledger"), run: e.pagesAreSound, untimed: e.Full},
		{name: "ledger.archive", needs: needs("ledger.pages"), run: e.archiveIsThere},
		{name: "ledger.checkpoint", needs: needs("ledger"), run: e.agreesWithCheckpoint},
		{name: "daemon.log", needs: needs("setup"), run: e.logIsWritable},
		{name: "daemon", needs: needs("keys.digest", "keys.credential", "ledger.disk", "ledger.pages", "ledger.checkpoint", "daemon.log"), run: e.daemonAnswers, whenLate: restart},
		{name: "daemon.build", needs: needs("daemon"), run: e.daemonIsThisBuild},
		{name: "permissions.sockets", needs: needs("daemon"), run: e.socketsAreSafe},
		{name: "authority.commission", needs: needs("ledger"), run: e.commissionIsInForce},
		{name: "authority.key", needs: needs("ledger"), run: e.underCommission(e.instanceKeyIsWhole)},
		{name: "authority.root", needs: needs("ledger"), run: e.underCommission(e.rootIsWhole)},
		{name: "authority.hold", needs: needs("daemon"), run: e.isNotHeld},
		{name: "hub", needs: needs("daemon"), run: e.hubAnswers, whenLate: Finding{Fix: hubFix}},
		{name: "config", run: e.configParses},
		{name: "policy", needs: needs("config"), run: e.policyCompiles},
		{name: "policy.trust", needs: needs("policy", "ledger"), run: e.repositoryIsTrusted},
		{name: "mcp", needs: needs("ledger.pages"), run: e.noToolIsHeld},
		{name: "sandbox", run: e.boxHolds},
		{name: "sandbox.daemon", needs: needs("sandbox", "daemon"), run: e.daemonHasBox},
	}, e.agentChecks()...)
}

func (s Subject) attempt(ctx context.Context, c check) Finding {
	if c.untimed {
		return c.run(ctx)
	}
	finding, ended := within(ctx, s.Patience, c.run)
	if ended {
		return finding
	}
	late := found(Fail, "There was no answer within %v.", s.Patience)
	if c.whenLate.Fix != "" {
		return late.fixedBy(c.whenLate.Fix, c.whenLate.Command)
	}
	return late.fixedBy("Look for a stalled disk, or a pipe in a file's place. On a slow machine, give a longer --timeout.", "")
}

// within leaves behind work that outlasts its patience, since nothing can interrupt a read from a stalled disk.
func within[T any](ctx context.Context, patience time.Duration, work func(context.Context) T) (result T, ended bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	done := make(chan T, 1)
	go func() { done <- work(ctx) }()
	select {
	case result = <-done:
		return result, true
	case <-ctx.Done():
		return result, false
	}
}

// word is a path as one word of a command.
func word(path string) string {
	quoted, _ := syntax.Quote(path, syntax.LangBash) // it refuses only a zero byte, which no path has
	return quoted
}
