package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/git"
)

func newNeeds(a *app) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:   "needs",
		Short: "Propose what this repository needs beyond the usual box",
		Long: "Guess this repository's ports, env files and hosts, and offer to write them to\n" + config.NeedsFile +
			" and trust them. Where there is no box, offer rules for its\ntest and build commands instead. `writ init` does the same.",
		Example: "  writ needs\n  writ needs --json",
		Args:    cobra.NoArgs,
	}
	command.RunE = a.withChecker(func(c *checker, _ []string) error {
		if a.json {
			needs, commands := box.Propose(c.workspace)
			return a.out.json(map[string]any{"needs": needs, "commands": commands})
		}
		offered, err := c.offerNeeds(command.Context(), yes)
		if err == nil && !offered {
			a.out.linef("There is nothing to propose here.")
		}
		return err
	})
	command.Flags().BoolVarP(&yes, "yes", "y", false, "accept the proposal unseen")
	return command
}

// offerAfterInit says whether the box works, and offers what the present repository needs.
// `writ init --yes` agrees to the hooks, and not to these.
func (a *app) offerAfterInit(ctx context.Context) error {
	c, err := a.newChecker("")
	if err != nil {
		return err
	}
	defer c.close()
	_, err = c.offerNeeds(ctx, false)
	return err
}

// offerNeeds reports whether there was anything to offer.
func (c *checker) offerNeeds(ctx context.Context, yes bool) (bool, error) {
	status, err := c.daemon().Status(ctx)
	if err != nil {
		return false, err
	}
	fault := status.NoBox
	c.out.box(fault)
	if _, inRepository := git.TopLevel(c.here.Dir); !inRepository || c.workspace == "" {
		return false, nil
	}
	if c.underTeam() {
		c.out.linef("%s `writ needs --json` lists what this one seems to need.", onlyTheTeam)
		return true, nil
	}
	needs, commands := box.Propose(c.workspace)
	if fault != "" {
		return len(commands) > 0, c.offerRules(commands, yes)
	}
	path := filepath.Join(c.workspace, config.NeedsFile)
	if _, err := os.Lstat(path); err == nil {
		c.out.linef("This repository has %s. It counts once you run `writ policy trust`.", config.NeedsFile)
		return true, nil
	}
	if needs.IsZero() {
		return false, nil
	}
	text, err := yaml.Marshal(needs)
	if err != nil {
		return true, err
	}
	c.out.linef("This repository seems to need more than the usual box:\n")
	c.out.sources([]policy.Source{{Layer: policy.Needs, Path: path, Text: string(text)}})
	if agreed, err := c.agree(yes, "Write that file and trust it?"); err != nil || !agreed {
		return true, err
	}
	if err := durable.WriteFile(path, text, 0o644); err != nil {
		return true, err
	}
	sources, digest, err := guard.Offered(c.workspace)
	if err != nil || len(sources) > 1 {
		c.out.linef("Written. Trust would cover the repository's rules too, so see them first with `writ policy trust`.")
		return true, err
	}
	if err := c.daemon().Trust(ctx, guard.TrustRecord{Workspace: c.workspace, Digest: digest}); err != nil {
		return true, err
	}
	c.out.linef("Written and trusted. After an edit, run `writ policy trust`.")
	return true, nil
}

func (p *printer) box(fault string) {
	if fault == "" {
		p.linef("%s The box works: it kept a test command from its canaries.", p.paint(green, "✓"))
		return
	}
	p.linef("%s There is no box here, so every command that is not a proven read will be put to you.", p.paint(yellow, "!"))
	for line := range strings.Lines(fault) {
		p.linef("  %s", strings.TrimSpace(line))
	}
}

func (c *checker) offerRules(commands []string, yes bool) error {
	var failures []error
	for _, command := range commands {
		rule, err := c.RuleFor(c.workspace, c.here.Env, command)
		if err != nil {
			continue // it is allowed already, or no narrow rule fits
		}
		c.out.linef("A rule could allow %s here. They would run the agent's code with all of your powers.", rule.Covers)
		if agreed, err := c.agree(yes, "Add it?"); err != nil {
			return err
		} else if agreed {
			failures = append(failures, c.AddRule(rule))
		}
	}
	return errors.Join(failures...)
}

// agree asks where it can. An offer that cannot be put to anyone is declined, and is no error.
func (a *app) agree(yes bool, question string) (bool, error) {
	if !yes && !isTerminal(os.Stdin) {
		a.out.linef("`writ needs --yes` accepts that.")
		return false, nil
	}
	if yes {
		return true, nil
	}
	return a.confirm(question)
}
