package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/saved"
	"github.com/writ/writ/internal/narrate"
)

func newOutcome(a *app) *cobra.Command {
	return inBox(parent("outcome", "Plan a unit of work, and fix the terms on which it is done",
		newOutcomeNew(a), newOutcomeOpen(a), newOutcomeApprove(a), newOutcomeShow(a), newOutcomeList(a), newOutcomeAbandon(a)))
}

// readInput reads the text of a file, or for - of standard input, and no more of it than could be of use.
func readInput(path string, limit int64) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	} else if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d kB", path, limit>>10)
	}
	return saved.Text(file.Name(), data)
}

func newOutcomeOpen(a *app) *cobra.Command {
	return inBox(&cobra.Command{
		Use:     "open FILE",
		Short:   "Propose an outcome, or a new version of one",
		Long:    "Anyone may propose. Nothing clears until the operator approves. A FILE of - is standard input.",
		Example: "  writ outcome open greet.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			proposal := gate.Proposal{Errand: here(nil), Path: "standard input"}
			if proposal.Content, err = readInput(args[0], outcome.MaxPlan); err != nil {
				return err
			}
			if absolute, err := filepath.Abs(args[0]); err == nil && args[0] != "-" {
				proposal.Path = action.OnDisk(absolute)
			}
			o, err := ask(command.Context(), a, daemon.Propose, proposal)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.json(o)
			case o.Draft != nil:
				a.out.linef("Version %d of %s still holds. The operator can approve this one in its place: writ outcome approve %s", o.Version, o.ID, o.ID)
			case o.State == outcome.Approved:
				a.out.linef("Version %d of %s is this plan, and is approved.", o.Version, o.ID)
			default:
				a.out.linef("Proposed version %d of %s. The operator can approve it: writ outcome approve %s", o.Version, o.ID, o.ID)
			}
			return nil
		},
	})
}

func newOutcomeApprove(a *app) *cobra.Command {
	var approval gate.Approval
	var yes bool
	command := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Fix the plan, the base commit and the rules that the work is held to",
		Long: "The checks will run with the variables that you have now, less secrets, and the dependencies that\n" +
			"are installed now. Approve again to take in a change of those or of the rules.",
		Example: "  writ outcome approve\n  writ outcome approve greet --base main --yes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			approval.Errand = asOperator(here(args))
			asksFirst := !yes && !a.json && !approval.Preview && approval.Hash == "" && isTerminal(os.Stdin)
			approval.Preview = approval.Preview || asksFirst
			offer, err := ask(command.Context(), a, daemon.Approve, approval)
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(offer)
			}
			a.out.plan(offer.Outcome)
			a.out.entries(narrate.Offer(offer)...)
			if asksFirst {
				if agreed, err := a.confirm("\nApprove it?"); err != nil || !agreed {
					return cmp.Or(err, errNo)
				}
				approval.Preview, approval.Hash = false, offer.Basis
				if offer, err = ask(command.Context(), a, daemon.Approve, approval); err != nil {
					return err
				}
			}
			if approval.Preview {
				a.out.linef("\nTo approve just this, add --hash %.16s in place of --preview.", offer.Basis)
			} else {
				a.out.linef("\n%s Approved version %d of %s. `writ gate` checks the work.", a.out.paint(green, "✓"), offer.Terms.Version, offer.ID)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&approval.Base, "base", "", "the `REVISION` from which the work is measured; HEAD at first, and then the same as before")
	flags.BoolVar(&approval.Preview, "preview", false, "show the basis and its hash, and approve nothing")
	flags.StringVar(&approval.Hash, "hash", "", "approve only the basis that was shown with this `HASH`")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return command
}

// entries prints a field for each line, with the label on the first.
func (p *printer) entries(entries ...narrate.Entry) {
	for _, e := range entries {
		for line := range strings.Lines(strings.Join(e.Items, "\n")) {
			if line = strings.TrimSuffix(line, "\n"); e.Warns {
				p.field(e.Label, p.paint(yellow, line))
			} else {
				p.field(e.Label, line)
			}
			e.Label = ""
		}
	}
}

func (p *printer) plan(o *outcome.Outcome) {
	p.linef("%s  version %d, proposed by the %s", p.paint(bold, "Outcome "+o.ID), o.Version, o.ProposedBy)
	p.entries(narrate.Plan(o.Plan)...)
}

func newOutcomeShow(a *app) *cobra.Command {
	return inBox(&cobra.Command{
		Use:     "show [ID]",
		Short:   "Print an outcome's plan, basis and last gate; the current one by default",
		Example: "  writ outcome show\n  writ outcome show greet --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o, err := ask(command.Context(), a, daemon.ShowOutcome, here(args))
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(o)
			}
			a.out.plan(o)
			if a.out.field("state", o.State); o.Draft != nil {
				a.out.field("draft", "an agent proposes another plan: `writ outcome approve --preview` shows it, and opening this one again drops it")
			}
			if a.out.entries(narrate.Standing(o)...); o.Round != nil && o.Round.Report != nil {
				a.out.entries(narrate.Opinions(o.Round.Review))
				a.out.linef("\nAt the last gate:")
				a.out.report(*o.Round.Report)
			}
			return nil
		},
	})
}

func newOutcomeList(a *app) *cobra.Command {
	return inBox(&cobra.Command{
		Use:     "list",
		Short:   "List this workspace's outcomes, oldest first",
		Example: "  writ outcome list",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			outcomes, err := ask(command.Context(), a, daemon.ListOutcomes, here(nil))
			if err != nil || a.json {
				return cmp.Or(err, printAll(a.out, outcomes))
			}
			for _, o := range outcomes {
				goal, _, _ := strings.Cut(strings.TrimSpace(o.Plan.Goal), "\n")
				a.out.linef("%-9s  %-20s  %s", o.State, o.ID, goal)
			}
			if len(outcomes) == 0 {
				a.out.linef("There is no outcome here. `writ outcome new` helps to write one.")
			}
			return nil
		},
	})
}

func newOutcomeAbandon(a *app) *cobra.Command {
	var note string
	command := &cobra.Command{
		Use:     "abandon [ID]",
		Short:   "Give an outcome up; its work stays as it is",
		Example: "  writ outcome abandon greet --note 'No longer wanted.'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o, err := ask(command.Context(), a, daemon.Abandon, daemon.Note{Errand: here(args), Text: note})
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(o)
			}
			a.out.linef("Abandoned %s.", o.ID)
			return nil
		},
	}
	command.Flags().StringVar(&note, "note", "", "a `TEXT` that says why, for the record")
	return command
}
