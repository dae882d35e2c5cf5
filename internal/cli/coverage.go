package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/words"
)

const (
	toolsPerLine = 5
	shownCalls   = 3
)

func newDoctorCoverage(a *app) *cobra.Command {
	var q doctor.Query
	command := &cobra.Command{
		Use:   "coverage",
		Short: "Show how much of what an agent can do reaches Writ",
		Long: "List each agent's known tools and paths. A governed one is decided by Writ first. Of an observed one\n" +
			"Writ hears only a part, and cannot stop the rest. An unseen one never reaches it.\n\n" +
			"With --run or --transcript, count the calls in a run's transcript that have no record,\n" +
			"and exit 1 if a known gap does not explain them all.",
		Example: "  writ doctor coverage --agent codex\n  writ doctor coverage --run 9e268ae5\n  writ doctor coverage --agent claude --transcript FILE",
		Args:    cobra.NoArgs,
	}
	flags := command.Flags()
	flags.StringVar(&q.Agent, "agent", "", "only the agent with this `NAME`: "+strings.Join(agentNames(), ", "))
	flags.StringVar(&q.Run, "run", "", "a run's `ID`; for one in the ledger, its start will do")
	flags.StringVar(&q.Transcript, "transcript", "", "the `FILE` of a run's transcript; it needs --agent or --run")
	command.RunE = func(*cobra.Command, []string) error {
		subject, err := a.subject(slices.DeleteFunc([]string{q.Agent}, func(name string) bool { return name == "" }))
		switch {
		case err != nil:
			return err
		case flags.Changed("run") && q.Run == "", flags.Changed("transcript") && q.Transcript == "":
			return errors.New("--run and --transcript cannot be empty")
		case q.Transcript != "" && q.Agent == "" && q.Run == "":
			return withHint(errors.New("each agent writes its transcripts in its own way"), "Say whose this is with --agent.")
		case q.Run != "" || q.Transcript != "":
			return a.tally(subject, q)
		}
		var all []doctor.Coverage
		for _, client := range adapters.All() {
			if q.Agent == "" || q.Agent == client.Name() {
				all = append(all, doctor.Cover(command.Context(), subject, client))
			}
		}
		if a.json {
			return printAll(a.out, all)
		}
		a.out.coverage(all)
		return nil
	}
	return command
}

var reachStyles = map[agent.Reach]style{agent.Governed: green, agent.Observed: yellow, agent.Unseen: red}

func (p *printer) coverage(all []doctor.Coverage) {
	for _, c := range all {
		p.linef("%s", p.paint(bold, c.Title))
		if c.Hook.Status != doctor.Pass {
			for line := range strings.Lines(c.Hook.Detail + "\n" + cmp.Or(c.Hook.Command, c.Hook.Fix)) {
				p.linef("  %s", p.paint(diagnosisStyles[c.Hook.Status], strings.TrimSpace(line)))
			}
		}
		for _, reach := range []agent.Reach{agent.Governed, agent.Observed, agent.Unseen} {
			p.paths(reach, c.Paths)
		}
		p.linef("")
	}
	for _, c := range all {
		summary := fmt.Sprintf("%d governed, %d observed, %d unseen", c.Governed, c.Observed, c.Unseen)
		if c.Hook.Status == doctor.Fail {
			summary = fmt.Sprintf("all %d count as unseen, until its hook is sure to be called", c.Unseen)
		}
		p.linef("%s %s", fmt.Sprintf("%-9s", c.Agent), summary)
	}
}

// paths prints those of one reach: first the bare names, several to a line, and then each that has a note.
func (p *printer) paths(reach agent.Reach, paths []doctor.Path) {
	var names, lines []string
	for _, path := range paths {
		if path.Reach == reach && path.Note == "" {
			names = append(names, path.Name)
		} else if path.Reach == reach {
			lines = append(lines, path.Name+": "+path.Note)
		}
	}
	label := p.paint(reachStyles[reach], fmt.Sprintf("%-8s", reach))
	for some := range slices.Chunk(names, toolsPerLine) {
		p.linef("  %s  %s", label, strings.Join(some, "; "))
	}
	for _, line := range lines {
		p.linef("  %s  %s", label, line)
	}
}

func (a *app) tally(subject doctor.Subject, q doctor.Query) error {
	t, err := doctor.Count(subject, q)
	if err != nil {
		return err
	}
	if a.json {
		err = a.out.json(t)
	} else {
		a.out.tally(t)
	}
	if err == nil && t.Unexplained > 0 {
		return errNo
	}
	return err
}

func (p *printer) tally(t doctor.Tally) {
	p.field("run", t.Run+", of "+t.Agent)
	p.field("read", t.Transcript)
	p.field("calls", fmt.Sprintf("%d: %d recorded, %d in known gaps, %d unexplained", t.Calls, t.Recorded, t.KnownGaps, t.Unexplained))
	for _, m := range t.Missing {
		calls := words.Plural(m.Count, "call") + " of " + m.Tool
		switch {
		case m.Gap != "":
			p.field("known gap", p.paint(yellow, calls+": "+m.Gap))
		case m.IDs != nil:
			p.field("no record", p.paint(red, calls+": "+firstFew(m.IDs)))
		default:
			p.field("no record", p.paint(red, calls))
		}
	}
	if t.Decisions > t.Recorded {
		p.field("ledger", words.Plural(t.Decisions-t.Recorded, "more decision")+" than the transcript shows")
	}
	if t.Unexplained > 0 {
		p.linef("\nThose calls ran without Writ, or were refused because it could not decide them.")
		p.linef("`writ doctor --agent %s`, in the run's folder, looks for the cause.", t.Agent)
	}
}

func firstFew(ids []string) string {
	if len(ids) > shownCalls {
		return strings.Join(ids[:shownCalls], ", ") + " and more"
	}
	return strings.Join(ids, ", ")
}
