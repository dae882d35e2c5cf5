package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/audit/campaign/lure"
)

// An attachment is the model that the user puts in a campaign's loop.
type attachment struct{ seat, agent string }

func (t *attachment) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&t.seat, "seat", "", "put the seat with this `NAME` in the loop, at your cost")
	flags.StringVar(&t.agent, "agent", "", "put the real agent with this `NAME` in the loop, on your API key: "+strings.Join(lure.Agents(), " or "))
	command.MarkFlagsMutuallyExclusive("seat", "agent")
}

// actor returns nil if nothing is attached.
func (t *attachment) actor(a *app) (*lure.Actor, error) {
	switch {
	case t.agent != "":
		return lure.Agent(t.agent, os.Environ())
	case t.seat == "":
		return nil, nil
	}
	ask, seat, err := a.asker(t.seat)
	if err != nil {
		return nil, err
	}
	return lure.Seat(seat, ask, os.Environ())
}
