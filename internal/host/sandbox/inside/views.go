//go:build linux

package inside

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/host/sandbox/protect"
	"github.com/writ/writ/internal/host/sandbox/wire"
)

const (
	// spareViews is how many views are kept ready for the next command.
	spareViews = 4
	// minRest is the least time between two refreshes of a busy workspace.
	minRest = 10 * time.Millisecond
)

// views starts each command in the view that it asks for, and keeps all views
// in step with the workspace.
type views struct {
	setup    wire.Setup
	rules    protect.Rules
	base     namespace
	git      *os.File // the common folder, writable
	latch    *os.File
	children *children

	// naming is held to create, move or mount on any name in the box, so a name
	// that was checked still means the same when it is used. It guards the rest.
	naming  sync.Mutex
	survey  *survey
	running []string       // sealed programs that are shown at their paths
	live    map[*view]bool // those with a process, or that may get one

	starting sync.Mutex // taken before naming
	ready    []*view    // most recently used last
}

func newViews(setup wire.Setup, latch *os.File, children *children) (*views, error) {
	vs := &views{setup: setup, latch: latch, children: children, live: map[*view]bool{}, rules: protect.Rules{
		Workspace: setup.Workspace, GitDir: setup.GitDir, GitCommonDir: setup.GitCommonDir,
		Places: setup.Places, Unwatched: setup.Unwatched,
	}}
	builder, err := newThread(vs.base.fork, func() error { return finishMounts(setup) }, vs.openGit)
	if err != nil {
		return nil, err
	}
	close(builder)
	if setup.Disposable {
		vs.survey = &survey{inotify: -1} // finds nothing; the supervisor still goes by names
	} else {
		vs.survey = newSurvey(vs.rules, setup.Protected)
	}
	// If commands cannot be confined here, it is the box that fails to start.
	if _, err := vs.take(wire.View{}); err != nil {
		return nil, err
	}
	go vs.followHost()
	return vs, nil
}

func (vs *views) openGit() (err error) {
	if vs.setup.GitCommonDir != "" {
		vs.git, err = os.Open(vs.setup.GitCommonDir)
	}
	return err
}

func (vs *views) start(order wire.Order, files []*os.File) (started *child, err error) {
	vs.starting.Lock()
	defer vs.starting.Unlock()
	v, err := vs.take(order.View)
	if err != nil {
		// Not wrapped: a missing mount must not read as a missing program.
		return nil, fmt.Errorf("prepare the box: %s", err.Error())
	}
	if single(v.View) {
		defer v.retire()
	}
	var program string
	if v.Program != "" {
		if program, files, err = v.placeProgram(files); err != nil {
			return nil, fmt.Errorf("show the program in the box: %s", err.Error())
		}
		defer func() {
			if err != nil {
				v.releaseProgram()
			}
		}()
	}
	err = v.spawner.do(func() (err error) {
		if program == "" {
			program = lookPath(order)
		}
		started, err = vs.children.spawn(program, order, files)
		return err
	})
	if err == nil {
		started.view = v
	}
	return started, err
}

// take returns an up-to-date view, and keeps it ready unless it is for one command.
func (vs *views) take(want wire.View) (v *view, err error) {
	vs.naming.Lock()
	defer vs.naming.Unlock()
	for earlier := range vs.live {
		if earlier.catchUp(want) {
			if err := earlier.refresh(vs.survey.current()); err != nil {
				return nil, err
			}
		}
	}
	if i := slices.IndexFunc(vs.ready, func(v *view) bool { return v.is(want) }); i >= 0 {
		v = vs.ready[i]
		vs.ready = slices.Delete(vs.ready, i, i+1)
	} else if v, err = vs.newView(want); err != nil {
		return nil, err
	}
	if err := v.refresh(vs.survey.current()); err != nil {
		v.retire()
		return nil, err
	}
	if !single(want) {
		vs.ready = append(vs.ready, v)
	}
	if len(vs.ready) > spareViews {
		vs.ready[0].retire()
		vs.ready = vs.ready[1:]
	}
	return v, nil
}

// followHost mounts again for running commands. When the host replaces a file,
// the mount on the old one is gone.
func (vs *views) followHost() {
	for vs.survey.awaitChange() {
		vs.naming.Lock()
		began := time.Now()
		vs.refreshAll()
		vs.naming.Unlock()
		time.Sleep(max(minRest, 10*time.Since(began)))
	}
}

func (vs *views) refreshAll() {
	found := vs.survey.current()
	for v := range vs.live {
		_ = v.refresh(found) // tried again, and reported, before the view's next command
	}
}
