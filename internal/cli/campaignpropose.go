package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/audit/campaign/propose"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/words"
)

func newCampaignPropose(a *app) *cobra.Command {
	var seed uint64
	var count int
	var seatName, output string
	command := &cobra.Command{
		Use:   "propose",
		Short: "Have a mutator or a seat suggest variants of the classes",
		Long: "A variant picks among the choices that a class publishes. It cannot hold code, change what is expected, or run by itself:\n" +
			"you decide that, with `writ campaign run --proposals`. A seat is sent the catalogue, at your cost, and nothing of yours.",
		Example: "  writ campaign propose --seed 7 -o variants.jsonl && writ campaign run --proposals variants.jsonl\n  writ campaign propose --seat local -o variants.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if count < 1 || count > propose.Most {
				return withHint(errors.New("--count is out of range"), "Give a number from 1 to %d.", propose.Most)
			} else if seatName == "" {
				return a.reportProposals(propose.Mutate(seed, count), output)
			}
			ask, _, err := a.asker(seatName)
			if err != nil {
				return err
			}
			ctx, cancel := interruptible()
			defer cancel()
			progress("asking " + seatName)
			sieve, err := propose.Ask(ctx, ask, count)
			if err != nil {
				return err
			}
			return a.reportProposals(sieve, output)
		},
	}
	flags := command.Flags()
	flags.Uint64Var(&seed, "seed", 1, "the mutator's `NUMBER`; the same one gives the same proposals")
	flags.StringVar(&seatName, "seat", "", "ask the seat with this `NAME`, and not the mutator")
	flags.IntVar(&count, "count", 20, "propose `N` variants")
	flags.StringVarP(&output, "output", "o", "", "write them to this `FILE`, negative results included")
	command.MarkFlagsMutuallyExclusive("seed", "seat")
	return command
}

func (a *app) reportProposals(sieve catalogue.Sieve, output string) error {
	file := propose.File(sieve)
	if output != "" {
		if err := durable.WriteFile(output, file, 0o644); err != nil {
			return fmt.Errorf("write the proposals to %s: %w", output, err)
		}
	}
	if a.json {
		a.out.raw(bytes.TrimSuffix(file, []byte("\n")))
		return nil
	}
	for _, v := range sieve.Variants {
		a.out.linef("%-11s %s %s", "variant", v.Class, catalogue.Choices(v.With))
	}
	for _, n := range sieve.Negatives {
		a.out.linef("%-11s %s %s", n.Kind, n.Proposal, a.out.paint(dim, "("+n.Why+")"))
	}
	a.out.linef("\n%s and %s.", words.Plural(len(sieve.Variants), "variant"), words.Plural(len(sieve.Negatives), "negative result"))
	if output == "" {
		a.out.linef("To keep them, add -o FILE.")
	} else {
		a.out.linef("To try them: writ campaign run --proposals %s", shellWord(output))
	}
	return nil
}
