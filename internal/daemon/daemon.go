// Package daemon is the one process that holds the ledger. It serves two
// channels: the agent's, which can only propose and report, and the operator's,
// which needs a credential that no allowed action can read.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/council"
	"github.com/writ/writ/internal/edge"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/hub/link"
)

// Why a daemon ends. After the first, nobody should start another unasked.
var (
	errStopped  = errors.New("stopped by the operator")
	errReplaced = errors.New("replaced by another build")
	errOrphaned = errors.New("its files were removed")
)

type server struct {
	dirs       home.Dirs
	guard      *guard.Guard
	gate       *gate.Gate
	council    *council.Council
	console    *console.Console
	instance   *authority.Instance
	link       *link.Link
	edge       *edge.Server
	waivers    agent.Waivers
	channel    sync.Mutex
	archiving  sync.Mutex
	boxCalls   atomic.Int32 // to the gate, under way
	credential keys.Key
	build      build
	visitor    visitor
	started    time.Time
	end        context.CancelCauseFunc
	calls      atomic.Uint64

	stopAccepting func()
	failingToSign bool
	scrubbed      time.Time
}

// NewAssessor returns the assessor that a daemon for dirs would use.
func NewAssessor(dirs home.Dirs) *guard.Assessor {
	self, _ := os.Executable()
	programs := []string{self, hook.Sibling("writ-hook")}
	return &guard.Assessor{Dirs: dirs, Now: time.Now, Guarded: func(user string, env map[string]string) []string {
		return append(adapters.SettingsPaths(user, env), programs...)
	}}
}

// Run serves dirs until ctx ends or the daemon is stopped or replaced. It calls
// ready once a daemon is serving, and returns at once if that is another one.
func Run(ctx context.Context, dirs home.Dirs, ready func()) (err error) {
	trimLog(dirs)
	defer func() {
		if ledger.IsDamage(err) {
			err = fmt.Errorf("%w; %s", err, authority.AfterDamage)
		}
	}()
	lock, err := claim(ctx, dirs)
	if err != nil {
		return err
	}
	if lock == nil {
		ready()
		return nil
	}
	defer lock.Close()
	go redact.Prepare()

	s := &server{dirs: dirs, build: ownBuild(), started: time.Now()}
	s.guard = &guard.Guard{Assessor: NewAssessor(dirs)}
	if s.guard.Key, err = keys.Ensure(dirs.Key()); err != nil {
		return err
	}
	if s.credential, err = keys.Ensure(dirs.Credential()); err != nil {
		return err
	}
	if s.guard.Ledger, err = ledger.Open(dirs.Ledger(), time.Now); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.guard.Ledger.Close()) }()
	if err := s.startInstance(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.instance.Checkpoint()) }()
	s.guard.State = s.guard.Ledger
	s.guard.Journal = undo.NewJournal(s.guard.Ledger, dirs.Snapshots(), time.Now)
	s.guard.Boxes = &box.Pool{Program: s.build.writ.path, Dirs: dirs, Guarded: s.guard.Guarded, Hosts: s.guard.Hosts, Channel: s.serveChannel}
	s.guard.Latch = sandbox.NewLatch(dirs.Latch())
	s.guard.CheckBox = s.guard.Boxes.Check
	s.gate = &gate.Gate{Guard: s.guard, Instance: s.instance, Makers: adapters.Makers()}
	s.guard.Scope = s.gate.Scope
	s.link = &link.Link{Guard: s.guard, Instance: s.instance}
	s.guard.Hub = s.link
	s.edge = &edge.Server{Serve: s.launch, Dirs: dirs}
	defer func() {
		s.edge.Close()
		err = errors.Join(err, s.gate.Close(), s.guard.Boxes.Close(), s.guard.Journal.Close())
	}()
	return s.serve(ctx, ready)
}

func (s *server) serve(ctx context.Context, ready func()) error {
	ctx, s.end = context.WithCancelCause(ctx)
	defer s.end(nil)
	s.gate.Life = ctx
	s.council = &council.Council{Ledger: s.guard.Ledger, Key: s.guard.Key, Life: ctx}
	s.console = &console.Console{Guard: s.guard, Gate: s.gate, Council: s.council, Instance: s.instance, Life: ctx, IsRefusal: isRefusal, Crashed: s.crashed}
	defer s.console.Close()
	var work sync.WaitGroup
	s.scrub(ctx, &work)
	operators, err := listen(s.dirs.OperatorSocket())
	if err != nil {
		return err
	}
	defer operators.Close()
	// The agent's socket comes last, as it is the sign that a daemon is serving.
	agents, err := listen(s.dirs.AgentSocket())
	if err != nil {
		return err
	}
	s.stopAccepting = sync.OnceFunc(func() { _ = agents.Close() })
	api := &http.Server{
		Handler:           s.operatorAPI(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: ioTimeout,
	}
	work.Go(func() { _ = api.Serve(operators) })
	work.Go(func() { s.serveAgents(ctx, agents, &work) })
	work.Go(func() { s.gate.Repair(ctx) })
	work.Go(s.console.Resume)
	work.Go(func() { s.link.Run(ctx) })
	ready()

	s.keepHouse(ctx, &work)
	slog.Info("ending", "why", context.Cause(ctx))
	grace, cancel := context.WithTimeout(context.Background(), ioTimeout)
	defer cancel()
	s.stopAccepting()
	err = api.Shutdown(grace)
	work.Wait()
	return err
}

func listen(path string) (listener *net.UnixListener, err error) {
	// Whoever holds the lock owns the name, so what is there is a dead daemon's.
	_ = os.Remove(path)
	err = home.WithAddress(path, func(address string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", path, err)
	}
	listener.SetUnlinkOnClose(false)
	return listener, nil
}
