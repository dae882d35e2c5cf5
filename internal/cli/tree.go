package cli

import (
	"os"

	"github.com/spf13/cobra"
)

// Tree returns writ's commands, to be described and not to be run.
func Tree() *cobra.Command { return newRoot(&app{out: newPrinter(os.Stdout)}) }
