package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/sarif"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/narrate"
)

// here is a request about this folder's workspace, and the outcome that args name, if any.
func here(args []string) gate.Errand {
	dir, _ := os.Getwd() // the daemon says that there is no workspace
	return gate.Errand{Workspace: dir, ID: append(args, "")[0]}
}

// asOperator adds the variables that checks and seats get. A box's channel drops them.
func asOperator(r gate.Errand) gate.Errand {
	r.Env = os.Environ()
	return r
}

// ask shows progress on a terminal.
func ask[In, Out any](ctx context.Context, a *app, operation daemon.Operation[In, Out], in In) (Out, error) {
	return operation.Call(ctx, a.daemon(), in, progress)
}

func progress(text string) {
	if isTerminal(os.Stderr) {
		fmt.Fprintln(os.Stderr, "writ:", terminal.Line(text))
	}
}

func newGate(a *app) *cobra.Command {
	var checking gate.Checking
	var asSARIF bool
	command := inBox(&cobra.Command{
		Use:   "gate [OUTCOME]",
		Short: "Check the work against its outcome",
		Long: "Check the work tree as it is, uncommitted work included, through four gates: governance, behavior,\n" +
			"invariants and semantic. It exits 0 if all pass. Agents may run it too.",
		Example: "  writ gate\n  writ gate --sarif > /tmp/gate.sarif",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			checking.Errand = asOperator(here(args))
			report, err := ask(command.Context(), a, daemon.CheckWork, checking)
			switch {
			case err != nil:
				return err
			case asSARIF:
				var log sarif.Log
				for name, g := range report.Gates.All {
					log.Add(name, g.Findings, ".")
				}
				err = a.sarif(log)
			case a.json:
				err = a.out.json(report)
			default:
				a.out.report(report)
			}
			return cmp.Or(err, noUnless(report.Clear))
		},
	})
	flags := command.Flags()
	flags.BoolVar(&checking.Again, "again", false, "run the checks even if this tree has their results (operator only)")
	flags.BoolVar(&checking.Uncontained, "uncontained", false, "where there is no box, run the checks with your own powers (operator only)")
	flags.BoolVar(&asSARIF, "sarif", false, sarifHelp)
	return command
}

const sarifHelp = "print SARIF 2.1.0"

func (a *app) sarif(log sarif.Log) error {
	return a.out.json(log.Document(string(authority.Version())))
}

func noUnless(yes bool) error {
	if yes {
		return nil
	}
	return errNo
}

var resultMarks = map[finding.Result]struct {
	style style
	sign  string
}{finding.Pass: {green, "✓"}, finding.ReviewRequired: {yellow, "?"}, finding.Fail: {red, "✗"}}

func (p *printer) report(r outcome.Report) {
	for name, g := range r.Gates.All {
		mark := resultMarks[g.Result]
		p.linef("%s %-10s  %s  %s", p.paint(mark.style, mark.sign), name, p.paint(mark.style, fmt.Sprintf("%-15s", g.Result)), p.paint(dim, g.Summary))
		p.findings(g.Findings)
		if g.More > 0 {
			p.linef("    and %d more", g.More)
		}
	}
	if len(r.LeftOut) > 0 {
		p.linef("  %s", p.paint(dim, narrate.LeftOut(r)))
	}
	switch {
	case r.Clear:
		p.linef("\n%s %s is clear, on the tree %.12s. The operator can admit it: writ complete", p.paint(green, "✓"), r.Outcome, r.Tree)
	case r.Result() == finding.Fail:
		p.linef("\n%s %s is not clear. Fix what is listed, and run `writ gate` again.", p.paint(red, "✗"), r.Outcome)
	default:
		p.linef("\n%s %s is not clear yet: it needs the operator.", p.paint(yellow, "?"), r.Outcome)
	}
}

// shownDetail is how many of the last lines of a check's output are printed. JSON has more.
const shownDetail = 25

func (p *printer) findings(findings []finding.Finding) {
	for _, f := range findings {
		if f.Waived {
			p.linef("    %s", p.paint(dim, "waived: "+f.String()))
			continue
		}
		p.linef("    %s", f)
		if lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(f.Detail, "\r\n", "\n")), "\n"); f.Detail != "" {
			for _, line := range lines[max(len(lines)-shownDetail, 0):] {
				p.linef("      %s", p.paint(dim, "│ "+line))
			}
		}
		if f.Waiver != "" {
			p.linef("      %s", p.paint(dim, "The operator can accept this: writ waive "+f.Waiver))
		}
	}
}

func newComplete(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "complete [OUTCOME]",
		Short: "Admit the work that the gate has found clear",
		Long: "If nothing has changed since a clear `writ gate`, record the completion, move refs/writ/canonical/BRANCH,\n" +
			"and put the signed evidence in a git note. Your branch, index and files stay as they are.",
		Example: "  writ gate && writ complete",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			o, err := ask(command.Context(), a, daemon.Complete, here(args))
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(o)
			}
			a.out.linef("%s Completed %s.", a.out.paint(green, "✓"), o.ID)
			if a.out.entries(narrate.Completion(o.Completion)...); o.Completion.OnTop {
				a.out.linef("%s %s", narrate.NotCommitted, narrate.CommitCommand(o.Completion))
			}
			return nil
		},
	}
}

func newWaive(a *app) *cobra.Command {
	var note string
	command := &cobra.Command{
		Use:     "waive ID...",
		Short:   "Accept findings of the last gate",
		Long:    "A waiver lasts for as long as the finding's facts and the basis stay the same. The completion lists it.\nA check that fails, and a change outside the scope, cannot be waived.",
		Example: "  writ waive 3f9a1c07b2e4d6a8c0b1 --note 'That test covered the removed flag.'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, ids []string) error {
			waivers, err := ask(command.Context(), a, daemon.Waive, daemon.Note{Errand: here(nil), IDs: ids, Text: note})
			if err != nil || a.json {
				return cmp.Or(err, printAll(a.out, waivers))
			}
			a.out.entries(narrate.Waivers(waivers))
			a.out.linef("Run `writ gate` again.")
			return nil
		},
	}
	command.Flags().StringVar(&note, "note", "", "a `TEXT` that says why, for the record")
	return command
}
