package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/hub/link"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

const (
	joinTokenVariable = "WRIT_JOIN_TOKEN"
	maxJoinFile       = 1 << 20

	whatJoiningSends = "The whole ledger goes to the hub, past records included: each command, path and verdict, in every workspace."
)

// teamCommands are a machine's and a signer's.
func teamCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newRegistry(a), newMandate(a), newConflict(a), newAdopt(a), newJoin(a), newSync(a), newLeave(a)}
}

func newJoin(a *app) *cobra.Command {
	var token, tokenFile, caFile string
	command := &cobra.Command{
		Use:   "join URL",
		Short: "Put this machine under a team's hub",
		Long: whatJoiningSends + "\n" +
			"So does the preview of each request that waits. The team's registry, mandates and policy then hold here.\n" +
			"The token comes from the hub's admin, and works once. It can also be in " + joinTokenVariable + ".",
		Example: "  writ join https://writ.example.com --token-file token",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			fromFile, tokenErr := optionalText(tokenFile)
			authorities, caErr := optionalText(caFile)
			if err := cmp.Or(tokenErr, caErr); err != nil {
				return err
			}
			if tokenFile != "" {
				token = fromFile
			} else if token == "" {
				token = os.Getenv(joinTokenVariable)
			}
			if token = strings.TrimSpace(token); token == "" {
				return withHint(errors.New("it needs a token"), "The hub's admin makes one with `writ hub invite`. Give it with --token-file, --token or %s.", joinTokenVariable)
			}
			fmt.Fprintln(os.Stderr, whatJoiningSends)
			hub, err := daemon.JoinTeam.Call(command.Context(), a.daemon(), link.Invitation{URL: args[0], Token: token, Authorities: authorities}, func(string) {})
			if err != nil {
				return err
			}
			return a.showHub("Joined.", hub)
		},
	}
	command.Flags().StringVar(&tokenFile, "token-file", "", "read the token from this `FILE`, or - for standard input")
	command.Flags().StringVar(&token, "token", "", "the `TOKEN`, which other users of this machine can see here")
	command.Flags().StringVar(&caFile, "ca", "", "trust the certificate authorities in this PEM `FILE` for the hub")
	command.MarkFlagsMutuallyExclusive("token", "token-file")
	return command
}

// optionalText reads a small file, if one is named. One that is named must hold something.
func optionalText(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	data, err := readInput(path, maxJoinFile)
	if err == nil && strings.TrimSpace(string(data)) == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return string(data), err
}

func newSync(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "sync",
		Short:   "Bring this machine and its hub into step now",
		Long:    "The daemon does this by itself every few seconds. It sends new records, and brings back statements and votes.",
		Example: "  writ sync",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			hub, err := daemon.SyncTeam.Call(command.Context(), a.daemon(), struct{}{}, nil)
			if err != nil {
				return err
			}
			return a.showHub("In step.", hub)
		},
	}
}

func (a *app) showHub(headline string, hub *link.Status) error {
	if a.json {
		return a.out.json(hub)
	}
	a.out.linef("%s", headline)
	a.out.hub(hub)
	return nil
}

// hub prints nothing for a machine that has joined none.
func (p *printer) hub(s *link.Status) {
	if s == nil {
		return
	}
	p.field("hub", fmt.Sprintf("%s, as %s's machine %s in %s", s.URL, s.Owner, s.Machine, s.Tenant))
	switch forwarded := fmt.Sprintf("%d of %s", s.Forwarded, words.Plural(int(s.Records), "record")); {
	case s.Reached.IsZero():
		p.field("forwarded", "not known: the hub has not been reached since the daemon started")
	case s.Forwarded > s.Records:
		p.field("forwarded", fmt.Sprintf("the hub has %d records and this ledger only %d, so it is an older copy", s.Forwarded, s.Records))
	case s.Witnessed == "":
		p.field("forwarded", forwarded)
	default:
		p.field("forwarded", fmt.Sprintf("%s, last witnessed at %s", forwarded, narrate.Moment(s.Witnessed)))
	}
	if s.Fault != "" {
		p.field("fault", p.paint(red, strings.ReplaceAll(s.Fault, "\n", "; ")))
	}
}

func newLeave(a *app) *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:     "leave",
		Short:   "End the team's rules on this machine, and leave its hub",
		Example: "  writ leave",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !yes {
				if !a.json {
					a.out.linef("This ends the registry, the mandates and the team's policy here. The ledger records it, and each later report says so.")
					a.out.linef("A hub keeps the records that it has, and joining it again takes a new token.")
				}
				if agreed, err := a.confirm("Leave?"); err != nil || !agreed {
					return cmp.Or(err, errNo)
				}
			}
			left, err := daemon.LeaveTeam.Call(command.Context(), a.daemon(), struct{}{}, nil)
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(struct {
					Done bool `json:"left"`
					daemon.Left
				}{true, left})
			}
			a.out.linef("Left. Only this machine's own rules hold now.")
			if left.Untold != "" {
				a.out.linef("The hub could not be told, so ask its admin to run `writ hub retire`: %s", left.Untold)
			}
			return nil
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return command
}
