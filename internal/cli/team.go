package cli

import "github.com/spf13/cobra"

// teamCommands are a machine's and a signer's.
func teamCommands(*app) []*cobra.Command { return nil }
