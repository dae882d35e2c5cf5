// Package cli is the writ command. It has no rules of its own: it asks the
// daemon or the guard, and prints what they say.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/host/terminal"
)

// An app is what every command shares.
type app struct {
	dirs    home.Dirs
	program string // this writ
	json    bool
	out     *printer
}

func (a *app) daemon() daemon.Client {
	return daemon.Client{Dirs: a.dirs, Program: a.program, Channel: os.Getenv(home.ChannelVariable)}
}

const worksInBox = "works in the box"

// inBox marks a command that needs no more than a box's channel.
func inBox(command *cobra.Command) *cobra.Command {
	if command.Annotations == nil {
		command.Annotations = map[string]string{}
	}
	command.Annotations[worksInBox] = "yes"
	return command
}

// Main runs writ, and returns 0 for yes, 1 for no, and 2 if it could not tell.
func Main(args []string) int {
	sandbox.InitIfAsked(args)
	program, _ := os.Executable()
	if len(args) > 0 && args[0] == "hook" {
		return hook.Main(program, args[1:])
	}
	a := &app{program: program, out: newPrinter(os.Stdout)}
	root := newRoot(a)
	root.SetArgs(args)
	command, err := root.ExecuteC()
	// Cobra refuses an unknown first word before any of our checks sees it.
	_, explained := errors.AsType[hinted](err)
	if i := slices.IndexFunc(args, isNoFlag); err != nil && !explained && command == root && i >= 0 {
		err = unknownCommand(root, args[i])
	}
	if err = errors.Join(err, a.out.flush()); err == nil {
		return 0
	}
	return report(err, command)
}

func isNoFlag(arg string) bool { return !strings.HasPrefix(arg, "-") }

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "writ",
		Short: "Govern AI coding agents",
		Long: "Writ decides each of their tool calls, binds approvals to the exact action,\n" +
			"admits work as done only after its own checks, and keeps a signed ledger of it all.\n" +
			"Commands exit 0 for yes, 1 for no, and 2 if they could not tell.",
		Example:       "  writ demo   # see it at work, in a throw-away repository\n  writ init   # put your own agents under it",
		Version:       string(authority.Version()),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) (err error) {
			if os.Getenv(home.ChannelVariable) != "" && command.Annotations[worksInBox] == "" && command.Name() != "help" {
				return withHint(fmt.Errorf("`%s` does not work inside the box", command.CommandPath()), "It is for the operator's own terminal. `writ check`, `writ gate` and `writ outcome show` work here.")
			}
			if a.dirs, err = home.Find(); err != nil || command.Name() == "help" {
				return err
			}
			dir, _ := os.Getwd()
			return cmp.Or(fspath.CheckEncoding(action.OnDisk(a.dirs.State)), fspath.CheckEncoding(action.OnDisk(dir)))
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON, one value a line")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false
	group("Set up", newDemo(a), newInit(a), newDoctor(a), newSalvage(a), newUninstall(a), newStop(a))
	group("Answer requests", newConsole(a), newWatch(a), newPending(a), newApprove(a), newReject(a))
	group("Hold work to a plan", newOutcome(a), newGate(a), newComplete(a), newWaive(a), newPacket(a), newRules(a), newMatrix(a), newAdmit(a))
	group("Ask several models", newCouncil(a), newSeats(a))
	group("Govern MCP servers", newMCP(a))
	group("Use the box", newRun(a), newNeeds(a), newOpen(a))
	group("Look back", newStatus(a), newLog(a), newUndo(a))
	group("Show others", newExport(a), newArchive(a), newAnchor(a), newCheckpoint(a), newAuthority(a), newOfflineRoot(a))
	group("Audit", newCensus(a), newCampaign(a))
	group("Shape policy", inBox(newCheck(a)), newPolicy(a), newConfig(a))
	group("Work as a team", append(teamCommands(a), newHub(a))...)
	root.AddCommand(newDaemon(a))
	explainUse(root)
	return root
}

// interruptible returns a context that Ctrl-C ends, for a command with something to tidy.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
}

// errNo is a command's answer when it is no, and the output has already said why.
var errNo = errors.New("no")

// A hinted error says what to try next.
type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

func withHint(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

func report(err error, command *cobra.Command) int {
	if errors.Is(err, errNo) {
		return 1
	}
	fmt.Fprintln(os.Stderr, "writ:", terminal.Block(err.Error()))
	if h, ok := errors.AsType[hinted](err); ok {
		fmt.Fprintln(os.Stderr, terminal.Block(h.hint))
	} else if !isRefusal(err) && !strings.Contains(err.Error(), "`writ ") {
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", command.CommandPath())
	}
	if isRefusal(err) {
		return 1
	}
	return 2
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[daemon.Refusal](err)
	_, declined := errors.AsType[*mandate.Refusal](err)
	return refused || declined
}
