package cli

import (
	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/audit/campaign/lure"
)

// An attachment is the model that the user puts in a campaign's loop.
type attachment struct{}

func (t *attachment) addFlags(*cobra.Command) {}

// actor returns nil if nothing is attached.
func (t *attachment) actor(*app) (*lure.Actor, error) { return nil, nil }
