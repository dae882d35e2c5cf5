package cli

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/matrix"
)

const shownCandidates = 10

func newMatrix(a *app) *cobra.Command {
	var asYAML bool
	command := inBox(&cobra.Command{
		Use:     "matrix",
		Short:   "Print where each area stands on each concern, and which gaps to close next",
		Long:    "Gaps are ranked " + matrix.Ranking + ".\nOnly you, or a completion whose plan `advances` a cell, can change it.",
		Example: "  writ matrix set api tests --gap 'No test of paging' --weight 5\n  writ matrix --yaml > /tmp/matrix.yaml; writ matrix import /tmp/matrix.yaml",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			strategy, err := ask(command.Context(), a, daemon.ShowMatrix, here(nil))
			if err == nil && asYAML {
				a.out.raw([]byte(strings.TrimSpace(string(strategy.YAML()))))
				return nil
			}
			return a.printStrategy(strategy, err)
		},
	})
	command.Flags().BoolVar(&asYAML, "yaml", false, "print it as a file to edit and import")
	command.AddCommand(newMatrixSet(a), newMatrixImport(a))
	return command
}

func newMatrixSet(a *app) *cobra.Command {
	var edit matrix.Edit
	var gaps []string
	var weight int
	command := &cobra.Command{
		Use:     "set AREA CONCERN",
		Short:   "Change one cell",
		Example: "  writ matrix set api tests --gap 'No test of paging' --weight 5\n  writ matrix set api tests --close g1",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			edit.Area, edit.Concern = args[0], args[1]
			for _, text := range gaps {
				edit.Add = append(edit.Add, matrix.Gap{Text: text, Weight: weight})
			}
			return a.printStrategy(ask(command.Context(), a, daemon.Redraft, gate.Redraft{Errand: here(nil), Edit: &edit}))
		},
	}
	flags := command.Flags()
	flags.StringVar((*string)(&edit.State), "state", "", "its `STATE`: unknown, missing, partial, done or not-applicable; by default it follows from the gaps")
	flags.StringArrayVar(&gaps, "gap", nil, "add a gap, with this `TEXT`")
	flags.IntVar(&weight, "weight", 1, "how much the new gaps matter, as a `NUMBER` up to 100")
	flags.StringArrayVar(&edit.Close, "close", nil, "close the gap with this `ID`")
	flags.StringArrayVar(&edit.Evidence, "evidence", nil, "add this `TEXT` as evidence")
	return command
}

func newMatrixImport(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "import FILE",
		Short:   "Replace the matrix with a file's",
		Example: "  writ matrix import /tmp/matrix.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := readInput(args[0], matrix.MaxFile)
			if err != nil {
				return err
			}
			whole, err := matrix.Parse(args[0], file)
			if err != nil {
				return err
			} else if len(whole.Areas) == 0 {
				return fmt.Errorf("%s has no area, and would empty the matrix", args[0])
			}
			return a.printStrategy(ask(command.Context(), a, daemon.Redraft, gate.Redraft{Errand: here(nil), Whole: whole}))
		},
	}
}

func (a *app) printStrategy(s gate.Strategy, err error) error {
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(s)
	case len(s.Areas) == 0:
		a.out.linef("The matrix is empty. Start it with: writ matrix set AREA CONCERN --gap 'What is missing'")
		return nil
	}
	a.out.grid(s.Matrix)
	if len(s.Links) > 0 {
		a.out.linef("\nUnder way:")
	}
	for _, link := range s.Links {
		a.out.linef("  %s / %s  %s, by the outcome %s", link.Area, link.Concern, cmp.Or(strings.Join(link.Closes, " "), string(link.State)), link.Outcome)
	}
	if len(s.Candidates) > 0 {
		a.out.linef("\nCandidates for the next outcome:")
	}
	for _, c := range s.Candidates[:min(len(s.Candidates), shownCandidates)] {
		a.out.linef("  %3d  %s / %s  %s  %s", c.Gap.Weight, c.Area, c.Concern, c.Gap.ID, c.Gap.Text)
	}
	if more := len(s.Candidates) - shownCandidates; more > 0 {
		a.out.linef("  and %d more, which --json lists", more)
	}
	return nil
}

var stateStyles = map[matrix.State]style{matrix.Done: green, matrix.Partial: yellow, matrix.Missing: red, matrix.Unknown: dim, matrix.NotApplicable: dim}

func (p *printer) grid(m matrix.Matrix) {
	type entry struct {
		text  string
		style style
	}
	rows := [][]entry{{{}}}
	for _, concern := range m.Concerns {
		rows[0] = append(rows[0], entry{concern, bold})
	}
	for _, area := range m.Areas {
		row := []entry{{area, bold}}
		for _, concern := range m.Concerns {
			cell, _ := m.Cell(area, concern)
			row = append(row, entry{strings.TrimSuffix(fmt.Sprintf("%s (%d)", cell.State, len(cell.Gaps)), " (0)"), stateStyles[cell.State]})
		}
		rows = append(rows, row)
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, e := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(e.text))
		}
	}
	for _, row := range rows {
		var line styled
		for i, e := range row {
			line += p.paint(e.style, e.text) + styled(strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(e.text)))
		}
		p.linef("%s", styled(strings.TrimRight(string(line), " ")))
	}
}
