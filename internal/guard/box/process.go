package box

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/sandbox"
)

// A Process is a contained command.
type Process struct {
	run  *run
	site *site
	room *room

	env            environment // the agent's
	grant          grant
	needs          config.Needs
	hosts          []string
	changedSecrets []string
	command        sandbox.Command
	started        time.Time

	inner  *sandbox.Process
	waited sync.Once
	exit   sandbox.Exit
	err    error
}

// An Exit is how a command ended. If a signal ended it, Code is -1.
type Exit struct{ Code, Signal int }

// Signal signals the command's process group.
func (p *Process) Signal(signal os.Signal) error {
	number, ok := signal.(syscall.Signal)
	if !ok {
		return fmt.Errorf("cannot send %v", signal)
	}
	return p.inner.Signal(number)
}

// Wait waits for the command, though not for its background jobs. What it was
// granted to write outside the workspace is in place when Wait returns. A
// success that lost a change to a protected file counts as a failure.
func (p *Process) Wait() (Exit, error) {
	p.waited.Do(func() {
		defer p.run.pool.leave(p.run)
		p.exit, p.err = p.inner.Wait()
		if !p.grant.opensAnything() {
			p.run.noteMade(p.exit.Written)
		}
		if p.exit.Code == 0 && p.lostChange() != "" {
			p.exit.Code = 1
		}
		p.err = errors.Join(p.err, p.run.release(p.room))
	})
	return Exit{p.exit.Code, int(p.exit.Signal)}, p.err
}

// Rules is an account of one command's box, for the ledger. Equal boxes give equal rules.
type Rules struct {
	// View is the digest of the usual box: which paths it shows, hides and protects.
	View     string `json:"view"`
	ReadOnly bool   `json:"read_only,omitzero"`
	Network  string `json:"network"` // "none", "proxy" or "host"
	Masked   int    `json:"masked,omitzero"`
	Frozen   int    `json:"frozen,omitzero"`

	Needs   config.Needs `json:"needs,omitzero"` // with the hosts opened for a time
	Granted []string     `json:"granted,omitempty"`
}

// Rules describes the command's box.
func (p *Process) Rules() Rules {
	rules := Rules{
		View: p.site.view, ReadOnly: p.command.ReadOnly, Network: "none",
		Masked: len(p.command.Mask), Frozen: len(p.command.Freeze), Needs: p.needs, Granted: p.grant.words(),
	}
	if rules.Needs.Hosts = p.hosts; p.grant.network {
		rules.Network = "host"
	} else if len(p.hosts) > 0 {
		rules.Network = "proxy"
	}
	return rules
}

func viewDigest(spec sandbox.Spec) string {
	var text strings.Builder
	for _, m := range spec.Mounts {
		fmt.Fprintf(&text, "%q %d\n", m.Path, m.Access)
	}
	fmt.Fprintf(&text, "%q", [][]string{{spec.Workspace, spec.GitDir, spec.GitCommonDir}, spec.ProtectedPlaces, spec.ProtectedPaths, spec.Unwatched})
	return canon.Digest("writ box view", []byte(text.String()))
}
