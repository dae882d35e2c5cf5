package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/hook"
)

func newDaemon(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "daemon",
		Short:  "Run the daemon in the foreground; it otherwise starts by itself",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := interruptible()
			defer cancel()
			// Whoever started it reads one line from standard output, if still there.
			signal.Ignore(syscall.SIGPIPE)
			err := daemon.Run(ctx, a.dirs, func() { fmt.Print(hook.Ready) })
			if err != nil && !isTerminal(os.Stdout) {
				fmt.Println(err)
			}
			return err
		},
	}
}

func newStop(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "Stop the daemon; the next hook starts it again",
		Example: "  writ stop",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			stopped, err := a.daemon().Stop(command.Context())
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.json(map[string]bool{"stopped": stopped})
			case stopped:
				a.out.linef("Stopped the daemon.")
			default:
				a.out.linef("No daemon was running.")
			}
			return nil
		},
	}
}

func newConfig(a *app) *cobra.Command {
	return parent("config", "Find your configuration", &cobra.Command{
		Use:     "path",
		Short:   "Print where config.yaml is, or would be",
		Example: "  writ config path\n  $EDITOR \"$(writ config path)\"",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return a.out.json(map[string]string{"path": a.dirs.ConfigFile(), "policy": a.dirs.Policy(), "state": a.dirs.State})
			}
			a.out.linef("%s", a.dirs.ConfigFile())
			return nil
		},
	})
}
