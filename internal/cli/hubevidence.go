package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// machineIn returns "" for the tenant's own ledger.
func machineIn(args []string) format.Name { return format.Name(append(args, "")[0]) }

func newHubExport(k *keeping) *cobra.Command {
	command := &cobra.Command{
		Use: "export [MACHINE] -o FILE", Short: "Write a package of a machine's ledger, or of the tenant's own", Args: cobra.MaximumNArgs(1),
		Example: "  writ hub export -o team.writ\n  writ hub export alt3y6ylqoeqtk2nyqzngz7zcd -o laptop.writ",
	}
	output := command.Flags().StringP("output", "o", "", "the `FILE` to write, or - for standard output")
	return k.onTenant(command, func(ctx context.Context, m team.Member, args []string) error {
		if *output == "" {
			return withUsage(errors.New("`writ hub export` needs -o FILE"), command)
		}
		return k.writePackage(*output, func(w io.Writer) (verify.Report, error) { return m.Export(ctx, w, machineIn(args)) })
	})
}

func newHubAnchor(k *keeping) *cobra.Command {
	return k.printingFor(team.Member.Anchor, &cobra.Command{
		Use: "anchor [MACHINE]", Short: "Print the anchor of a machine's ledger, or of the tenant's own", Args: cobra.MaximumNArgs(1),
		Example: "  writ hub anchor -o team.anchor",
	})
}

func newHubCheckpoint(k *keeping) *cobra.Command {
	return k.printingFor(team.Member.Checkpoint, &cobra.Command{
		Use: "checkpoint MACHINE", Short: "Print a machine's last checkpoint, as the hub witnessed it", Args: cobra.ExactArgs(1),
		Example: "  writ hub checkpoint alt3y6ylqoeqtk2nyqzngz7zcd -o laptop.checkpoint",
	})
}

// printingFor is [printing] for one of a tenant's ledgers.
func (k *keeping) printingFor(fetch func(team.Member, context.Context, format.Name) ([]byte, error), command *cobra.Command) *cobra.Command {
	output := command.Flags().StringP("output", "o", standardOutput, "the `FILE` to write")
	return k.onTenant(command, func(ctx context.Context, m team.Member, args []string) error {
		data, err := fetch(m, ctx, machineIn(args))
		if err != nil {
			return err
		}
		return k.deliver(*output, data)
	})
}
