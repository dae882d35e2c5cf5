package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/sarif"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/verify"
	"github.com/spf13/pflag"
)

func newAdmit(a *app) *cobra.Command {
	var (
		options             verify.Options
		preReceive, asSARIF bool
		branches            []string
	)
	command := &cobra.Command{
		Use:   "admit --anchor FILE [COMMIT]",
		Short: "Pass a commit only if its tree has a verified completion",
		Long: "For CI and git's pre-receive hook. It verifies the note in " + gate.NotesRef + " against the anchor, and needs no\n" +
			"set-up. Keep the anchor where the commit under test cannot change it.",
		Example: "  git fetch origin " + gate.NotesRef + ":" + gate.NotesRef + " && writ admit --anchor /etc/writ/anchor.json HEAD\n" +
			"  exec writ admit --anchor /etc/writ/anchor.json --pre-receive --branch main",
		Args: cobra.MaximumNArgs(1),
		// A git server's user may have no home.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.At = time.Now(); options.Anchor == nil || preReceive && len(args) > 0 {
				return withUsage(errors.New("it takes --anchor FILE, and a commit or --pre-receive"), command)
			}
			push := push{notes: gate.NotesRef, updates: [][2]string{{"", append(args, "HEAD")[0]}}}
			if preReceive {
				if push, err = readPush(os.Stdin, branches); err != nil {
					return err
				}
			}
			var admissions []gate.Admission
			for _, update := range push.updates {
				admission, err := gate.Admit(git.Repository{Dir: ".", InHook: preReceive}, push.notes, update[1], options)
				if err != nil {
					return err
				}
				admission.Ref = update[0]
				admissions = append(admissions, admission)
			}
			return a.printAdmissions(admissions, asSARIF)
		},
	}
	flags := command.Flags()
	options.Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains([]string{"anchor", "tenant", "custody", "code"}, flag.Name) {
			flags.AddFlag(flag)
		}
	})
	flags.BoolVar(&preReceive, "pre-receive", false, "read a push from standard input, as git's hook gets it")
	flags.StringArrayVar(&branches, "branch", []string{"**"}, "with --pre-receive, a `GLOB` for the branches to guard")
	flags.BoolVar(&asSARIF, "sarif", false, sarifHelp)
	return command
}

// A push is the guarded refs with their new commits, and the notes that come with them or are there already.
type push struct {
	notes   string
	updates [][2]string
}

func readPush(input io.Reader, branches []string) (push, error) {
	p, lines := push{notes: gate.NotesRef}, bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.Split(lines.Text(), " ")
		if len(fields) != 3 {
			return p, fmt.Errorf("%.80q is not a line that git gives a pre-receive hook", lines.Text())
		}
		commit, ref := fields[1], fields[2]
		switch branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); {
		case strings.Trim(commit, "0") == "": // a deletion brings no work
		case ref == gate.NotesRef:
			p.notes = commit
		case isBranch && action.Matches(branches, branch):
			p.updates = append(p.updates, [2]string{ref, commit})
		}
	}
	return p, lines.Err()
}

func (a *app) printAdmissions(admissions []gate.Admission, asSARIF bool) (err error) {
	var refusals []finding.Finding
	for _, admission := range admissions {
		result, text := finding.Pass, fmt.Sprintf("%s: %s", strings.TrimSpace(fmt.Sprintf("%s %.12s", admission.Ref, admission.Commit)), admission.Why)
		if !admission.Admitted {
			result, refusals = finding.Fail, append(refusals, finding.Finding{Rule: "not-completed", Result: finding.Fail, Message: text})
		}
		if !asSARIF && !a.json {
			a.out.linef("%s %s", a.out.paint(resultMarks[result].style, resultMarks[result].sign), text)
		}
	}
	if asSARIF {
		var log sarif.Log
		log.Add("admission", refusals, ".")
		err = a.sarif(log)
	} else if a.json {
		err = printAll(a.out, admissions)
	}
	return cmp.Or(err, noUnless(refusals == nil))
}
