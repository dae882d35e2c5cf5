package cli

import (
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/salvage"
	"github.com/writ/writ/internal/words"
)

func newSalvage(a *app) *cobra.Command {
	var archiveLost bool
	command := &cobra.Command{
		Use:   "salvage",
		Short: "Set a damaged ledger aside, and keep the evidence that is left in it",
		Long: "It moves the ledger's files to a new folder, with each record that can still be read, and a package of those\n" +
			"before the damage. It deletes nothing, and leaves a sound ledger alone.",
		Example: "  writ salvage && writ authority recover",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			kept, err := a.daemon().Salvage(command.Context(), archiveLost)
			switch {
			case errors.Is(err, salvage.ErrSound):
				return withHint(daemon.Refusal(err.Error()), "`writ doctor` looks for other faults.")
			case errors.Is(err, ledger.ErrNoArchive):
				return withHint(err, "Nothing was moved. If the archive is gone for good, `writ salvage --archive-lost` goes on with no package.")
			case errors.Is(err, fs.ErrNotExist):
				return withHint(err, "There is no ledger to salvage. `writ doctor` says how to go on.")
			case err != nil:
				return err
			case a.json:
				return a.out.json(kept)
			}
			a.out.salvaged(kept)
			return nil
		},
	}
	command.Flags().BoolVar(&archiveLost, "archive-lost", false, "go on with no package, if the ledger's archive cannot be read")
	return command
}

func (p *printer) salvaged(kept salvage.Result) {
	p.linef("Moved the damaged ledger to %s.", kept.Folder)
	if kept.Readable > 0 {
		p.linef("  %s has each record that can still be read, with no signature: %d, where %d were last signed.", salvage.RecordsFile, kept.Readable, kept.Signed)
	}
	if kept.NoPackage == "" {
		p.linef("  %s is a package of the first %s, which your anchor verifies.", salvage.PackageFile, words.Plural(int(kept.Packaged), "record"))
	} else {
		p.linef("  There is no package: %s.", kept.NoPackage)
	}
	if kept.Archive != "" {
		p.linef("  Keep the archive too, if you have it: %s.", kept.Archive)
	}
	if kept.Signed > 0 {
		p.linef("Put a backup of ledger.db in its place if you have one. Then `writ authority recover` admits the loss, and Writ goes on.")
	} else {
		p.linef("`writ doctor` says how to go on.")
	}
}
