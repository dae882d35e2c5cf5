//go:build linux

package inside

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox/supervisor"
	"github.com/writ/writ/internal/host/sandbox/wire"
)

// A view is a mount namespace, a Landlock domain and a supervisor. Commands that
// ask for the same one share it, and then cost no more than a fork and an exec.
// Landlock keeps one view's processes from tracing another's, or entering its files.
type view struct {
	wire.View
	box             *views
	mounter         thread
	spawner         thread
	supervisor      supervisor.Supervisor
	mounts          string        // its namespace, as /proc names it
	late, lateEmpty []string      // masks that later commands brought
	placed          bool          // its program is shown at its own path
	ended           chan struct{} // closed with its last process
}

func (vs *views) newView(want wire.View) (_ *view, err error) {
	v := &view{View: want, box: vs, ended: make(chan struct{}), supervisor: supervisor.Supervisor{
		Naming: &vs.naming, Latch: vs.latch, Refused: vs.children.noteRefusal, Wrote: vs.children.noteWrite,
	}}
	var mounts namespace
	defer func() { mounts.file.Close() }()
	if v.mounter, err = newThread(vs.base.enter, mounts.fork, v.noteMounts, v.restrictWorkspace); err != nil {
		return nil, err
	}
	// The supervisor acts with a command's rights, and one more: to read its memory.
	worker, err := newThread(mounts.enter, func() error { return keepOnly(1 << unix.CAP_SYS_PTRACE) })
	if err != nil {
		close(v.mounter)
		return nil, err
	}
	defer close(worker)
	if v.spawner, err = newThread(mounts.enter, func() error { return keepOnly(0) }, v.supervisor.Confine); err != nil {
		close(v.mounter)
		return nil, err
	}
	vs.live[v] = true
	worker <- func() {
		v.supervisor.Serve()
		vs.naming.Lock()
		defer vs.naming.Unlock()
		delete(vs.live, v)
		close(v.ended)
		close(v.mounter)
	}
	return v, nil
}

func (v *view) is(want wire.View) bool {
	return !single(want) && v.late == nil && v.ReadOnly == want.ReadOnly && slices.Equal(v.Replace, want.Replace) &&
		slices.Equal(v.Mask, want.Mask) && slices.Equal(v.Freeze, want.Freeze) && slices.Equal(v.Opened, want.Opened)
}

// single reports whether a view is for one command alone.
func single(v wire.View) bool { return v.EndJobs || v.Program != "" }

// retire lets the view end with its last process.
func (v *view) retire() { close(v.spawner) }

// restrictWorkspace leaves git's folder writable only through the supervisor.
// No mount then depends on a file in it, which the host's git keeps replacing.
func (v *view) restrictWorkspace() error {
	git := v.box.setup.GitCommonDir
	switch {
	case v.ReadOnly:
		if err := makeReadOnly(v.box.setup.Workspace, unix.AT_RECURSIVE); err != nil {
			return err
		}
	case fspath.WithinAny(v.Opened, git):
		return nil
	default:
		v.supervisor.Git = v.box.git
	}
	if git == "" {
		return nil
	}
	return makeReadOnly(git, 0)
}

// catchUp masks what a later command must not read, for the jobs still running here.
// What this view was given on purpose is frozen, or else ends with its command.
func (v *view) catchUp(later wire.View) (changed bool) {
	for _, path := range later.Mask {
		if v.EndJobs || slices.Contains(v.Mask, path) || slices.Contains(v.late, path) || slices.Contains(v.Freeze, path) {
			continue
		}
		if v.box.children.wrote(path) {
			continue // a test's own key, say
		}
		v.late, changed = append(v.late, path), true
		if slices.Contains(later.Replace, path) {
			v.lateEmpty = append(v.lateEmpty, path)
		}
	}
	return changed
}

// refresh puts in place whatever mounts are missing.
func (v *view) refresh(found findings) error {
	return v.mounter.do(func() error {
		frozen := slices.Concat(found.protected, v.Freeze, resolved(v.Freeze))
		masks := slices.DeleteFunc(resolved(slices.Concat(found.sockets, v.Mask, v.late)), func(path string) bool {
			return fspath.WithinAny(v.Opened, path)
		})
		masks = append(masks, resolved(v.box.setup.Hidden)...)

		v.supervisor.Rules = v.box.rules.With(slices.Concat(frozen, masks, v.box.running)...)
		v.supervisor.Rules.Opened = v.Opened

		for _, path := range frozen {
			if err := freeze(path, v.Opened); err != nil {
				return err
			}
		}
		for _, path := range masks {
			blank := wire.BlankFile
			if slices.Contains(v.Replace, path) || slices.Contains(v.lateEmpty, path) {
				blank = os.DevNull
			}
			if err := mask(path, blank); err != nil {
				return err
			}
		}
		return nil
	})
}

// resolved puts, in place of each path, the one that its symbolic links lead to.
func resolved(paths []string) []string {
	targets := slices.Clone(paths)
	for i, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			targets[i] = target
		}
	}
	return targets
}
