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
	"github.com/writ/writ/internal/words"
)

func newOutcome(a *app) *cobra.Command {
	return inBox(parent("outcome", "Plan a unit of work, and fix the terms on which it is done",
		newOutcomeNew(a), newOutcomeOpen(a), newOutcomeApprove(a), newOutcomeShow(a), newOutcomeList(a), newOutcomeAbandon(a)))
}

// readInput reads a file, or for - standard input, and no more of it than could be of use.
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
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d kB", path, limit>>10)
	}
	return data, err
}

func newOutcomeOpen(a *app) *cobra.Command {
	return inBox(&cobra.Command{
		Use:   "open FILE",
		Short: "Propose an outcome, or a new version of one",
		Long:  "Anyone may propose. Nothing clears until the operator approves. A FILE of - is standard input.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			proposal := gate.Proposal{Request: here(nil), Path: "standard input"}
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
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			approval.Request = asOperator(here(args))
			asksFirst := !yes && !a.json && !approval.Preview && approval.Hash == "" && isTerminal(os.Stdin)
			approval.Preview = approval.Preview || asksFirst
			offer, err := ask(command.Context(), a, daemon.Approve, approval)
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(offer)
			}
			a.out.offer(offer)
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

// list prints a field for each item, with the label on the first.
func list[T any](p *printer, label string, items []T) {
	for _, item := range items {
		for line := range strings.Lines(strings.TrimSpace(fmt.Sprint(item))) {
			p.field(label, strings.TrimSuffix(line, "\n"))
			label = ""
		}
	}
}

func (p *printer) plan(o *outcome.Outcome) {
	p.linef("%s  version %d, proposed by the %s", p.paint(bold, "Outcome "+o.ID), o.Version, o.ProposedBy)
	list(p, "goal", []string{o.Plan.Goal})
	list(p, "route", o.Plan.Route)
	list(p, "scope", o.Plan.Scope)
	list(p, "deferred", o.Plan.Deferred)
	list(p, "criteria", o.Plan.Criteria)
	list(p, "checks", o.Plan.Checks)
	for _, advance := range o.Plan.Advances {
		p.field("advances", strings.TrimSpace(fmt.Sprintf("%s / %s  %s %s", advance.Area, advance.Concern, strings.Join(advance.Closes, " "), advance.State)))
	}
}

func (p *printer) offer(o gate.Offer) {
	p.plan(o.Outcome)
	p.field("base", fmt.Sprintf("%.12s on %s, with %s since", o.Terms.Base, o.Terms.Branch, words.Plural(o.Changed, "changed file")))
	p.field("rules", cmp.Or(strings.Join(o.Rules, " "), "none: `writ rules init` offers some"))
	list(p, "commands", o.Commands)
	list(p, "installed", o.Installed)
	for _, accept := range o.Terms.Accepted {
		p.field("takes in", accept.Path)
	}
	for _, path := range o.Outside {
		p.field("outside", p.paint(yellow, path+" is changed already, and the gate will refuse it"))
	}
	for _, path := range o.Ungated {
		p.field("ungated", p.paint(yellow, path+" changed between the last completion and the base, and no gate will look at that"))
	}
	if o.NoBox != "" {
		p.field("box", p.paint(yellow, "none, so the checks will need `writ gate --uncontained`"))
	}
}

// opinions prints each seat's verdicts, where a rule asked for several.
func (p *printer) opinions(review *outcome.Review) {
	if review == nil {
		return
	}
	var lines []string
	for _, issued := range review.Packets {
		for i, seat := range issued.Panel() {
			var verdicts []string
			for _, j := range issued.Opinions[i].Judgments {
				verdicts = append(verdicts, j.Question+" "+string(j.Verdict))
			}
			lines = append(lines, fmt.Sprintf("%.12s, by %s: %s", issued.Digest, seat, strings.Join(verdicts, ", ")))
		}
	}
	list(p, "opinions", lines)
}

func newOutcomeShow(a *app) *cobra.Command {
	return inBox(&cobra.Command{
		Use:   "show [ID]",
		Short: "Print an outcome's plan, basis and last gate; the current one by default",
		Args:  cobra.MaximumNArgs(1),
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
			if b := o.Basis; b != nil {
				a.out.field("basis", fmt.Sprintf("%.16s: version %d, from %.12s on %s", b.ID, b.Terms.Version, b.Terms.Base, b.Terms.Branch))
			}
			if o.Completion != nil {
				a.out.completion(o.Completion)
			} else if a.out.waivers(o.Waivers); o.Round != nil && o.Round.Report != nil {
				a.out.opinions(o.Round.Review)
				a.out.linef("\nAt the last gate:")
				a.out.report(*o.Round.Report)
			}
			return nil
		},
	})
}

func newOutcomeList(a *app) *cobra.Command {
	return inBox(&cobra.Command{
		Use:   "list",
		Short: "List this workspace's outcomes, oldest first",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			outcomes, err := ask(command.Context(), a, daemon.ListOutcomes, here(nil))
			if err != nil || a.json {
				return cmp.Or(err, jsonLines(a, outcomes))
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
		Use:   "abandon [ID]",
		Short: "Give an outcome up; its work stays as it is",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o, err := ask(command.Context(), a, daemon.Abandon, daemon.Note{Request: here(args), Text: note})
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(o)
			}
			a.out.linef("Abandoned %s.", o.ID)
			return nil
		},
	}
	command.Flags().StringVar(&note, "note", "", "why, for the record")
	return command
}
