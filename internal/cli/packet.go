package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/gate/calibrate"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/host/model"
)

func newPacket(a *app) *cobra.Command {
	return parent("packet", "Be the reviewer yourself", newPacketShow(a), newPacketAnswer(a))
}

func newPacketShow(a *app) *cobra.Command {
	var template bool
	command := &cobra.Command{
		Use:     "show [DIGEST]",
		Short:   "Print a packet of the last gate; by default the first that has no answer",
		Example: "  writ packet show | less\n  writ packet show --template > /tmp/answer.json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := ask(command.Context(), a, daemon.ShowPacket, daemon.Note{Request: here(nil), Text: append(args, "")[0]})
			switch prompt := p.Prompt(); {
			case err != nil:
				return err
			case template:
				a.out.raw([]byte(strings.TrimSpace(string(p.Template()))))
			case a.json:
				return a.out.json(map[string]any{"digest": p.Digest, "questions": p.Questions, "system": prompt.System, "text": prompt.User})
			default:
				a.out.raw([]byte(prompt.System + "\n\n" + prompt.User))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&template, "template", false, "print a blank answer, to fill in for `writ packet answer`")
	return command
}

func newPacketAnswer(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "answer FILE",
		Short: "Give a packet its one answer; a FILE of - is standard input",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			answer, err := readInput(args[0], packet.MaxAnswer)
			if err != nil {
				return err
			}
			judgments, err := ask(command.Context(), a, daemon.AnswerPacket, daemon.Note{Request: here(nil), Answer: answer})
			if err != nil || a.json {
				return cmp.Or(err, jsonLines(a, judgments))
			}
			for _, judgment := range judgments {
				a.out.field(string(judgment.Verdict), judgment.Question)
			}
			a.out.linef("The answer counts. Run `writ gate` again.")
			return nil
		},
	}
}

func newSeat(a *app) *cobra.Command {
	return parent("seat", "Try out the models that review", &cobra.Command{
		Use:   "measure NAME",
		Short: "Measure a configured seat, blind, on pairs of clean and violating changes",
		Long:  "It sends the seat about 60 small packets, at your cost, and none of your own code. The pairs are " + calibrate.Labels + ".",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			settings, err := config.Load(a.dirs.ConfigFile())
			if err != nil {
				return err
			}
			at := slices.IndexFunc(settings.Seats, func(s model.Seat) bool { return s.Name == args[0] })
			if at < 0 {
				return withHint(fmt.Errorf("there is no seat %q", args[0]), "Seats are listed in %s.", a.dirs.ConfigFile())
			}
			ctx, cancel := interruptible()
			defer cancel()
			asker := func(ctx context.Context, prompt model.Prompt) (model.Reply, error) {
				return model.Ask(ctx, settings.Seats[at], os.Environ(), prompt)
			}
			report, err := calibrate.Measure(ctx, asker, func(done, total int) { progress(fmt.Sprintf("%d of %d", done, total)) })
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(report)
			}
			a.out.measurement(args[0], report)
			return nil
		},
	})
}

func (p *printer) measurement(seat string, r calibrate.Report) {
	p.linef("%s, on %d %s pairs, with 95%% intervals:", seat, r.BothRight.Of, r.Labels)
	p.field("caught", r.Caught.String()+" of the violating changes")
	p.field("passed", r.Passed.String()+" of the clean ones")
	p.field("pairs", r.BothRight.String()+" had both right")
	p.field("unsure", r.Unsure)
	p.field("unusable", r.Unusable)
	p.field("tokens", fmt.Sprintf("%d in, %d out", r.InputTokens, r.OutputTokens))
}
