package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/host/git"
)

// A desk is the private state of one workspace. Whoever holds its turn is the only one to change that workspace's outcomes.
type desk struct {
	workspace, dir string
	turn           chan struct{}

	store     *git.Store
	base      string             // the commit last imported; the store keeps only a few
	installed *behavior.Manifest // the last survey, which makes the next one quick
	approved  *behavior.Manifest
	descends  [2]string // a base, and a commit known to descend from it
}

func (g *Gate) deskOf(workspace string) *desk {
	dir := filepath.Join(g.Guard.Dirs.Gate(), canon.Digest("writ/gate-folder", []byte(workspace))[:24])
	found, _ := g.desks.LoadOrStore(workspace, &desk{workspace: workspace, dir: dir, turn: make(chan struct{}, 1)})
	return found.(*desk)
}

// ifFree runs work in the desk's turn, unless that would mean waiting.
func (d *desk) ifFree(work func() error) error {
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
		return work()
	default:
		return nil
	}
}

func (d *desk) storeDir() string { return filepath.Join(d.dir, "store") }

func (d *desk) repository() git.Repository { return git.Repository{Dir: d.workspace} }

func (d *desk) openStore() (_ *git.Store, err error) {
	if d.store == nil {
		d.store, err = git.OpenStore(d.storeDir(), d.workspace)
	}
	if errors.Is(err, git.ErrNoRepository) {
		return nil, fmt.Errorf("%s is not a git repository, which an outcome needs", d.workspace)
	}
	return d.store, err
}

// importBase returns the tree of a commit, which the store then holds.
func (d *desk) importBase(ctx context.Context, commit string) (tree string, err error) {
	if tree, err = d.store.Import(ctx, commit); err == nil {
		d.base = commit
	}
	return tree, err
}

func (d *desk) close() (err error) {
	if d.store != nil {
		err = d.store.Close()
	}
	d.store, d.base, d.installed, d.approved = nil, "", nil, nil
	return err
}
