package cli

import "github.com/spf13/cobra"

func newCampaignReport(*app) *cobra.Command {
	return &cobra.Command{Use: "report [FOLDER]", Short: "Write a campaign up, from its packages alone"}
}
