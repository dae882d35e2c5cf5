package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent/setup"
)

// initManaged touches nothing but the system's settings. It runs under sudo,
// where the home folder is root's or, worse, still the user's.
func (a *app) initManaged(agents []string, yes bool) error {
	hook, err := a.lastingHook()
	if err != nil {
		return err
	}
	if err := hook.CheckShared(); err != nil {
		return withHint(fmt.Errorf("every user's agents would run %s, but %w", hook[0], err),
			"Copy writ and writ-hook to a folder of root's, as with `sudo install writ writ-hook /usr/local/bin`, and run it from there.")
	}
	edits, err := a.planManaged(agents, hook)
	if err != nil {
		return err
	}
	if !a.json {
		for _, edit := range edits {
			a.out.edit(installing, edit)
		}
		a.out.linef("%-12s %s\n", "The hook is", strings.Join(hook, " "))
	}
	if err := a.goAhead(yes || !slices.ContainsFunc(edits, changes)); err != nil {
		return err
	}
	var done []fileChange
	for _, edit := range edits {
		if err := edit.Apply(); err != nil {
			return a.explainRights(fmt.Errorf("cannot set up %s: %w", edit.Title(), err), "init")
		}
		done = append(done, fileChange{Agent: edit.Agent, File: edit.File, Effect: edit.Effect(), Caveat: edit.Caveat()})
	}
	if a.json {
		return a.out.json(map[string]any{"managed": true, "agents": done})
	}
	a.out.afterManaged(slices.CompactFunc(edits, func(x, y setup.Edit) bool { return x.Agent == y.Agent }), a.program)
	return nil
}

// planManaged takes every agent unless some are named, since root cannot see which ones the users have.
func (a *app) planManaged(agents []string, hook setup.Hook) (edits []setup.Edit, err error) {
	parts, err := a.managedParts("init")
	for _, part := range parts {
		if len(agents) > 0 && !slices.Contains(agents, part.Agent) {
			continue
		}
		edit, err := part.Install(hook)
		if err = errors.Join(err, part.CheckShared()); err != nil {
			return nil, withHint(err, "Nothing was changed. Correct that, or choose another agent with --agent.")
		}
		edits = append(edits, edit)
	}
	return edits, err
}

// managedParts returns the system's files of every agent, to one who may change them.
func (a *app) managedParts(verb string) (parts []setup.Target, err error) {
	if os.Geteuid() > 0 {
		return nil, a.explainRights(fmt.Errorf("only root can change the system-wide settings: %w", fs.ErrPermission), verb)
	}
	machine, err := a.machine()
	for _, target := range machine.Targets() {
		if managed, ok := target.Managed(); ok {
			parts = append(parts, managed.Parts()...)
		}
	}
	if len(parts) == 0 {
		return nil, errors.New("no agent has system-wide settings on " + runtime.GOOS)
	}
	return parts, err
}

func (a *app) explainRights(err error, verb string) error {
	switch {
	case !errors.Is(err, fs.ErrPermission):
		return err
	case runtime.GOOS == "windows":
		return withHint(err, "Run it in an administrator's terminal.")
	default:
		return withHint(err, "Run `sudo %s %s --managed`.", a.program, verb)
	}
}

// useManaged notes, for a user's `writ init`, that the hooks are the administrator's.
func (i *installation) useManaged(target setup.Target, hook setup.Hook) {
	var current bool
	if i.Managed, current, _ = target.Installed(hook); !current {
		i.Left = append(i.Left, setup.Obstacle{
			Problem: "The hooks in " + i.Managed + " name another writ, or are out of date.",
			Fix:     "Use the writ that they name, or have root run writ init --managed again.",
		})
	}
}

func (p *printer) afterManaged(agents []setup.Edit, program string) {
	for _, one := range agents {
		if one.Caveat() == "" {
			p.linef("%s %s: the hooks are in place for every user.", p.paint(green, "✓"), one.Title())
		} else {
			p.linef("%s %s: the hooks are in place. %s", p.paint(yellow, "!"), one.Title(), one.Caveat())
		}
	}
	if runtime.GOOS == "windows" {
		p.linef("\nWrit has not checked that only administrators can change %s and these files. Do so now.", program)
	}
	p.linef("\nThey have not been tried yet. Each user, you too, should now run this without sudo:\n\n  %s init\n", program)
	p.linef("That proves the hooks, starts signing that user's ledger, and takes out any hooks of Writ's in the user's own")
	p.linef("settings. Until then the user is governed all the same, but with both sets a call may be decided twice.")
}
