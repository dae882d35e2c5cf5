package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/setup"
)

func newUninstall(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Take the hooks out and stop the daemon; the ledger stays",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.uninstall(command.Context()) },
	}
}

// A removal is what uninstalling did to one agent's settings.
type removal struct {
	Agent  string       `json:"agent"`
	File   string       `json:"file"`
	Effect setup.Effect `json:"effect"`
}

// uninstall does all that it can in spite of a fault, since it is the way out
// of a set-up that is broken.
func (a *app) uninstall(ctx context.Context) error {
	machine, err := a.machine()
	if err != nil {
		return err
	}
	var removals []removal
	var faults error
	for _, target := range machine.Targets() {
		edit, err := target.Uninstall(setup.HookBeside(a.program))
		if err == nil {
			err = edit.Apply()
		}
		if faults = errors.Join(faults, err); err != nil {
			continue
		}
		removals = append(removals, removal{edit.Agent, edit.File, edit.Effect()})
		if !a.json {
			verb := map[setup.Effect]string{setup.Removed: "removed", setup.Edited: "took the hooks out of", setup.Unchanged: "had no hooks of Writ's in"}
			a.out.linef("%-12s %s %s", edit.Title(), verb[edit.Effect()], edit.File)
		}
	}
	stopped, err := a.daemon().Stop(ctx)
	faults = errors.Join(faults, err)
	if a.json {
		return errors.Join(faults, a.out.json(map[string]any{"agents": removals, "stopped": stopped, "ledger": a.dirs.Ledger()}))
	}
	if stopped {
		a.out.linef("\nStopped the daemon. An agent that is still running may call the hooks until you restart it.")
	}
	if _, err := os.Stat(a.dirs.Ledger()); err == nil {
		a.out.linef("Your ledger stays in %s, and your configuration in %s.", a.dirs.Ledger(), a.dirs.Config)
	}
	return faults
}
