package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/council"
	councilreport "github.com/writ/writ/internal/council/report"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
)

// councilFlags are what a command that asks the seats can be told.
type councilFlags struct {
	files, seats []string
	diff         string
	budget       int
	fresh        bool
}

func (f *councilFlags) addBudget(command *cobra.Command) *cobra.Command {
	command.Flags().IntVar(&f.budget, "budget", 0, fmt.Sprintf("stop before the sitting uses more than `N` tokens (default %d)", council.DefaultBudget))
	return command
}

func (f *councilFlags) add(command *cobra.Command) *cobra.Command {
	flags := command.Flags()
	flags.StringArrayVarP(&f.files, "file", "f", nil, "attach a `FILE`, or - for standard input; may be repeated")
	flags.StringVar(&f.diff, "diff", "", "attach the work tree's changes since HEAD, or with --diff=`REV` since that")
	flags.Lookup("diff").NoOptDefVal = "HEAD"
	flags.StringSliceVar(&f.seats, "seats", nil, "ask only the seats with these `NAMES`")
	flags.BoolVar(&f.fresh, "fresh", false, "start again, though an unfinished sitting has the same question")
	return f.addBudget(command)
}

func newCouncil(a *app) *cobra.Command {
	var flags councilFlags
	command := flags.add(&cobra.Command{
		Use:   "council QUESTION [FILE]...",
		Short: "Get an answer whose claims another maker's model has checked",
		Long: "Each seat answers alone and critiques the others. Each claim is then checked by a model from a maker that did\n" +
			"not make it. The question and the files go to every seat, less secrets, at your cost.\n" +
			"It exits 0 with an answer, 1 if a person should look at it, and 2 with none.",
		Example: "  writ council 'Can Close be called twice?' pool.go\n  writ council --diff=main 'Does this change any behaviour?'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			// A slip of the keys should not cost a sitting.
			if meant := command.SuggestionsFor(args[0]); len(meant) > 0 && !strings.ContainsAny(args[0], " ?") {
				return withHint(fmt.Errorf("%q is neither a command nor much of a question", args[0]), "Did you mean `writ council %s`?", meant[0])
			}
			flags.files = append(flags.files, args[1:]...)
			return a.convene(command, daemon.AskCouncil, council.Motion{Question: args[0]}, flags)
		},
		SuggestionsMinimumDistance: 2,
	})
	command.AddCommand(newCouncilShow(a), newCouncilList(a), newCouncilResume(a), newCouncilCompare(a))
	return command
}

func newCouncilResume(a *app) *cobra.Command {
	var flags councilFlags
	return flags.addBudget(&cobra.Command{
		Use:     "resume [ID]",
		Short:   "Go on with a sitting, by default the latest, without paying again for what it has",
		Example: "  writ council resume\n  writ council resume 3f9a --budget 2000000",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.convene(command, daemon.ResumeSitting, council.Motion{Sitting: append(args, "")[0]}, flags)
		},
	})
}

func newCouncilCompare(a *app) *cobra.Command {
	var flags councilFlags
	var earlier string
	command := flags.add(&cobra.Command{
		Use:   "compare {FILE | --sitting ID}",
		Short: "Check claims by their author's maker and by another, and count the verdicts that change",
		Long: "FILE is YAML. An author is a seat or a maker:\n\n" +
			"  question: How tall is the tower?   # optional\n  claims:\n    - {claim: It is 300 m tall., author: anthropic}",
		Example: "  writ council compare claims.yaml\n  writ council compare --sitting 3f9a",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if (len(args) == 0) == (earlier == "") || earlier != "" && (flags.files != nil || flags.diff != "") {
				return withHint(errors.New("give a file of claims, or else only --sitting"), "Run `writ council compare --help` to see the file's form.")
			}
			request := council.Motion{Sitting: earlier}
			if len(args) > 0 {
				data, err := readInput(args[0], council.MaxClaimsFile)
				if err != nil {
					return err
				}
				if request, err = council.ReadClaims(args[0], data); err != nil {
					return err
				}
			}
			return a.convene(command, daemon.CompareChecks, request, flags)
		},
	})
	command.Flags().StringVar(&earlier, "sitting", "", "take the claims, question and files of the sitting with this `ID`")
	return command
}

func (a *app) convene(command *cobra.Command, operation daemon.Convening, r council.Motion, flags councilFlags) (err error) {
	if command.Flags().Changed("budget") && (flags.budget < 1 || flags.budget > council.MaxBudget) {
		return fmt.Errorf("--budget must be from 1 to %d tokens", council.MaxBudget)
	}
	ctx, cancel := interruptible()
	defer cancel()
	if r.Files, err = flags.attach(ctx); err != nil {
		return err
	}
	r.Seats, r.Budget, r.Fresh, r.Env = flags.seats, flags.budget, flags.fresh, os.Environ()
	status := newStatusLine(os.Stderr)
	s, err := operation.Call(ctx, a.daemon(), r, status.show)
	status.clear()
	switch {
	case err != nil && ctx.Err() != nil:
		return withHint(errors.New("interrupted"), "The calls under way will be kept. `writ council resume` goes on without paying for them again.")
	case errors.Is(err, daemon.ErrGone):
		return withHint(err, "`writ council resume` goes on from the last reply that was recorded.")
	case err != nil:
		return err
	case a.json:
		err = a.out.json(s)
	default:
		a.out.document(councilreport.Summary(s))
	}
	return cmp.Or(err, outcomeOf(s))
}

func outcomeOf(s *sitting.Sitting) error {
	switch s.Status {
	case sitting.Answered:
		return nil
	case sitting.Flagged:
		return errNo
	case sitting.Unanswered:
		return withHint(errors.New("no seat answered"), "`writ seats` tests each one.")
	}
	return fmt.Errorf("the sitting %s is %s, and has no result", s.ID, strings.ReplaceAll(string(s.Status), "_", " "))
}

func (f councilFlags) attach(ctx context.Context) (files []council.File, err error) {
	for _, path := range f.files {
		content, err := readInput(path, council.MaxContext)
		switch {
		case err != nil && f.diff == "HEAD" && strings.Contains(path, " "):
			return nil, withHint(err, "If that is the question, join a revision to its flag, as in --diff=main.")
		case errors.Is(err, os.ErrNotExist):
			return nil, withHint(err, "If that is part of the question, put the whole question in quotes.")
		case err != nil:
			return nil, err
		}
		file, err := council.Attach(path, content)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if f.diff == "" {
		return files, nil
	}
	dir, _ := filepath.Abs(".")
	workspace, found := git.TopLevel(action.OnDisk(dir))
	if !found {
		return nil, errors.New("--diff needs a git repository, and there is none here")
	}
	diff, err := council.Diff(ctx, workspace, f.diff)
	return append(files, diff), err
}
