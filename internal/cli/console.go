package cli

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/words"
)

func newConsole(a *app) *cobra.Command {
	var noOpen bool
	var opening console.Opening
	command := &cobra.Command{
		Use:     "console",
		Short:   "Approve, inspect and steer from a browser or a phone",
		Long:    "Print a link that signs one browser in, once, and open it. The daemon serves the console, on this machine only\nuntil you pair a phone.",
		Example: "  writ console\n  writ console --no-open --port 7070   # then: ssh -L 7070:127.0.0.1:7070 HOST",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if opening.Port < 0 || opening.Port > 65535 {
				return fmt.Errorf("--port must be from 1 to 65535, not %d", opening.Port)
			}
			opening.Dir, opening.Env = here(nil).Workspace, os.Environ()
			link, err := ask(command.Context(), a, daemon.OpenConsole, opening)
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(link)
			}
			a.out.linef("%s", link.URL)
			if a.out.terminal {
				a.out.linef("%s", a.out.paint(dim, "It signs one browser in, within "+words.Roughly(device.CodeLifetime)+"."))
			}
			// Without a terminal, nobody may be there to be signed in.
			if !noOpen && a.out.terminal && browse(link.ForArguments()) != nil {
				a.out.linef("No browser could be started. Open the link yourself.")
			}
			return nil
		},
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "only print the link")
	command.Flags().IntVar(&opening.Port, "port", 0, "listen on this `PORT`; by default where it last did, or on a free one")
	command.AddCommand(newPair(a), newDevices(a), newRevokeDevice(a))
	return command
}

func browse(url string) error {
	argv := map[string][]string{"darwin": {"open"}, "windows": {"rundll32", "url.dll,FileProtocolHandler"}}[runtime.GOOS]
	if argv == nil {
		argv = []string{"xdg-open"}
	}
	return exec.Command(argv[0], append(argv[1:], url)...).Start()
}
