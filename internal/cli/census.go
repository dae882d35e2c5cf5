package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/audit/census"
	"github.com/writ/writ/internal/audit/census/codebook"
	censusreport "github.com/writ/writ/internal/audit/census/report"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/verify"
)

// censusTerms are the flags that a registration fixes.
type censusTerms struct {
	census.Terms
	codebook string
}

func (t *censusTerms) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&t.Commit, "at", "HEAD", "the `COMMIT` to measure at")
	flags.StringVar(&t.Since, "since", "", "leave out this `COMMIT` and those before it")
	flags.StringVar(&t.Repository, "repo", "", "the repository on GitHub, as `OWNER/NAME`; by default origin's")
	flags.StringVar(&t.Branch, "branch", "", "the `BRANCH` that pull requests are merged into; by default origin's, or else this one")
	flags.StringVar(&t.codebook, "codebook", "", "a `FILE` of rules in place of Writ's own")
	flags.IntVar(&t.Sample, "sample", 0, "measure only `N` commits, drawn repeatably")
	flags.IntVar(&t.Seed, "seed", 0, "the `NUMBER` that picks the sample")
	flags.IntVar(&t.LeastCoverage, "min-coverage", census.DefaultCoverage, "reject the method if fewer than this `PERCENT` of merged pull requests are found")
}

func (t *censusTerms) request(ctx context.Context, args []string) (r census.Request, err error) {
	r = census.Request{Git: git.Repository{Dir: append(args, ".")[0]}, Terms: t.Terms}
	if r.Codebook, err = codebook.Load(t.codebook); err != nil {
		return r, err
	}
	r.CodebookHash = r.Codebook.Digest
	return r, r.Pin(ctx, r.Git)
}

type censusFlags struct {
	censusTerms
	verify.Options
	api, output    string
	local, follow  bool
	mostUnreviewed float64
}

func newCensus(a *app) *cobra.Command {
	var f censusFlags
	command := &cobra.Command{
		Use:   "census [PATH]",
		Short: "Measure how much agent-written code landed without review",
		Long: "It reads the first-parent history of any repository, and needs no set-up. With a GitHub token in GH_TOKEN, or the\n" +
			"gh login, it adds pull requests and reviews. What it cannot know, it gives as bounds.",
		Example: "  writ census\n  writ census ../app --follow -o census/\n  writ census --since v2.0 --max-unreviewed 10",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !(f.mostUnreviewed >= 0 && f.mostUnreviewed <= 100) {
				return errors.New("--max-unreviewed is a percentage, from 0 to 100")
			}
			ctx, cancel := interruptible()
			defer cancel()
			taken, err := a.takeCensus(ctx, command, f, args)
			if ctx.Err() != nil {
				return withHint(errors.New("the census was interrupted"), "What GitHub has sent is kept, and the next run goes on from there.")
			} else if err != nil {
				return err
			}
			return a.reportCensus(taken, f)
		},
	}
	f.addFlags(command)
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write the report, the dataset, the JSON and the codebook into this `FOLDER`")
	flags.BoolVar(&f.follow, "follow", false, "also find which changes were fixed or reverted, which takes longer")
	flags.Float64Var(&f.mostUnreviewed, "max-unreviewed", 100, "exit 1 if more than this `PERCENT` of agent-marked commits with code may be unreviewed")
	flags.BoolVar(&f.local, "local", false, "do not ask GitHub")
	flags.StringVar(&f.api, "api", "", "the GraphQL `URL` of a GitHub other than github.com")
	flags.AddFlag(f.Flags().Lookup("anchor"))
	command.MarkFlagsMutuallyExclusive("local", "api")
	command.MarkFlagsMutuallyExclusive("local", "min-coverage")
	command.AddCommand(newCensusRegister(a), newCensusCodebook(a))
	return command
}

// censusMemory is where the collector begins to work harder. It is no limit.
const censusMemory = 110 << 20

func (a *app) takeCensus(ctx context.Context, command *cobra.Command, f censusFlags, args []string) (*census.Census, error) {
	debug.SetMemoryLimit(censusMemory)
	r, err := f.request(ctx, args)
	if err != nil {
		return nil, err
	}
	if r.Registered, err = a.registration(ctx, r.Question); err != nil {
		return nil, err
	} else if r.Registered != nil {
		if command.Flags().Changed("min-coverage") && r.LeastCoverage != r.Registered.LeastCoverage {
			return nil, withHint(fmt.Errorf("this census was registered with a least coverage of %d%%", r.Registered.LeastCoverage), "Leave out --min-coverage.")
		}
		r.LeastCoverage = r.Registered.LeastCoverage
	}
	status, turn := newStatusLine(os.Stderr), new(sync.Mutex)
	defer status.clear()
	r.Follow, r.Anchor, r.Cache, r.Progress = f.follow, f.Anchor, a.dirs.Census(), func(text string) {
		turn.Lock()
		defer turn.Unlock()
		status.show(text)
	}
	if !f.local {
		if r.GitHub, err = gitHubFor(ctx, r, f.api, slices.ContainsFunc([]string{"api", "repo", "min-coverage"}, command.Flags().Changed)); err != nil {
			return nil, err
		}
	}
	return census.Take(ctx, r)
}

// gitHubFor returns nil if there is no repository or no token, unless a flag has asked for what only GitHub can tell.
func gitHubFor(ctx context.Context, r census.Request, api string, asked bool) (*github.Client, error) {
	if r.Repository == "" {
		if asked {
			return nil, withHint(errors.New("origin is not on github.com, so it is not known where to ask"), "Add --repo OWNER/NAME.")
		}
		return nil, nil
	}
	token, err := github.FindToken(ctx, api, os.Environ())
	if errors.Is(err, github.ErrNoToken) && !asked {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &github.Client{API: api, Token: token, Cache: filepath.Join(r.Cache, "github"), Progress: r.Progress}, nil
}

// registration starts no daemon for a user who has no ledger.
func (a *app) registration(ctx context.Context, q census.Question) (*census.Registered, error) {
	if _, err := os.Stat(a.dirs.Ledger()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	reader, err := a.openLedger(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return census.Find(reader, q)
}

func (a *app) reportCensus(c *census.Census, f censusFlags) error {
	passes, err := c.Passes(f.mostUnreviewed)
	if err != nil {
		return err
	}
	if f.output != "" {
		if err := censusreport.Save(f.output, c); err != nil {
			return withHint(fmt.Errorf("the report cannot be saved: %w", err), "Give -o a folder that you can write to.")
		}
	}
	if a.json {
		if c.Shallow {
			fmt.Fprintln(os.Stderr, "writ: this is a shallow clone, so older commits are missing: run `git fetch --unshallow`")
		}
		return cmp.Or(a.out.json(c.Summary), noUnless(passes))
	}
	a.out.document(censusreport.Summary(c))
	a.out.linef("")
	if c.Unreviewed.Exceeds(f.mostUnreviewed) {
		a.out.linef("%s The worst case is above the %g%% that --max-unreviewed allows.", a.out.paint(red, "✗"), f.mostUnreviewed)
	}
	if !c.Coverage.Known && !f.local {
		a.out.linef("For reviews, set GH_TOKEN or run `gh auth login`. If origin is not on github.com, add --repo OWNER/NAME.")
	}
	if c.Completions[census.Unverified] > 0 {
		a.out.linef("To verify the completions, add --anchor FILE, from `writ anchor`.")
	}
	if f.output == "" {
		a.out.linef("For the report and the dataset, add -o FOLDER.")
	} else {
		a.out.linef("The report is in %s.", filepath.Join(f.output, censusreport.Page))
	}
	return noUnless(passes)
}

func newCensusRegister(a *app) *cobra.Command {
	var terms censusTerms
	command := &cobra.Command{
		Use:     "register [PATH]",
		Short:   "Fix a census's terms in the ledger, before measuring",
		Long:    "A census with the same commit, codebook, repository, branch and sample is then registered, and held to this least coverage.",
		Example: "  writ census register --min-coverage 90 && writ census",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			r, err := terms.request(command.Context(), args)
			if err != nil {
				return err
			}
			held, err := ask(command.Context(), a, daemon.RegisterCensus, r.Terms)
			switch {
			case err != nil:
				return err
			case held.LeastCoverage != r.LeastCoverage:
				return daemon.Refusal(fmt.Sprintf("this census was registered at %s with a least coverage of %d%%, which stands", held.Time, held.LeastCoverage))
			case a.json:
				return a.out.json(map[string]any{"terms": r.Terms, "registration": held})
			}
			a.out.linef("The census of %.12s is registered in record %d, with a least coverage of %d%%.", r.Commit, held.Index, held.LeastCoverage)
			a.out.linef("Run `writ census` with the same flags, and with --at %.12s if the branch has moved on.", r.Commit)
			return nil
		},
	}
	terms.addFlags(command)
	return command
}

func newCensusCodebook(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "codebook",
		Short:   "Print the rules by which a census reads a history",
		Example: "  writ census codebook > ours.yaml && writ census --codebook ours.yaml",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.out.w.Write(codebook.Default)
			return err
		},
	}
}
