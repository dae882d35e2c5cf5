package box

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/host/sandbox"
)

// A Trial is one command that judges a copy of a workspace. Its box shares
// nothing with any other, has no channel, and leaves nothing but in the copy.
type Trial struct {
	Workspace string
	Copy      string // shown at the workspace's path

	// Borrowed are the files and folders of the real workspace that are shown in
	// the copy, none inside another. Omitted are left out of them, and so are
	// Secrets, but for those that are just as git has them. All are absolute.
	Borrowed, Omitted, Secrets []string

	Argv   []string
	Env    []string     // the operator's
	Needs  config.Needs // already trusted; nothing is published
	Output *os.File     // for both streams
}

// CanTry says why trials cannot be run here.
func (p *Pool) CanTry() error {
	if !mountsMove {
		return errors.New("on this system no box can show a copy at the workspace's own path")
	}
	return p.Check()
}

// Try runs a trial until its command or the context ends. No process of it is
// left when Try returns.
func (p *Pool) Try(ctx context.Context, t Trial) (_ Exit, err error) {
	if err := errors.Join(ctx.Err(), p.CanTry()); err != nil {
		return Exit{}, err
	}
	// As a run, it is spared by the sweep and ended with the pool.
	r, err := p.enter(runKey{"trial " + rand.Text(), t.Workspace})
	if err != nil {
		return Exit{}, err
	}
	points := &mountPoints{copy: t.Copy}
	defer func() {
		err = errors.Join(err, p.endIf(func(other *run) bool { return other == r }))
		points.remove()
	}()
	process, box, err := r.startTrial(t, points)
	if err != nil {
		return Exit{}, err
	}
	defer context.AfterFunc(ctx, func() { _ = box.Close() })() // ending the run reports a failure
	exit, err := process.Wait()
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return Exit{exit.Code, int(exit.Signal)}, err
}

func (r *run) startTrial(t Trial, points *mountPoints) (*sandbox.Process, *sandbox.Box, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return nil, nil, sandbox.ErrClosed
	}
	env := parseEnvironment(t.Env)
	s, err := r.pool.newSite(t.Workspace, env)
	if err != nil {
		return nil, nil, err
	}
	if err := r.makeDir(s); err != nil {
		return nil, nil, err
	}
	r.site = s
	rm := &room{dir: filepath.Join(r.dir, "room"), private: true}
	rm.close = rm.shut
	r.rooms = append(r.rooms, rm)

	w := widening{view: view{s, slices.Clone(s.spec.Mounts)}, room: rm}
	if err := errors.Join(w.useThrowAwayCaches(), w.addSettings(), rm.excludeFromGit(s, "")); err != nil {
		return nil, nil, err
	}
	modules := w.offerGoModules(t.Copy, env)
	w.dropUnmountable()
	if err := w.openOnCopy(t, points, r.pool); err != nil {
		return nil, nil, err
	}

	rm.network = newNetwork(rm, r.pool.outside, func() []string { return nil })
	rm.network.connect(t.Needs)
	ways, err := rm.network.variables(t.Needs.Hosts)
	if err != nil {
		return nil, nil, err
	}
	process, err := rm.box.Run(sandbox.Command{
		Argv: t.Argv, Env: lastOfEach(slices.Concat(env.passed(grant{}), r.pointers(rm, env), ways, modules)),
		Stdout: t.Output, Stderr: t.Output, Umask: 0o022,
	})
	return process, rm.box, err
}

// lastOfEach leaves one entry for a name, as programs differ on which of two counts.
func lastOfEach(entries []string) (kept []string) {
	for name, value := range parseEnvironment(entries).asMap() {
		kept = append(kept, name+"="+value)
	}
	return sorted(kept)
}
