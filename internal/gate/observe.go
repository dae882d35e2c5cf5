package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
)

// An exam is one look at a workspace, against one basis. Every fact in it is Writ's own observation.
type exam struct {
	*Gate
	Errand
	desk  *desk
	basis *outcome.Basis
	brief outcome.Brief

	head, branch string
	capture      git.Capture
	leftOut      []string // untracked files with a secret's name
	folders      []string // of installed dependencies and submodules, which checks see as they are
	installed    *behavior.Manifest

	compare func() error // fills in the change, which an unchanged tree does not need
	change  change.Change
}

func (g *Gate) observe(ctx context.Context, d *desk, r Errand, b *outcome.Basis) (x *exam, err error) {
	x = &exam{Gate: g, Errand: r, desk: d, basis: b}
	store, err := d.openStore()
	if err != nil {
		return nil, err
	}
	if x.brief, err = outcome.BriefOf(b.Plan, b.Sources); err != nil {
		return nil, err
	}
	if x.head, x.branch, err = d.repository().Head(); err != nil && !errors.Is(err, git.ErrNoCommit) {
		return nil, err
	}
	if d.base != b.Terms.Base {
		_, _ = d.importBase(ctx, b.Terms.Base) // git may have pruned what the store still has
	}
	var skipping sync.Mutex
	skip := func(path string) bool {
		skipping.Lock()
		defer skipping.Unlock()
		if g.Guard.IsPlaceholder(filepath.Join(d.workspace, path)) {
			return true
		} else if !action.SecretPath(path) {
			return false
		}
		x.leftOut = append(x.leftOut, path)
		return true
	}
	if x.capture, err = store.Capture(ctx, b.Terms.BaseTree, skip); err != nil {
		return nil, err
	}
	x.leftOut = slices.Compact(slices.Sorted(slices.Values(x.leftOut)))
	x.compare = sync.OnceValue(func() (err error) {
		x.change = change.Change{Base: store.Tree(b.Terms.BaseTree), Head: store.Tree(x.capture.Tree)}
		x.change.Files, err = store.Diff(ctx, b.Terms.BaseTree, x.capture.Tree)
		return err
	})
	x.folders = slices.Concat(behavior.Installed(d.workspace, x.capture.Ignored), x.capture.Submodules)
	if d.installed == nil {
		d.installed, _ = d.loadApproved(b.Terms.Dependencies) // it only saves time here
	}
	x.installed, err = x.survey()
	return x, err
}

func (x *exam) survey() (*behavior.Manifest, error) {
	now, err := behavior.Survey(x.Workspace, x.folders, x.desk.installed)
	if err == nil {
		x.desk.installed = now
	}
	return now, err
}

func (d *desk) descendsFrom(base, head string) (descends bool, err error) {
	if head == "" || head == base || d.descends == [2]string{base, head} {
		return head != "", nil
	}
	if descends, err = d.repository().IsAncestor(base, head); descends {
		d.descends = [2]string{base, head}
	} else if errors.Is(err, git.ErrNoCommit) {
		return false, nil
	}
	return descends, err
}

func (d *desk) approvedFile() string { return filepath.Join(d.dir, "dependencies") }

func (d *desk) keepApproved(m *behavior.Manifest) error {
	d.approved = m
	return m.Save(d.approvedFile())
}

var errManifestGone = errors.New("Writ no longer has the list of the dependencies that were approved: approve the outcome again") //nolint:staticcheck // it is a name

func (d *desk) loadApproved(digest string) (*behavior.Manifest, error) {
	if d.approved == nil {
		d.approved, _ = behavior.LoadManifest(d.approvedFile())
	}
	if d.approved == nil || d.approved.Digest() != digest {
		return nil, errManifestGone
	}
	return d.approved, nil
}

// readRules reads a workspace's standing rules from the disk, as git may ignore them.
func readRules(workspace string) (sources []rule.Source, digest string, err error) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil, "", err
	}
	defer root.Close()
	if sources, err = RulesIn(root); err != nil {
		return nil, "", err
	}
	digest, err = outcome.RuleBook(sources)
	return sources, digest, err
}

// RulesIn returns the files of a work tree's standing rules.
func RulesIn(root *os.Root) ([]rule.Source, error) {
	var paths []string
	err := fs.WalkDir(root.FS(), rule.Folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return rule.Sources(change.Folder{Root: root}, paths)
}
