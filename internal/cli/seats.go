package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/gate/calibrate"
	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/host/model/seat"
	"github.com/writ/writ/internal/host/terminal"
)

const addByHand = "Export a provider's API key or install Claude Code or Codex, and `writ seats add` finds it. For a server of your own:\n" +
	"  writ seats add NAME --provider openai --model MODEL --maker MAKER --base-url URL"

func newSeats(a *app) *cobra.Command {
	var noTest bool
	command := &cobra.Command{
		Use:   "seats",
		Short: "List, test and add the models that Writ may ask",
		Long: "List the configured seats, and test each with one tiny question, at your cost. Then list the keys\n" +
			"and programs that could be seats too. Nothing is sent to those until you add them.",
		Example: "  writ seats\n  writ seats --no-test",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, err := config.Load(a.dirs.ConfigFile())
			if err != nil {
				return err
			}
			tested := a.showSeats(settings.Seats, settings.Seats, noTest)
			offers := model.Detect(settings.Seats, os.Environ())
			if err := a.showOffers(offers, len(settings.Seats) > 0); err != nil {
				return err
			}
			switch {
			case len(settings.Seats) > 0:
				return tested
			case len(offers) > 0:
				return config.ErrNoSeats
			}
			return withHint(config.ErrNoSeats, addByHand)
		},
	}
	command.Flags().BoolVar(&noTest, "no-test", false, "ask no model anything")
	command.AddCommand(newSeatsAdd(a), newSeatsRemove(a), newSeatsMeasure(a))
	return command
}

func newSeatsAdd(a *app) *cobra.Command {
	var asked model.Seat
	var yes, noTest bool
	command := &cobra.Command{
		Use:     "add [NAME]",
		Short:   "Add a seat and test it; with no arguments, offer each that is detected",
		Example: "  writ seats add\n  writ seats add anthropic\n  writ seats add local --provider openai --model MODEL --maker meta --base-url http://127.0.0.1:11434/v1",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			path := a.dirs.ConfigFile()
			settings, err := config.Load(path)
			if err != nil {
				return err
			}
			asked.Name = append(args, "")[0]
			seats, err := a.chooseSeats(asked, settings.Seats, yes)
			if err != nil {
				return err
			}
			for i := range seats {
				if seats[i], err = config.AddSeat(path, seats[i]); err != nil {
					return err
				} else if !a.json {
					a.out.linef("Added %s to %s.", seats[i].Name, path)
				}
			}
			err = a.showSeats(seats, slices.Concat(settings.Seats, seats), noTest)
			if errors.Is(err, errNo) && !a.json {
				a.out.linef("A seat that fails stays configured. Test again with `writ seats`, or take it out with `writ seats remove NAME`.")
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&asked.Provider, "provider", "", "the `PROVIDER`: one of "+seat.ProviderNames()+"; openai also serves for compatible servers")
	flags.StringVar(&asked.Model, "model", "", "the `MODEL`, as its provider names it")
	flags.StringVar(&asked.Maker, "maker", "", "the `MAKER` who trained the model, if not the provider")
	flags.StringVar(&asked.BaseURL, "base-url", "", "the server's `URL`, if not the provider's own")
	flags.StringVar(&asked.KeyEnv, "key-env", "", "the `NAME` of the variable that holds the key; never the key itself")
	flags.BoolVarP(&yes, "yes", "y", false, "add all that is detected, without asking")
	flags.BoolVar(&noTest, "no-test", false, "do not test the new seat")
	return command
}

// chooseSeats returns the seat that was asked for or, if none was, the offers that the user takes.
func (a *app) chooseSeats(asked model.Seat, configured []model.Seat, yes bool) (chosen []model.Seat, err error) {
	if asked != (model.Seat{}) {
		asked, err = model.Complete(asked, configured, os.Environ())
		return []model.Seat{asked}, err
	}
	offers := model.Detect(configured, os.Environ())
	if len(offers) == 0 {
		return nil, withHint(errors.New("found no key or program that is not a seat already"), addByHand)
	}
	for _, o := range offers {
		agreed := yes
		if !yes {
			question := fmt.Sprintf("Found %s. Add the seat %s, with %s?", o.Found, o.Seat.Name, cmp.Or(o.Seat.Model, "its default model"))
			if agreed, err = a.confirm(terminal.Line(question)); err != nil {
				return nil, cmp.Or(a.showOffers(offers, false), withHint(errors.New("cannot offer seats without a terminal"), "Name one, or add --yes to take them all."))
			}
		}
		if agreed {
			chosen = append(chosen, o.Seat)
		}
	}
	return chosen, nil
}

func newSeatsRemove(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Short:   "Take a seat out of the configuration",
		Example: "  writ seats remove local",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := config.RemoveSeat(a.dirs.ConfigFile(), args[0]); err != nil {
				return err
			} else if a.json {
				return a.out.json(map[string]string{"name": args[0], "status": "removed"})
			}
			a.out.linef("Removed %s from %s.", args[0], a.dirs.ConfigFile())
			return nil
		},
	}
}

func newSeatsMeasure(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "measure NAME",
		Short:   "Measure a configured seat, blind, on pairs of clean and violating changes",
		Long:    "It sends the seat about 60 small packets, at your cost, and none of your own code. The pairs are " + calibrate.Labels + ".",
		Example: "  writ seats measure local",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			asker, _, err := a.asker(args[0])
			if err != nil {
				return err
			}
			ctx, cancel := interruptible()
			defer cancel()
			report, err := calibrate.Measure(ctx, asker, func(done, total int) { progress(fmt.Sprintf("%d of %d", done, total)) })
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(report)
			}
			a.out.measurement(args[0], report)
			return nil
		},
	}
}

// asker returns a configured seat, and the way to ask it with the user's own keys.
func (a *app) asker(name string) (model.Asker, model.Seat, error) {
	settings, err := config.Load(a.dirs.ConfigFile())
	if err != nil {
		return nil, model.Seat{}, err
	}
	at, err := settings.FindSeat(name)
	if err != nil {
		return nil, model.Seat{}, err
	}
	return func(ctx context.Context, prompt model.Prompt) (model.Reply, error) {
		return model.Ask(ctx, settings.Seats[at], os.Environ(), prompt)
	}, settings.Seats[at], nil
}

func (p *printer) measurement(name string, r calibrate.Report) {
	p.linef("%s, on %d %s pairs, with 95%% intervals:", name, r.BothRight.Of, r.Labels)
	p.field("caught", r.Caught.String()+" of the violating changes")
	p.field("passed", r.Passed.String()+" of the clean ones")
	p.field("pairs", r.BothRight.String()+" had both right")
	p.field("unsure", r.Unsure)
	p.field("unusable", r.Unusable)
	p.field("tokens", fmt.Sprintf("%d in, %d out", r.InputTokens, r.OutputTokens))
}
