package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/narrate"
)

func newPending(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "pending",
		Short:   "Show the requests that wait for you",
		Example: "  writ pending\n  writ pending --json | jq -r .id",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			cards, err := a.daemon().Pending(command.Context())
			if err != nil {
				return err
			}
			if a.json {
				return printAll(a.out, cards)
			}
			for _, card := range cards {
				a.out.card(card)
				a.out.linef("")
			}
			switch {
			case len(cards) == 0:
				a.out.linef("Nothing is waiting.")
			case !slices.ContainsFunc(cards, func(c guard.Card) bool { return c.Approvers == 0 }):
				a.out.linef("Only the team's approvers can approve, at the hub. You can `writ reject ID`.")
			case len(cards) == 1:
				a.out.linef("Answer with `writ approve %[1]s` or `writ reject %[1]s`, or stay with `writ watch`.", cards[0].ID)
			default:
				a.out.linef("Answer with `writ approve ID` or `writ reject ID`, or stay with `writ watch`.")
			}
			return nil
		},
	}
}

func printAll[T any](p *printer, values []T) error {
	for _, value := range values {
		if err := p.json(value); err != nil {
			return err
		}
	}
	return nil
}

func newApprove(a *app) *cobra.Command {
	var forRun, always bool
	command := newAnswer(a, func() approval.Choice {
		switch {
		case always:
			return approval.Always
		case forRun:
			return approval.ForRun
		}
		return approval.Once
	})
	command.Use = "approve ID"
	command.Short = "Let the exact action of a request run, once"
	command.Long = "`writ pending` shows the ids. An agent that was turned away must then make the same call again."
	command.Example = "  writ approve 3f9a61c2\n  writ approve 3f9a61c2 --always"
	command.Flags().BoolVar(&forRun, "run", false, "let it run any number of times, for the rest of the agent's run")
	command.Flags().BoolVar(&always, "always", false, "add one narrow rule for its command prefix, host or MCP tool")
	command.MarkFlagsMutuallyExclusive("run", "always")
	return command
}

func newReject(a *app) *cobra.Command {
	command := newAnswer(a, func() approval.Choice { return approval.Reject })
	command.Use = "reject ID [NOTE...]"
	command.Short = "Refuse a request, or take back an approval"
	command.Example = `  writ reject 3f9a61c2 --note "Use the staging database."`
	command.Args = cobra.MinimumNArgs(1)
	return command
}

func newAnswer(a *app, choice func() approval.Choice) *cobra.Command {
	var answer approval.Answer
	command := &cobra.Command{
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			answer.ID, answer.Choice = args[0], choice()
			answer.Note = strings.TrimSpace(answer.Note + " " + strings.Join(args[1:], " "))
			err := a.answer(command.Context(), answer)
			if _, refused := errors.AsType[daemon.Refusal](err); refused && err.Error() != approval.ErrQuorum.Error() {
				return withHint(err, "`writ pending` shows what is waiting, and `writ approve ID` approves it once.")
			}
			return err
		},
	}
	command.Flags().StringVarP(&answer.Note, "note", "m", "", "a `TEXT` for the agent")
	command.Flags().StringVar(&answer.Hash, "hash", "", "answer only if the action hash still starts with this `HASH`")
	return command
}

func (a *app) answer(ctx context.Context, answer approval.Answer) error {
	card, err := a.daemon().Answer(ctx, answer)
	if err != nil {
		return err
	}
	switch {
	case a.json:
		err = a.out.json(struct {
			approval.Request
			Held string `json:"held,omitempty"`
		}{card.Request, card.Held})
	case card.Held != "":
		a.out.linef("%s Your approval of %s is recorded, but it cannot run yet: %s.", a.out.paint(yellow, "Held."), card.ID, card.Held)
	default:
		a.out.answered(card, answer.Choice)
	}
	if err == nil && card.Held != "" {
		return errNo
	}
	return err
}

func (p *printer) answered(c guard.Card, choice approval.Choice) {
	first, rest, _ := strings.Cut(narrate.Answer(c, choice), " ")
	p.linef("%s %s", p.paint(map[bool]style{true: red, false: green}[choice == approval.Reject], first), rest)
}
