package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/setup"
)

func newUninstall(a *app) *cobra.Command {
	var managed bool
	command := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take the hooks out and stop the daemon; the ledger stays",
		Long:    "Nothing else in the agents' settings changes. It prints where your ledger and configuration are,\nfor you to keep or delete. `writ init` puts the hooks back.",
		Example: "  writ uninstall\n  sudo /usr/local/bin/writ uninstall --managed",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if managed {
				return a.uninstallManaged()
			}
			return a.uninstall(command.Context())
		},
	}
	command.Flags().BoolVar(&managed, "managed", false, "as root, take the hooks out of the system-wide settings, and do nothing else")
	return command
}

// A fileChange is what was done to one file of an agent's settings.
type fileChange struct {
	Agent  string       `json:"agent"`
	File   string       `json:"file"`
	Effect setup.Effect `json:"effect"`
	Caveat string       `json:"caveat,omitempty"`
}

func (c fileChange) changed() bool { return c.Effect != setup.Unchanged }

var uninstalled = map[setup.Effect]string{setup.Removed: "removed", setup.Edited: "took the hooks out of"}

// takeOut does all that it can in spite of a fault, since it is the way out of a set-up that is broken.
func (a *app) takeOut(targets []setup.Target) (removals []fileChange, faults error) {
	for _, target := range targets {
		edit, err := target.Uninstall(setup.HookBeside(a.program))
		if err == nil {
			err = edit.Apply()
		}
		if faults = errors.Join(faults, err); err != nil {
			continue
		}
		removals = append(removals, fileChange{Agent: edit.Agent, File: edit.File, Effect: edit.Effect()})
		if !a.json && changes(edit) {
			a.out.edit(uninstalled, edit)
		}
	}
	if !a.json && faults == nil && !slices.ContainsFunc(removals, fileChange.changed) {
		a.out.linef("No agent had Writ's hooks.")
	}
	return removals, faults
}

func (a *app) uninstallManaged() error {
	parts, err := a.managedParts("uninstall")
	if err != nil {
		return err
	}
	removals, faults := a.takeOut(parts)
	if a.json {
		faults = errors.Join(faults, a.out.json(map[string]any{"managed": true, "agents": removals}))
	} else if slices.ContainsFunc(removals, fileChange.changed) {
		a.out.linef("\nA user who relied on these hooks is no longer governed, until that user runs `writ init`.")
	}
	return a.explainRights(faults, "uninstall")
}

func (a *app) uninstall(ctx context.Context) error {
	machine, err := a.machine()
	if err != nil {
		return err
	}
	removals, faults := a.takeOut(machine.Targets())
	var stillManaged []string
	for _, target := range machine.Targets() {
		if target.Superseded(setup.HookBeside(a.program)) {
			stillManaged = append(stillManaged, target.Agent)
		}
	}
	stopped, err := a.daemon().Stop(ctx)
	faults = errors.Join(faults, err)
	if a.json {
		return errors.Join(faults, a.out.json(map[string]any{"agents": removals, "still_managed": stillManaged, "stopped": stopped, "ledger": a.dirs.Ledger()}))
	}
	if stopped {
		a.out.linef("\nStopped the daemon. An agent that is still running may call the hooks until you restart it.")
	}
	if len(stillManaged) > 0 {
		a.out.linef("The system-wide settings still have hooks for %s, which will start the daemon again.", strings.Join(stillManaged, ", "))
		a.out.linef("`sudo %s uninstall --managed` takes those out.", a.program)
	}
	if _, err := os.Stat(a.dirs.Ledger()); err == nil {
		a.out.linef("Your ledger stays in %s, and your configuration in %s.", a.dirs.Ledger(), a.dirs.Config)
	}
	return faults
}
