package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/audit/doctor/desktop"
	"github.com/writ/writ/internal/host/terminal"
)

func newDoctorDesktop(a *app) *cobra.Command {
	var aclFile, eventsFile string
	var experiment, keep, yes bool
	command := &cobra.Command{
		Use:   "desktop [claude|chatgpt|PACKAGE_FAMILY]",
		Short: "Find out why a packaged desktop agent will not open on Windows",
		Long: "Reads the ACL of the app's folder under %LOCALAPPDATA%\\Packages, and Event 208 in the\n" +
			"AppModel-Runtime log. The grant is inheritable Full Control for SYSTEM and Administrators.\n" +
			"With --acl and --events it reads saved files instead, on any system.\n" +
			"Exits 0 if it found nothing, 1 if it found a fault, and 2 if it could not tell.",
		Example: "  writ doctor desktop claude\n  writ doctor desktop --acl acl.txt --events events.xml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			asked := strings.Join(args, "")
			if err := desktop.Known(asked); err != nil {
				return err
			}
			if (keep || yes) && !experiment {
				return errors.New("--keep and --yes go with --experiment")
			}
			if aclFile != "" || eventsFile != "" {
				evidence, err := desktop.FromFiles(aclFile, eventsFile)
				if err != nil {
					return err
				}
				return a.diagnoseDesktop(evidence, asked)
			}
			machine, err := desktop.Local()
			if err != nil {
				return withHint(err, "On any system, --acl FILE and --events FILE read what was saved on that machine.")
			}
			lab := desktop.Lab{Machine: machine, Folder: filepath.Join(a.dirs.State, "desktop"), Say: func(news string) { fmt.Fprintln(os.Stderr, terminal.Line(news)) }}
			if err := lab.Recover(); err != nil {
				return err
			}
			if experiment {
				return a.experimentOnDesktop(command.Context(), lab, asked, keep, yes)
			}
			return a.diagnoseDesktop(desktop.FromMachine(command.Context(), machine), asked)
		},
	}
	command.Flags().StringVar(&aclFile, "acl", "", "read the folder's ACL from this `FILE`: SDDL, or what icacls /save wrote")
	command.Flags().StringVar(&eventsFile, "events", "", "read the log from this `FILE` of event XML")
	command.Flags().BoolVar(&experiment, "experiment", false, "add, remove and restore the grant, with one cold launch each time, then put the ACL back")
	command.Flags().BoolVar(&keep, "keep", false, "keep the grant when the experiment has finished")
	command.Flags().BoolVar(&yes, "yes", false, "do not ask before the experiment")
	command.MarkFlagsMutuallyExclusive("experiment", "acl")
	command.MarkFlagsMutuallyExclusive("experiment", "events")
	return command
}

func (a *app) diagnoseDesktop(evidence desktop.Evidence, asked string) error {
	diagnoses, err := evidence.Diagnose(asked)
	var statuses []desktop.Status
	for _, d := range diagnoses {
		statuses = append(statuses, d.Status)
		if a.json {
			err = errors.Join(err, a.out.json(d))
			continue
		}
		a.showDesktopConclusion(d.Package, d.Conclusion)
		if d.Lacking != nil {
			a.out.linef("  No inheritable Full Control for %s: %s", strings.Join(d.Lacking, " or "), d.ACL)
		}
		if d.Failure != nil {
			a.out.linef("  Last Event 208: %s at %s", d.Failure.Code, d.Failure.Time.Format(time.RFC3339))
		}
		for _, what := range d.NotRead {
			a.out.linef("  Did not read %s", what)
		}
	}
	return cmp.Or(err, desktopAnswer(statuses...))
}

func (a *app) experimentOnDesktop(ctx context.Context, lab desktop.Lab, asked string, keep, yes bool) error {
	family, err := desktop.Only(lab.Machine, asked)
	if err != nil {
		return err
	}
	if _, err := lab.Check(ctx, family); err != nil {
		return err
	}
	if !yes {
		ending := map[bool]string{false: "put the saved ACL back", true: "keep the grant"}[keep]
		question := fmt.Sprintf("Change the ACL of %s, open the app three times, and then %s?", terminal.Line(filepath.Join(lab.Machine.Packages(), family)), ending)
		if agreed, err := a.confirm(question); !agreed {
			return cmp.Or(err, errors.New("the experiment was declined, and nothing was changed"))
		}
	}
	ctx, stop := interruptible()
	defer stop()
	journal, err := lab.Experiment(ctx, family, keep)
	if journal == nil {
		return err
	}
	if a.json {
		err = errors.Join(err, a.out.json(journal))
	} else {
		a.showDesktopConclusion(family, journal.Conclusion)
		left := map[string]string{desktop.LeftSaved: "The saved ACL is back.", desktop.LeftGranted: "The grant stays."}
		a.out.linef("  %s The phases and the saved ACL are in %s", cmp.Or(left[journal.Left], "The saved ACL is not back."), journal.File)
	}
	return cmp.Or(err, desktopAnswer(journal.Status))
}

func (a *app) showDesktopConclusion(family string, c desktop.Conclusion) {
	colour := map[desktop.Status]style{desktop.Clear: green, desktop.Found: red, desktop.Unknown: yellow}[c.Status]
	a.out.linef("%s: %s (%s)", cmp.Or(family, "The folder"), a.out.paint(colour, string(c.Status)), c.Finding)
	a.out.linef("  %s", strings.TrimSpace(c.Detail+" "+c.Next))
}

func desktopAnswer(statuses ...desktop.Status) error {
	switch {
	case slices.Contains(statuses, desktop.Found):
		return errNo
	case slices.Contains(statuses, desktop.Unknown):
		return errors.New("could not tell whether there is a fault")
	}
	return nil
}
