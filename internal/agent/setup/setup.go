// Package setup puts Writ's hooks into each agent's settings, checks that they
// work there, and takes them out again. It changes nothing else in those files.
package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/environ"
	"github.com/writ/writ/internal/host/fspath"
)

// A Machine is the user's surroundings, as far as set-up depends on them.
type Machine struct {
	Home  string   // the user's home folder
	Dir   string   // the current folder, whose project settings may silence hooks
	State string   // Writ's own folder, which keeps what uninstalling must put back
	Env   []string // as from os.Environ
	Root  string   // where the system's folders lie, if not at the top of the file system
}

// A Target is one agent on a machine.
type Target struct {
	Agent string
	File  string // the settings file that holds the hooks

	folder  string // of the user's settings
	managed bool   // File is the administrator's
	client  agent.Client
	dialect dialect
	machine Machine
}

// Targets returns every agent that Writ can govern, installed or not.
func (m Machine) Targets() []Target {
	env := environ.Map(m.Env)
	var targets []Target
	for _, client := range adapters.All() {
		dialect, known := dialects[client.Name()]
		if !known {
			continue
		}
		file := agent.HooksFile(client, m.Home, env)
		targets = append(targets, Target{Agent: client.Name(), File: file, folder: agent.SettingsFolder(client, m.Home, env), client: client, dialect: dialect, machine: m})
	}
	return targets
}

// Title is the agent's name as people know it.
func (t Target) Title() string { return t.client.About().Title }

// Present reports whether the agent's program is on PATH or it has settings.
func (t Target) Present() bool {
	_, err := exec.LookPath(t.client.About().Program)
	return err == nil || fspath.Exists(t.folder)
}

// An Effect is what an edit does to a settings file.
type Effect string

// The effects.
const (
	Unchanged Effect = "unchanged"
	Created   Effect = "created"
	Edited    Effect = "edited"
	Removed   Effect = "removed"
)

// An Edit is a planned change to one settings file.
type Edit struct {
	Target
	Before, After []byte // nil where there is no file

	then func() error // the bookkeeping that follows the write
}

// Effect says what Apply would do.
func (e Edit) Effect() Effect {
	switch {
	case sameFile(e.Before, e.After):
		return Unchanged
	case e.Before == nil:
		return Created
	case e.After == nil:
		return Removed
	default:
		return Edited
	}
}

// Apply makes the change, all or nothing. It refuses if the file is no longer
// what the plan was made from, as a running agent may have saved it meanwhile.
func (e Edit) Apply() error {
	current, err := readIfExists(e.File)
	if err != nil {
		return err
	}
	if !sameFile(current, e.Before) {
		return errors.New(e.File + " changed just now, so it was left alone: try again")
	}
	switch e.Effect() {
	case Removed:
		err = os.Remove(e.File)
	case Created, Edited:
		err = e.write()
	case Unchanged:
	}
	if err != nil || e.then == nil {
		return err
	}
	return e.then()
}

func (e Edit) write() error {
	// Taking the hooks out is the way out of a full disk too.
	if len(e.After) < len(e.Before) {
		return durable.Shorten(e.File, e.After, 0o600)
	}
	if !e.managed {
		return durable.WriteFile(e.File, e.After, 0o600)
	}
	if err := share(e.missingFolders()); err != nil {
		return err
	}
	return durable.WriteFile(e.File, e.After, 0o644)
}

// missingFolders returns those that the file needs, the deepest first.
func (t Target) missingFolders() []string {
	return slices.DeleteFunc(ancestry(filepath.Dir(t.File)), fspath.Exists)
}

// Install plans to register the hook for every event, in place of any of
// Writ's that are there already.
func (t Target) Install(hook Hook) (Edit, error) {
	before, err := readIfExists(t.File)
	if err != nil {
		return Edit{}, err
	}
	receipt := t.newReceipt(before)
	if t.has(before, hook) {
		receipt = t.receipt()
	}
	after, err := t.dialect.format.with(t, before, hook, &receipt)
	if err != nil {
		return Edit{}, err
	}
	edit := Edit{Target: t, Before: before, After: after}
	if edit.Effect() != Unchanged {
		edit.then = func() error { return t.keep(receipt) }
	}
	return edit, nil
}

// Uninstall plans to take Writ's hooks out. The rest of the file is as it would
// be had they never gone in, byte for byte, or absent again.
func (t Target) Uninstall(hook Hook) (Edit, error) {
	receipt := t.receipt()
	before, err := readIfExists(t.File)
	if err != nil {
		return Edit{}, err
	}
	after, err := t.dialect.format.without(t, before, hook, receipt)
	if err != nil {
		return Edit{}, err
	}
	if !sameFile(after, before) {
		after = receipt.restore(t.File, after)
	}
	return Edit{Target: t, Before: before, After: after, then: func() error { return t.discard(receipt) }}, nil
}

// has reports whether a file's content has anything of Writ's.
func (t Target) has(content []byte, hook Hook) bool {
	bare, err := t.dialect.format.without(t, content, hook, receipt{})
	return err == nil && !sameFile(bare, content)
}

func (t Target) errForeign() error {
	return errors.New(t.File + " is not Writ's, though Writ needs that name: rename the file")
}

// readIfExists returns nil for a missing file, and never for an empty one.
func readIfExists(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if fspath.Exists(path) {
			return nil, errors.New(path + " is a symbolic link to a file that does not exist")
		}
		return nil, nil
	}
	return append([]byte{}, data...), err
}

func sameFile(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
