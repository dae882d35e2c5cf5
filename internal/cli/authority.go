package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

func newAuthority(a *app) *cobra.Command {
	return parent("authority", "See and change which key and code may sign the ledger",
		newAuthorityShow(a),
		changing(a, authority.Change{Upgrade: true}, &cobra.Command{
			Use:     "upgrade",
			Short:   "Accept the programs that you have just installed",
			Long:    "Writ decides nothing with programs that the root has not commissioned. This commissions the writ\nthat you run it with, and the writ-hook beside that.",
			Example: "  writ authority upgrade",
		}),
		changing(a, authority.Change{}, &cobra.Command{
			Use:     "renew",
			Short:   "Extend the commission; one under a root in a plain file renews itself",
			Example: "  writ authority renew --days 90",
		}),
		changing(a, authority.Change{NewKey: true}, &cobra.Command{
			Use:     "rotate",
			Short:   "Replace the instance's key, and with --new-root the root",
			Example: "  writ authority rotate\n  writ authority rotate --custody passphrase",
		}),
		changing(a, authority.Change{}, &cobra.Command{
			Use:   "revoke ID...",
			Short: "Withdraw a key or a root that someone else may have",
			Long: "With the new anchor, nothing that the key signs will verify, but for the packages that you had\n" +
				"already exported. One that is in force is replaced. `writ authority show` lists the ids.",
			Example: "  writ authority revoke bcd8eb64ce942c27",
			Args:    cobra.MinimumNArgs(1),
		}),
		changing(a, authority.Change{AcceptLoss: true}, &cobra.Command{
			Use:     "recover",
			Short:   "Go on from a ledger that has lost records",
			Long:    "The root signs that records were lost, and every later package says so. Open requests and grants end.",
			Example: "  writ authority recover",
		}),
		newAuthorityInstall(a),
	)
}

// changing completes a command that asks for a new commission.
func changing(a *app, change authority.Change, command *cobra.Command) *cobra.Command {
	c := &commissioning{Change: change}
	c.addFlags(command.Flags())
	command.Flags().BoolVar(&c.NewRoot, "new-root", false, "replace the root as well")
	if !change.Upgrade {
		command.Flags().BoolVar(&c.Upgrade, "upgrade", false, "accept changed programs as well")
	}
	if command.Args == nil {
		command.Args = cobra.NoArgs
	}
	command.RunE = func(_ *cobra.Command, ids []string) error {
		c.Revoke = ids
		summary, err := a.daemon().Authority(command.Context())
		if err != nil {
			return err
		}
		terms, err := c.settle(summary.Custody)
		if err != nil {
			return err
		}
		done, err := a.commission(command.Context(), c, terms)
		return a.reportCommission(done, err)
	}
	return command
}

func (a *app) reportCommission(done commissioned, err error) error {
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(done)
	}
	a.out.commissioned(done)
	return nil
}

func newAuthorityInstall(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "install FILE",
		Short:   "Put in force a commission from an offline root",
		Example: "  writ authority install commission.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := readInput(args[0], format.MaxLine)
			if err != nil {
				return err
			}
			record, err := a.daemon().Install(command.Context(), file)
			return a.reportCommission(commissioned{CommissionRecord: &record}, err)
		},
	}
}

func newAuthorityShow(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "show",
		Short:   "Print the commission in force, the last checkpoint and every key",
		Example: "  writ authority show",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			summary, err := a.daemon().Authority(command.Context())
			if err == nil && a.json {
				err = a.out.json(summary)
			} else if err == nil {
				a.out.authority(summary)
			}
			if err == nil && summary.Hold != nil {
				return errNo
			}
			return err
		},
	}
}

func (p *printer) authority(s authority.Summary) {
	p.signing(s)
	p.authorityLines(slices.Concat(narrate.Commission(s), narrate.Programs(s), narrate.Keys(s)))
}

func (p *printer) signing(s authority.Summary) { p.authorityLines(narrate.Signing(s, time.Now())) }

func (p *printer) authorityLines(lines []narrate.AuthorityLine) {
	for _, l := range lines {
		var text any = l.Text
		switch l.Tone {
		case narrate.Stopped:
			text = p.paint(red, l.Text)
		case narrate.Remedy:
			text = p.paint(bold, l.Text)
		case narrate.Due:
			text = p.paint(yellow, l.Text)
		}
		p.field(l.Label, text)
	}
}
