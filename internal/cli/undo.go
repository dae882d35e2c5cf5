package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

// maxListed is how many lines of one sort a preview shows. JSON has them all.
const maxListed = 30

func newUndo(a *app) *cobra.Command {
	var request undo.Request
	var yes, list bool
	command := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Put back what an agent changed in this workspace",
		Long: "Show what the last change was, and put it back. Run it again to go further back.\n" +
			"Each undo has an ID of its own, and undoing that brings the change back.",
		Example: "  writ undo\n  writ undo --list\n  writ undo 5c1e07a2b9\n  writ undo --run --yes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if request.Workspace, err = os.Getwd(); err != nil {
				return err
			}
			request.ID = strings.Join(args, "")
			if list {
				return a.listSteps(command.Context(), request)
			}
			err = a.undo(command.Context(), request, yes)
			if _, refused := errors.AsType[daemon.Refusal](err); refused {
				return withHint(err, "`writ undo --list` shows the steps, and `writ undo --all` also looks at what changed after them.")
			}
			return err
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask first")
	flags.BoolVar(&request.Run, "run", false, "undo a whole run: the last, or the one whose id starts with ID")
	flags.BoolVar(&request.All, "all", false, "also put back all that has changed since, by a background job or by you")
	flags.BoolVar(&request.Force, "force", false, "overwrite edits that were made since")
	flags.BoolVar(&list, "list", false, "list the steps that can be undone")
	for _, other := range []string{"yes", "all", "force"} {
		command.MarkFlagsMutuallyExclusive("list", other)
	}
	return command
}

// An undoReport is a plan, and its result if it was carried out.
type undoReport struct {
	*undo.Plan
	Result *undo.Result `json:"result,omitempty"`
}

func (a *app) undo(ctx context.Context, request undo.Request, yes bool) error {
	plan, err := a.daemon().PreviewUndo(ctx, request)
	if err != nil {
		return err
	}
	if !a.json {
		a.out.undoPlan(plan)
	}
	result, err := a.agreeAndUndo(ctx, request, plan, yes)
	if a.json {
		err = errors.Join(err, a.out.json(undoReport{plan, result}))
	} else if result != nil {
		a.out.undoResult(result)
	}
	if err == nil && (result == nil || result.Restored == 0 || len(result.Failed) > 0) {
		return errNo
	}
	return err
}

func (a *app) agreeAndUndo(ctx context.Context, request undo.Request, plan *undo.Plan, yes bool) (_ *undo.Result, err error) {
	if n := plan.Conflicts(); n > 0 && !request.Force {
		if !a.json {
			a.out.linef("Nothing was changed, because of %s. Add --force to go ahead; that too can be undone.", words.Plural(n, "conflict"))
		}
		return nil, nil
	}
	question := "Put this back?"
	if len(plan.Changes) == 0 {
		question = "None of this can be put back. Pass over it from now on?"
	}
	if !yes {
		if yes, err = a.confirm(question); !yes {
			return nil, err
		}
	}
	request.Digest = plan.Digest
	result, err := a.daemon().Undo(ctx, request)
	if err != nil {
		return nil, err
	}
	return &result, nil
}

func (a *app) listSteps(ctx context.Context, request undo.Request) error {
	steps, err := a.daemon().History(ctx, request.Workspace)
	if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(step *undo.Step) bool {
		if request.Run {
			return !strings.HasPrefix(step.Run, request.ID)
		}
		return !strings.HasPrefix(step.ID, request.ID)
	})
	slices.Reverse(steps)
	if a.json {
		return printAll(a.out, steps)
	}
	for _, step := range steps {
		a.out.undoStep(step)
	}
	if len(steps) == 0 {
		a.out.linef("No change is on record in this workspace.")
	}
	return nil
}

func (p *printer) undoStep(step *undo.Step) {
	when := fmt.Sprintf("%s  %-8.8s", step.Time.Local().Format(time.DateTime), step.Run)
	p.linef("%s  %s  %-10s  %s", p.paint(bold, step.ID), p.paint(dim, when), narrate.Step(step), narrate.Action("", step.Summary, policy.Question{}))
}

var verbStyles = map[undo.Verb]style{undo.Restore: green, undo.Revert: yellow, undo.Remove: red}

func (p *printer) undoPlan(plan *undo.Plan) {
	p.linef("In %s, undo:", plan.Workspace)
	printSome(p, plan.Steps, p.undoStep)
	p.linef("")
	var conflicts, files, gitState []undo.Item
	for _, item := range plan.Changes {
		switch {
		case item.Conflict != "":
			conflicts = append(conflicts, item)
		case item.Git:
			gitState = append(gitState, item)
		default:
			files = append(files, item)
		}
	}
	for _, items := range [][]undo.Item{files, gitState, conflicts} {
		printSome(p, items, p.undoItem)
	}
	p.undoNotes("leave", plan.Left)
	p.linef("")
	if caveat := narrate.Caveat(plan); caveat != "" {
		p.linef("%s", caveat)
	}
	if plan.Others > 0 {
		p.linef("This leaves %s that changed later. --all puts those back too.", words.Plural(plan.Others, "other path"))
	}
}

func (p *printer) undoItem(item undo.Item) {
	if item.Folder {
		item.Path += "/"
	}
	var conflict styled
	if item.Conflict != "" {
		conflict = p.paint(red, "  conflict: "+item.Conflict)
	}
	p.linef("  %s  %s%s", p.paint(verbStyles[item.Verb], fmt.Sprintf("%-7s", item.Verb)), item.Path, conflict)
}

func (p *printer) undoNotes(label string, notes []undo.Note) {
	printSome(p, notes, func(note undo.Note) { p.linef("  %-7s  %s  %s", label, note.Path, p.paint(dim, note.Why)) })
}

func (p *printer) undoResult(result *undo.Result) {
	p.undoNotes("failed", result.Failed)
	for _, line := range narrate.Undone(*result) {
		if rest, ok := strings.CutPrefix(line, "Put back"); ok && len(result.Failed) == 0 {
			p.linef("%s%s", p.paint(green, "Put back"), rest)
		} else {
			p.linef("%s", line)
		}
	}
}

func printSome[T any](p *printer, values []T, line func(T)) {
	for _, value := range values[:min(len(values), maxListed)] {
		line(value)
	}
	if more := len(values) - maxListed; more > 0 {
		p.linef("  … and %d more, which --json lists", more)
	}
}
