package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/config"
)

func newInit(a *app) *cobra.Command {
	var (
		yes     bool
		managed bool
		agents  []string
		profile string
		signing commissioning
	)
	command := &cobra.Command{
		Use:   "init",
		Short: "Put your coding agents under Writ",
		Long: "Make the root that signs your evidence, add Writ's hooks to the settings of each agent that is\n" +
			"installed, and prove that they work. Nothing else in those files changes. It is safe to run\n" +
			"again, and then accepts programs that you have upgraded.",
		Example: "  writ init\n  writ init --yes --agent claude --profile strict\n  writ init --custody passphrase --tenant acme\n  sudo /usr/local/bin/writ init --managed",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := checkInstallable(agents); err != nil {
				return err
			}
			if managed {
				return a.initManaged(agents, yes)
			}
			plan, err := a.planInit(agents, profile)
			if err != nil {
				return err
			}
			if plan.authority, err = a.planAuthority(command.Context(), &signing); err != nil {
				return err
			}
			if !a.json {
				a.out.initPlan(plan)
			}
			if err := a.goAhead(yes || !plan.changesAnything()); err != nil {
				return err
			}
			return a.carryOut(command.Context(), plan)
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask first")
	flags.StringSliceVar(&agents, "agent", nil, "set up the agent with this `NAME`, found or not: "+strings.Join(agentNames(), ", "))
	flags.StringVar(&profile, "profile", "", "the `PROFILE` of built-in rules: "+strings.Join(config.Profiles, " or "))
	flags.BoolVar(&managed, "managed", false, "as root, put the hooks in the system-wide settings, for every user, and do nothing else")
	signing.addFlags(flags)
	for _, personal := range []string{"profile", "custody", "tenant", "days", "passphrase-file"} {
		command.MarkFlagsMutuallyExclusive("managed", personal)
	}
	return command
}

// goAhead asks whether to go ahead, unless that is settled.
func (a *app) goAhead(settled bool) error {
	if settled {
		return nil
	}
	if agreed, err := a.confirm("Go ahead?"); err != nil || !agreed {
		return cmp.Or(err, errNo)
	}
	return nil
}

func checkInstallable(agents []string) error {
	if slices.Contains(agents, "generic") {
		return withHint(errors.New("a home-made agent has no settings to put hooks in"), "Run `writ init` without it, and have the agent call `writ-hook generic EVENT`.")
	}
	return oneOf("agent", agents, agentNames())
}

func (a *app) lastingHook() (setup.Hook, error) {
	hook := setup.HookBeside(a.program)
	if err := hook.Lasting(); err != nil {
		return nil, withHint(err, "Run `go install ./cmd/...`, and then `writ init`.")
	}
	return hook, nil
}

func agentNames() (names []string) {
	for _, client := range adapters.All() {
		names = append(names, client.Name())
	}
	return names
}

func (a *app) machine() (setup.Machine, error) {
	dir, err := os.Getwd()
	return setup.Machine{Home: a.dirs.User, Dir: dir, State: a.dirs.State, Env: os.Environ()}, err
}

// An initPlan is worked out in full first, so that one bad file changes nothing.
type initPlan struct {
	hook        setup.Hook
	edits       []setup.Edit
	configFile  string
	profile     string
	setsProfile bool
	authority   *authorityPlan // nil if the commission in force will do
}

func (p initPlan) changesAnything() bool {
	return p.setsProfile || p.authority != nil || slices.ContainsFunc(p.edits, changes)
}

func changes(edit setup.Edit) bool { return edit.Effect() != setup.Unchanged }

func (a *app) planInit(agents []string, profile string) (initPlan, error) {
	hook, err := a.lastingHook()
	plan := initPlan{hook: hook, configFile: a.dirs.ConfigFile()}
	if err != nil {
		return plan, err
	}
	current, err := config.Load(plan.configFile)
	if err != nil {
		return plan, err
	}
	_, noConfig := os.Stat(plan.configFile)
	plan.profile = cmp.Or(profile, current.Profile)
	plan.setsProfile = plan.profile != current.Profile || noConfig != nil
	if err := config.CheckProfile(plan.profile); err != nil {
		return plan, err
	}
	machine, err := a.machine()
	if err != nil {
		return plan, err
	}
	for _, target := range machine.Targets() {
		if slices.Contains(agents, target.Agent) || len(agents) == 0 && target.Present() {
			change := target.Install
			if target.Superseded(hook) {
				change = target.Uninstall // or each call would be decided twice
			}
			edit, err := change(hook)
			if err != nil {
				return plan, withHint(err, "Nothing was changed. Correct that, or choose another agent with --agent.")
			}
			plan.edits = append(plan.edits, edit)
		}
	}
	return plan, nil
}

// An installation is how setting up one agent went.
type installation struct {
	Agent   string           `json:"agent"`
	File    string           `json:"file"`
	Effect  setup.Effect     `json:"effect"`
	Managed string           `json:"managed,omitempty"` // the administrator's file, if the hooks are there instead
	Proved  bool             `json:"proved"`
	Fault   string           `json:"fault,omitempty"` // why it is not proved
	Left    []setup.Obstacle `json:"left"`
}

func (a *app) carryOut(ctx context.Context, plan initPlan) error {
	commission, err := a.carryOutAuthority(ctx, plan.authority)
	if err != nil {
		return err
	}
	if err := config.SetProfile(plan.configFile, plan.profile); err != nil {
		return err
	}
	var installations []installation
	var answer error
	for _, edit := range plan.edits {
		if err := edit.Apply(); err != nil {
			return fmt.Errorf("cannot set up %s: %w", edit.Title(), err)
		}
		done := installation{Agent: edit.Agent, File: edit.File, Effect: edit.Effect(), Proved: true, Left: edit.Obstacles(ctx, plan.hook)}
		if edit.Superseded(plan.hook) {
			done.useManaged(edit.Target, plan.hook)
		}
		if err := edit.Probe(ctx, plan.hook); err != nil {
			done.Proved, done.Fault, answer = false, err.Error(), errNo
		}
		installations = append(installations, done)
		if !a.json {
			a.out.installation(edit.Title(), done)
		}
	}
	if a.json {
		return cmp.Or(a.out.json(map[string]any{"profile": plan.profile, "config": plan.configFile, "agents": installations, "commission": commission}), answer)
	}
	if answer == nil {
		answer = a.offerAfterInit(ctx)
	}
	a.out.afterInit(len(installations) > 0, !errors.Is(answer, errNo))
	return answer
}

var installing = map[setup.Effect]string{setup.Created: "create", setup.Edited: "put the hooks in", setup.Unchanged: "has the hooks, in"}

func (p *printer) edit(verbs map[setup.Effect]string, edit setup.Edit) {
	p.linef("%-12s %s %s", edit.Title(), verbs[edit.Effect()], edit.File)
}

func (p *printer) initPlan(plan initPlan) {
	p.linef("%-12s %s, in %s", "Profile", plan.profile, plan.configFile)
	if plan.authority != nil {
		p.linef("%-12s %s", "Evidence", plan.authority.words)
	}
	for _, edit := range plan.edits {
		if !edit.Superseded(plan.hook) {
			p.edit(installing, edit)
			continue
		}
		where, _, _ := edit.Installed(plan.hook)
		p.linef("%-12s has managed hooks, in %s", edit.Title(), where)
		if changes(edit) {
			p.linef("%-12s take your own out of %s, so that each call is decided once", "", edit.File)
		}
	}
	if len(plan.edits) > 0 {
		p.linef("%-12s %s", "The hook is", strings.Join(plan.hook, " "))
	}
	p.linef("")
}

func (p *printer) installation(title string, i installation) {
	switch {
	case !i.Proved:
		p.linef("%s %s: %s", p.paint(red, "✗"), title, i.Fault)
	case len(i.Left) > 0:
		p.linef("%s %s: the hook works, but is not yet sure to be called.", p.paint(yellow, "!"), title)
	default:
		p.linef("%s %s: the hook works. It denied a test call, and the ledger has the record.", p.paint(green, "✓"), title)
	}
	for _, obstacle := range i.Left {
		p.linef("  %s", obstacle.Problem)
		p.linef("  %s", p.paint(bold, obstacle.Fix))
	}
}

func (p *printer) afterInit(found, proved bool) {
	switch {
	case !found:
		p.linef("No agent was found, so none is governed. Install one and run `writ init` again, or name it with --agent.")
	case !proved:
		p.linef("\nThe hooks are in place, and may block every call. Try `writ doctor`, or take them out with `writ uninstall`.")
	default:
		p.linef("\nRestart any agent that is running, and use it as before. `writ watch` shows its requests as they come.")
		if os.Getenv("WRIT_HOME") != "" {
			p.linef("Start it with the same WRIT_HOME, or its hooks will use your standard folders.")
		}
	}
}
