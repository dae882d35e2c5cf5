package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/gate/packet"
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
			p, err := ask(command.Context(), a, daemon.ShowPacket, daemon.Note{Errand: here(nil), Text: append(args, "")[0]})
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
	command.Flags().BoolVar(&template, "template", false, "print a blank answer, to fill in for writ packet answer")
	return command
}

func newPacketAnswer(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "answer FILE",
		Short:   "Give a packet its one answer; a FILE of - is standard input",
		Example: "  writ packet answer /tmp/answer.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			answer, err := readInput(args[0], packet.MaxAnswer)
			if err != nil {
				return err
			}
			judgments, err := ask(command.Context(), a, daemon.AnswerPacket, daemon.Note{Errand: here(nil), Answer: answer})
			if err != nil || a.json {
				return cmp.Or(err, printAll(a.out, judgments))
			}
			for _, judgment := range judgments {
				a.out.field(string(judgment.Verdict), judgment.Question)
			}
			a.out.linef("The answer counts. Run `writ gate` again.")
			return nil
		},
	}
}
