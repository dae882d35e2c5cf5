package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	campaignreport "github.com/writ/writ/internal/audit/campaign/report"
	"github.com/writ/writ/internal/host/durable"
	judge "github.com/writ/writ/verify/campaign"
)

func newCampaignReport(a *app) *cobra.Command {
	var sources campaignreport.Sources
	var output string
	command := &cobra.Command{
		Use:   "report [FOLDER]",
		Short: "Write a campaign up, from its packages alone",
		Long: "It has writ-verify judge the folder again, prints a summary, and writes report.md and report.html.\n" +
			"With no folder it takes the last campaign that was run without -o.",
		Example: "  writ campaign report\n  writ campaign report evidence/ --anchor acme.anchor --deployment laptop.writ",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if sources.Checkpoint != "" && sources.Deployment == "" {
				return errors.New("--checkpoint is one of a working ledger's, so it needs --deployment")
			} else if sources.Folder, err = a.campaignFolder(args); err != nil {
				return err
			}
			findings, err := campaignreport.Gather(command.Context(), a.programs(), sources)
			if err == nil {
				err = a.reportCampaign(findings, cmp.Or(output, sources.Folder))
			}
			if err == nil && !findings.OK() {
				return errNo
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVarP(&output, "output", "o", "", "the `FOLDER` for the two files; by default the campaign's")
	flags.StringVar(&sources.Anchor, "anchor", "", "the `FILE` of the roots that you trust; by default the campaign's own word")
	flags.StringVar(&sources.Deployment, "deployment", "", "a `PACKAGE` of a working ledger under the same root and code")
	flags.StringVar(&sources.Checkpoint, "checkpoint", "", "an earlier checkpoint `FILE` of that ledger's, countersigned by its hub")
	return command
}

func (a *app) campaignFolder(args []string) (string, error) {
	if len(args) > 0 {
		if _, err := os.Stat(filepath.Join(args[0], judge.ManifestFile)); err != nil {
			return "", withHint(fmt.Errorf("%s is not a campaign's folder: %w", args[0], err), "Name the one that `writ campaign run` filled.")
		}
		return args[0], nil
	}
	byTime, _ := fs.Glob(os.DirFS(a.dirs.Campaigns()), "*/"+judge.ManifestFile)
	if len(byTime) == 0 {
		return "", withHint(errors.New("no campaign has been run here"), "Run `writ campaign run`, or name a campaign's folder.")
	}
	return filepath.Join(a.dirs.Campaigns(), filepath.Dir(byTime[len(byTime)-1])), nil
}

func (a *app) reportCampaign(findings *campaignreport.Findings, output string) error {
	markdown, page := filepath.Join(output, "report.md"), filepath.Join(output, "report.html")
	if findings.Verified {
		whole := findings.Whole()
		if err := errors.Join(durable.WriteFile(markdown, []byte(whole.Markdown()), 0o644), durable.WriteFile(page, []byte(whole.HTML()), 0o644)); err != nil {
			return withHint(err, "To write the report elsewhere, add -o FOLDER.")
		}
	}
	switch {
	case a.json:
		return a.out.json(findings)
	case findings.Verified:
		a.out.document(findings.Summary())
		a.out.linef("\nThe report is in %s, and in %s.", page, markdown)
	default:
		a.out.raw([]byte(findings.Text() + "No class has a status, so there is no report."))
		if _, err := os.Stat(page); err == nil {
			a.out.linef("%s is from before, and does not speak for the folder as it is.", page)
		}
	}
	return nil
}
