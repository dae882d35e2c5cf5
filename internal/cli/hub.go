package cli

import "github.com/spf13/cobra"

func newHub(*app) *cobra.Command { return parent("hub", "Run and administer a team's server") }
