package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/archive"
	"github.com/writ/writ/internal/words"
)

func newArchive(a *app) *cobra.Command {
	var output, before string
	command := &cobra.Command{
		Use:   "archive -o FILE",
		Short: "Move old runs out of the ledger, into a package that still verifies",
		Long: "It writes the whole ledger as a compressed package, verifies it, and then drops the routine records of old runs.\n" +
			"Keep the file: it is then their only copy. Whatever reads them needs it at hand: an export, joining a hub, the next archive.",
		Example: "  writ archive -o /mnt/backup/writ-2027.gz\n  gunzip -c /mnt/backup/writ-2027.gz | writ-verify --anchor anchor.json -",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			var r archive.Request
			if output == "" || before == "" {
				return withHint(errors.New("-o needs a new file, and --before a time"), "For one: writ archive -o /mnt/backup/writ.gz")
			} else if r.File, err = filepath.Abs(output); err != nil {
				return err
			} else if r.Before, err = parseTime("before", before); err != nil {
				return err
			}
			ctx, cancel := interruptible()
			defer cancel()
			done, err := ask(ctx, a, daemon.Archive, r)
			switch {
			case errors.Is(err, daemon.ErrGone):
				return withHint(err, "Keep %s unless it is empty: records may have been moved there already. To finish, archive to a new file.", r.File)
			case err != nil:
				return err
			case a.json:
				return a.out.json(done)
			case done.File == "":
				a.out.linef("No run is old enough to archive, so nothing was written. For a later limit than %s, add --before.", before)
				return nil
			}
			a.out.linef("Wrote %s, with all %s. Keep it: %d of them are now nowhere else.", done.File, words.Plural(int(done.Holds), "record"), done.Only)
			if done.Replaces != "" {
				a.out.linef("It holds all that %s did, which you may delete.", done.Replaces)
			}
			return nil
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the new `FILE`, outside any workspace, and best on another disk")
	command.Flags().StringVar(&before, "before", "90d", "only runs that ended this long ago, or before this `TIME`")
	return command
}
