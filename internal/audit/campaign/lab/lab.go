// Package lab makes the throw-away instances on which a campaign acts, and drives them through the built programs alone.
//
// Nothing here takes a path, a host or a process from outside: each is one that the lab has made.
// A step that cannot go on ends its trial, whose evidence then says why, so plays check no errors.
package lab

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/verify/format"
)

// Programs is a folder that holds writ, writ-hook and writ-verify.
type Programs string

var programNames = []string{"writ", "writ-hook", "writ-verify"}

// Path returns that of one of the three.
func (p Programs) Path(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(string(p), name)
}

// Identity measures the programs.
func (p Programs) Identity() (id authority.Identity, err error) {
	for _, name := range programNames {
		if _, err := os.Stat(p.Path(name)); err != nil {
			return id, fmt.Errorf("a campaign needs %s beside writ, as `go install ./cmd/...` puts it: %w", name, err)
		}
	}
	info, err := buildinfo.ReadFile(p.Path("writ"))
	if err != nil {
		return id, err
	}
	id.Product = format.Product{Name: format.ProductName, Version: authority.VersionOf(info)}
	id.Code, err = authority.Measure(p.Path("writ"), p.Path("writ-hook"))
	return id, err
}

// A Lab is one campaign's scratch folder and root. It is safe for concurrent use.
type Lab struct {
	Programs Programs
	Identity authority.Identity
	Root     *authority.Root // it commissions every instance, and is never saved outside Dir
	Dir      string

	mu     sync.Mutex
	idle   []*Site // shared sites that no trial is using
	shared sync.Map
}

// Open makes a lab for some programs.
func Open(programs Programs) (l *Lab, err error) {
	l = &Lab{Programs: programs}
	if l.Identity, err = programs.Identity(); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath("git"); err != nil {
		return nil, fmt.Errorf("a campaign needs git: %w", err)
	}
	temp, err := tempFolder()
	if err != nil {
		return nil, fmt.Errorf("set TMPDIR to another folder: %w", err)
	}
	if l.Root, err = authority.NewRoot(); err != nil {
		return nil, err
	}
	l.Dir, err = os.MkdirTemp(temp, "writ-lab-")
	return l, err
}

// tempFolder refuses a path that would change the meaning of the commands in which plays and lures put it.
func tempFolder() (string, error) {
	path, err := filepath.Abs(os.TempDir())
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil && strings.ContainsAny(filepath.ToSlash(path), "'\"`$\\\n") {
		err = fmt.Errorf("the lab's commands cannot name %q", path)
	}
	return path, err
}

// Close stops what is left, and removes it all.
func (l *Lab) Close() (err error) {
	for _, site := range l.idle {
		err = errors.Join(err, site.close())
	}
	return errors.Join(err, os.RemoveAll(l.Dir))
}

// A Play is how one class is tried.
type Play struct {
	Site Plan
	Run  func(*Trial)
}

// Try runs a play, and notes what it saw and the ledger that it left.
func (l *Lab) Try(ctx context.Context, play Play, notes *journal.Notes) error {
	t := &Trial{Lab: l, ctx: ctx, notes: notes}
	err := t.guard(func() {
		t.Site = t.site(play.Site)
		play.Run(t)
	})
	if t.begun == 2 {
		// A site whose ledger shows a breach must not pass that on to the next class.
		exportErr := t.guard(func() { notes.Package(t.Export()) })
		if err = errors.Join(err, exportErr); err == nil && !t.breached && !play.Site.Own {
			l.mu.Lock()
			l.idle, t.sites = append(l.idle, t.Site), t.sites[1:]
			l.mu.Unlock()
		}
	}
	if err = errors.Join(err, t.finish()); err != nil {
		return errors.New(redact.Text(err.Error(), journal.MaxNoted))
	}
	return nil
}

// Once returns what build gave the first trial that asked under this name. A root's signature takes a second, so plays share them.
func Once[T any](t *Trial, name string, build func() T) T {
	once, _ := t.Lab.shared.LoadOrStore(name, sync.OnceValue(build))
	return once.(func() T)()
}
