package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// maxOpening keeps a slip of the hand from opening a host for good.
const maxOpening = 7 * 24 * time.Hour

func newRun(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "run -- COMMAND...",
		Short: "Decide a command, then run it in the box",
		Long: "Treat a command as an agent's: decide it, take a snapshot, and run it in this\n" +
			"workspace's box. It exits as the command does, or with 1 if that was held or denied.",
		Example: "  writ run -- npm test\n  writ run -- sh -c 'make && ./app'",
		Args:    cobra.MinimumNArgs(1),
		Run:     func(_ *cobra.Command, args []string) { os.Exit(hook.Run(a.program, args)) },
	}
	command.Flags().SetInterspersed(false)
	return command
}

func newOpen(a *app) *cobra.Command {
	var period time.Duration
	command := &cobra.Command{
		Use:     "open HOST...",
		Short:   "Let this workspace's box reach some hosts for a while",
		Long:    "Let contained commands reach these hosts, through Writ's proxy and without your\ncredentials. `--for 0` closes them again.",
		Example: "  writ open example.com '*.example.org' --for 8h",
		Args:    cobra.MinimumNArgs(1),
	}
	command.RunE = a.withChecker(func(c *checker, hosts []string) error {
		if c.workspace == "" {
			return withHint(errors.New("this folder is in no workspace"), "Change to your project's folder.")
		}
		if period < 0 || period > maxOpening {
			return withHint(errors.New("--for takes 0 to 168h"), "A host that is always needed belongs in %s.", config.NeedsFile)
		}
		open := guard.HostsRecord{Workspace: c.workspace, Hosts: hosts, Until: time.Now().Add(period).UTC().Format(format.TimeLayout)}
		if err := a.daemon().OpenHosts(command.Context(), open); err != nil {
			return err
		}
		switch {
		case a.json:
			return a.out.json(open)
		case period == 0:
			a.out.linef("Closed %s to %s.", words.Plural(len(hosts), "host"), c.workspace)
		default:
			a.out.linef("Opened %s to %s for %s.", words.Plural(len(hosts), "host"), c.workspace, words.Roughly(period))
		}
		return nil
	})
	command.Flags().DurationVar(&period, "for", time.Hour, "keep them open for this `TIME`, as in 90m or 48h")
	return command
}
