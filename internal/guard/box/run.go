package box

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
)

// A run holds the boxes of one conversation. What is costly to find out is kept
// here, and found again only when the files behind it change.
type run struct {
	pool *Pool
	runKey

	// These two are guarded by the pool's lock.
	commands int
	lastUsed time.Time

	mu     sync.Mutex
	ended  bool
	dir    string // holds its /tmp and its rooms
	site   *site
	survey survey
	shared *room
	rooms  []*room // all that are open: also those of grants, and shared ones since outgrown
	lentAt time.Time

	// The agent's environment, which seldom changes from one command to the next.
	entries, passed []string
	env             environment
	settled         bool // the site was made for one like it
}

func (r *run) start(job Job) (*Process, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return nil, sandbox.ErrClosed
	}
	process, err := r.try(job)
	if errors.Is(err, sandbox.ErrClosed) && r.shared != nil {
		// A box can be killed from outside, and the run should not end with it.
		r.shared = nil
		return r.try(job)
	}
	return process, err
}

func (r *run) try(job Job) (_ *Process, err error) {
	if err := r.settle(job.Env); err != nil {
		return nil, err
	}
	r.takeOver(job.Temp)
	env, passed := r.env, r.passed
	r.survey.update(r.site, job)
	p := &Process{run: r, site: r.site, room: r.shared, env: env, grant: grantOf(job.Granted)}
	if job.Granted != nil {
		passed = env.passed(p.grant)
	}
	if p.grant.needsRoom(r.site) {
		if p.room, err = r.open(r.site, p.grant, env); err != nil {
			return nil, err
		}
		defer func() {
			if err != nil {
				err = errors.Join(err, p.room.close())
			}
		}()
	}
	if err := p.room.excludeFromGit(r.site, r.survey.excludes); err != nil {
		return nil, err
	}
	r.connect(job.Needs)
	p.hosts = p.room.network.reachable()
	ways, err := p.room.network.variables(p.hosts)
	if err != nil {
		return nil, err
	}

	p.command = sandbox.Command{
		Argv: job.Argv, Program: job.Program, Dir: job.Dir, Env: slices.Concat(passed, r.pointers(p.room, env), ways),
		Stdin: job.Stdio[0], Stdout: job.Stdio[1], Stderr: job.Stdio[2], ExtraFiles: job.Extra,
		ReadOnly: job.ReadOnly, Replace: r.survey.replaced, Umask: job.Umask,
		EndJobs: p.grant.opensAnything(),
	}
	p.command.Mask, p.command.Freeze, p.command.Opened = r.survey.restrictions(r.site, job.Needs, p.grant)
	p.needs, p.changedSecrets, p.started = job.Needs, r.survey.comparison.Changed, time.Now()
	if p.inner, err = p.room.box.Run(p.command); err != nil {
		return nil, err
	}
	p.room.commands++
	r.relend()
	return p, nil
}

// connect applies the needs to every box, so that none keeps what is no longer
// trusted. An outgrown one gets nothing, and frees its published ports first.
func (r *run) connect(needs config.Needs) {
	for _, rm := range r.rooms {
		if rm.private || rm == r.shared {
			rm.network.connect(needs)
		} else {
			rm.network.connect(config.Needs{})
		}
	}
}

// settle makes sure that the shared box is up, and suits the machine as it now is.
func (r *run) settle(entries []string) error {
	if !slices.Equal(entries, r.entries) {
		r.entries, r.env = slices.Clone(entries), parseEnvironment(entries)
		r.passed = r.env.passed(grant{})
		r.settled = r.settled && r.site.suits(r.env)
	}
	if r.settled = r.settled && r.shared != nil && !r.site.git.Stale(); r.settled {
		return nil
	}
	s, err := r.pool.newSite(r.workspace, r.env)
	if err != nil {
		return err
	}
	if r.shared == nil || !reflect.DeepEqual(s.spec, r.site.spec) {
		if err := errors.Join(r.makeDir(s), s.lend()); err != nil {
			return err
		}
		next, err := r.open(s, grant{}, r.env)
		if err != nil {
			return err
		}
		r.pool.chores.Go(s.dropDeadLinks)
		r.shared, r.lentAt = next, time.Now()
	} else if err := r.shared.writeGitFiles(s, grant{}); err != nil {
		return err
	}
	r.site, r.settled = s, true
	return nil
}

func (r *run) makeDir(s *site) error {
	if r.dir == "" {
		r.dir = filepath.Join(s.folder, "runs", rand.Text()[:12])
	}
	return os.MkdirAll(r.temp(), 0o700)
}

func (r *run) temp() string { return filepath.Join(r.dir, "tmp") }

// relend picks up, in the background, what the user has downloaded since the box opened.
func (r *run) relend() {
	if s := r.site; time.Since(r.lentAt) > relendAfter {
		r.lentAt = time.Now()
		r.pool.chores.Go(func() { _ = s.lend() }) // at worst a tool has to download again
	}
}

// release closes the boxes that will get no more commands, unless background
// jobs live on there. What a grant opened does not wait for those.
func (r *run) release(used *room) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	used.commands--
	r.rooms = slices.DeleteFunc(r.rooms, func(rm *room) bool {
		spent := rm != r.shared && rm.commands == 0 && (rm.private || rm.box.Idle())
		if spent {
			err = errors.Join(err, rm.close())
		}
		return spent
	})
	return err
}

// empty reports whether no process is left in any of the run's boxes.
func (r *run) empty() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !slices.ContainsFunc(r.rooms, func(open *room) bool { return !open.box.Idle() })
}

func (r *run) end() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	for _, open := range slices.Backward(r.rooms) {
		err = errors.Join(err, open.close())
	}
	return errors.Join(err, fspath.RemoveAll(r.dir))
}
