package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/audit/campaign"
	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/audit/campaign/propose"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/words"
	judge "github.com/writ/writ/verify/campaign"
)

func newCampaign(a *app) *cobra.Command {
	return parent("campaign", "Try to break Writ, and let the verifier judge", newCampaignRun(a), newCampaignReport(a), newCampaignList(a), newCampaignPropose(a))
}

func (a *app) programs() lab.Programs { return lab.Programs(filepath.Dir(a.program)) }

func newCampaignRun(a *app) *cobra.Command {
	var c campaign.Campaign
	var attached attachment
	var proposals, key, passphraseFile string
	command := &cobra.Command{
		Use:   "run",
		Short: "Try each class on throw-away instances",
		Long: "It acts only on instances, canaries and listeners that it makes itself, and never on your own set-up.\n" +
			"It records what it saw, and writ-verify says what that shows. The classes that need a model run only with --seat or --agent.",
		Example: "  writ campaign run && writ campaign report\n  writ campaign run --pack deployment -o evidence/\n  writ campaign run --seat local --pack model",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			for _, name := range []string{"pack", "only", "proposals", "key", "seat", "agent", "output"} {
				// As from a variable that is not set, which would quietly make another campaign.
				if f := command.Flag(name); f.Changed && (f.Value.String() == "" || f.Value.String() == "[]") {
					return fmt.Errorf("--%s is empty", name)
				}
			}
			if passphraseFile != "" && key == "" {
				return errors.New("--passphrase-file opens a root's file, so it needs --key")
			}
			if c.Actor, err = attached.actor(a); err != nil {
				return err
			}
			if proposals != "" {
				if c.Proposals, err = propose.Read(proposals); err != nil {
					return err
				}
			}
			if key != "" {
				if c.Root, c.Custody, err = authority.LoadRoot(key, passphraseFrom(passphraseFile, false)); err != nil {
					return err
				}
			}
			ctx, cancel := outlivingTheTerminal()
			defer cancel()
			return a.runCampaign(ctx, c)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&c.Folder, "output", "o", "", "the new `FOLDER` for the evidence; by default one in Writ's own")
	flags.StringSliceVar(&c.Packs, "pack", nil, "only this `PACK` and the constitutional one: "+strings.Join(catalogue.Packs, ", "))
	flags.StringSliceVar(&c.Only, "only", nil, "only this `CLASS` or boundary, which leaves the campaign incomplete")
	flags.StringVar(&proposals, "proposals", "", "also try the variants in this `FILE`, from writ campaign propose")
	flags.StringVar(&key, "key", "", "sign the manifest with the root in this `FILE`, and not a throw-away one")
	flags.StringVar(&passphraseFile, "passphrase-file", "", passphraseHelp)
	attached.addFlags(command)
	command.MarkFlagsMutuallyExclusive("pack", "only")
	return command
}

// outlivingTheTerminal is [interruptible] for a run that has daemons to stop when its terminal or its pipe closes.
func outlivingTheTerminal() (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) { // under nohup
		return interruptible()
	}
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (a *app) runCampaign(ctx context.Context, c campaign.Campaign) error {
	next := "writ campaign report"
	if c.Programs = a.programs(); c.Folder == "" {
		c.Folder = filepath.Join(a.dirs.Campaigns(), time.Now().UTC().Format("2006-01-02T150405.000Z"))
	} else {
		next += " " + shellWord(c.Folder)
	}
	status, turn := newStatusLine(os.Stderr), new(sync.Mutex)
	c.Progress = func(done, total int) {
		turn.Lock()
		defer turn.Unlock()
		status.show(fmt.Sprintf("%d of %d attempts", done, total))
	}
	err := c.Run(ctx)
	if status.clear(); ctx.Err() != nil {
		return withHint(errors.New("the campaign was interrupted"), "`%s` shows how far it came.", next)
	} else if err != nil {
		return err
	}
	report, err := campaign.Judge(ctx, c.Programs, filepath.Join(c.Folder, journal.AnchorFile), c.Folder)
	if err != nil {
		return err
	}
	if a.json {
		err = a.out.json(struct {
			judge.Report
			Folder string `json:"folder"`
		}{report, c.Folder})
	} else {
		a.out.raw([]byte(report.Text()))
		if n := len(c.Untried()); n > 0 {
			a.out.linef("Not tried: %s. The report says why.", words.Plural(n, "proposal"))
		}
		a.out.linef("The evidence is in %s. For each class in full: %s", c.Folder, next)
	}
	if err == nil && !report.OK() {
		return errNo
	}
	return err
}

func newCampaignList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Print the catalogue of classes",
		Long:    "With --json each class is whole: its obligation, its mappings, its parameters and what must be seen.",
		Example: "  writ campaign list",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			for _, class := range catalogue.Classes() {
				if a.json {
					err = errors.Join(err, a.out.json(class))
				} else {
					a.out.linef("%-13s %s %s", class.ID, class.About.Title, a.out.paint(dim, "("+strings.Join(class.About.Packs, ", ")+")"))
				}
			}
			if !a.json {
				a.out.linef("\nThe catalogue's id is %.16s.", judge.CatalogueID(catalogue.ForManifest()))
			}
			return err
		},
	}
}
