package setup

import (
	"path/filepath"

	"github.com/writ/writ/internal/agent"
)

// Managed returns the same agent with the administrator's file in place of the
// user's, and false if it has none on this system.
func (t Target) Managed() (Target, bool) {
	file := agent.ManagedHooksFile(t.client)
	t.File, t.managed = filepath.Join(t.machine.Root, file), true
	return t, file != ""
}

// inForce returns the administrator's target if that has Writ's hooks, and else t.
func (t Target) inForce(hook Hook) Target {
	if managed, ok := t.Managed(); ok && managed.has(readOrNothing(managed.File), hook) {
		return managed
	}
	return t
}

// Installed returns the file that has Writ's hooks, or "" if none has. The
// administrator's comes before the user's. They are not current if an event is
// missing or they name another program. The error is for a file that the agent cannot read.
func (t Target) Installed(hook Hook) (where string, current bool, err error) {
	t = t.inForce(hook)
	content, err := readIfExists(t.File)
	if err != nil {
		return "", false, err
	}
	if bare, err := t.dialect.format.without(t, content, hook, receipt{}); err != nil || sameFile(bare, content) {
		return "", false, err
	}
	wanted, err := t.dialect.format.with(t, content, hook, &receipt{})
	return t.File, err == nil && sameFile(wanted, content), err
}
