package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/writ/writ/internal/council"
	councilreport "github.com/writ/writ/internal/council/report"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/doc"
	"github.com/writ/writ/internal/narrate"
)

var formatOfExtension = map[string]string{".md": "markdown", ".html": "html", ".htm": "html", ".json": "json", ".txt": "text"}

func newCouncilShow(a *app) *cobra.Command {
	var stage, format, output string
	command := &cobra.Command{
		Use:     "show [ID]",
		Short:   "Print a sitting, by default the latest, or export it",
		Long:    "It prints the summary, or a stage. Markdown and HTML have every stage unless one is named, and JSON always has.",
		Example: "  writ council show --stage checks\n  writ council show 3f9a -o council.html",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if a.json {
				format = "json"
			}
			format = cmp.Or(format, formatOfExtension[strings.ToLower(filepath.Ext(output))], "text")
			if !slices.Contains(slices.Collect(maps.Values(formatOfExtension)), format) {
				return fmt.Errorf("there is no format %q: choose text, markdown, html or json", format)
			} else if stage != "" && stage != "all" && !slices.Contains(councilreport.Stages, sitting.Stage(stage)) {
				return fmt.Errorf("there is no stage %q: choose %s", stage, stageNames)
			}
			s, err := ask(command.Context(), a, daemon.ShowSitting, council.Motion{Sitting: append(args, "")[0]})
			if err != nil {
				return err
			}
			document := councilreport.Whole(s)
			if stage == "" && format == "text" {
				document = councilreport.Summary(s)
			} else if stage != "" && stage != "all" {
				document = councilreport.Stage(s, sitting.Stage(stage))
			}
			return a.writeSitting(s, document, format, output)
		},
	}
	flags := command.Flags()
	flags.StringVar(&stage, "stage", "", "the `STAGE` to show: "+stageNames)
	flags.StringVar(&format, "format", "", "`FORMAT` is text, markdown, html or json; by default it follows the file's ending")
	flags.StringVarP(&output, "output", "o", standardOutput, "the `FILE` to write")
	return command
}

const stageNames = "answers, critiques, claims, checks, synthesis or all"

func (a *app) writeSitting(s *sitting.Sitting, document doc.Document, format, output string) error {
	switch {
	case format == "markdown":
		return a.writeFile(output, []byte(document.Markdown()))
	case format == "html":
		return a.writeFile(output, []byte(document.HTML()))
	case format == "json" && output == standardOutput:
		return a.out.json(s)
	case format == "json":
		data, err := json.Marshal(s)
		if err != nil {
			return err
		}
		return a.writeFile(output, append(data, '\n'))
	case output != standardOutput:
		return a.writeFile(output, []byte(document.Text(0, false)))
	}
	a.out.document(document)
	return nil
}

func (p *printer) document(d doc.Document) {
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // zero, for no wrapping, if that is no terminal
	_, _ = p.w.WriteString(d.Text(width, p.colour))
}

func newCouncilList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the sittings, oldest first",
		Example: "  writ council list",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			all, err := ask(command.Context(), a, daemon.ListSittings, council.Motion{})
			if err != nil || a.json {
				return cmp.Or(err, printAll(a.out, all))
			} else if len(all) == 0 {
				a.out.linef("The council has not sat yet. Ask it: writ council QUESTION")
			}
			for _, l := range all {
				a.out.linef("%s  %s  %-11s  %s", l.ID, a.out.paint(dim, l.Began.Local().Format(time.DateTime)), l.Status, narrate.Matter(l.Question, l.Compares))
			}
			return nil
		},
	}
}
