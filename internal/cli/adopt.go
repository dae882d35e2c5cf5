package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

// A statementFile is a signed statement, and where it was read.
type statementFile struct {
	*mandate.Signed
	path string
}

func readStatement(path string) (statementFile, error) {
	file, err := readInput(path, mandate.MaxStatement)
	if err != nil {
		return statementFile{}, err
	}
	return parseStatement(path, file)
}

func parseStatement(path string, file []byte) (statementFile, error) {
	signed, err := mandate.Parse(file)
	if err != nil && !looksSigned(file) {
		err = withHint(fmt.Errorf("%s: not a signed statement", path), "Give the file that a signing command wrote, and not a draft, a key or an anchor.")
	} else if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return statementFile{signed, path}, err
}

// readStatements reads them all before any is adopted, and puts each after those that it rests on.
// Copies that roots have signed apart count as one.
func readStatements(paths []string) (files []statementFile, err error) {
	for _, path := range paths {
		file, err := readStatement(path)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(files, func(earlier statementFile) bool { return pool(earlier.Signed, file.Signed) }) {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b statementFile) int { return slices.Compare(adoptionOrder(a.Body), adoptionOrder(b.Body)) })
	return files, nil
}

func adoptionOrder(b format.Body) []uint64 {
	switch {
	case b.Registry != nil:
		return []uint64{0, b.Registry.Serial}
	case b.Policy != nil:
		return []uint64{1, b.Policy.Serial}
	case b.Mandate != nil:
		return []uint64{2, format.MaxDepth - b.Mandate.Depth} // a parent's depth is above its child's
	}
	return []uint64{3}
}

func newAdopt(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "adopt FILE...",
		Short: "Put signed registries, policies, mandates, revocations and resolutions in force",
		Long: "The files may come in any order. On a machine that has joined a hub they hold for the whole team.\n" +
			"One that is refused does not stop the others.",
		Example: "  writ adopt registry.json mandates/*.json",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			files, err := readStatements(args)
			if err != nil {
				return err
			}
			var answer error
			for _, file := range files {
				switch isNew, err := daemon.Adopt.Call(command.Context(), a.daemon(), format.Encode(file.Statement), nil); {
				case err != nil:
					// Going on lets a revocation through, even if it comes with a statement that is out of date.
					if err = fmt.Errorf("%s: %w", file.path, err); !isRefusal(err) {
						return err
					}
					report(err, command)
					answer = errNo
				case a.json:
					answer = cmp.Or(answer, a.out.json(map[string]any{"file": file.path, "id": file.Body.ID(), "adopted": isNew}))
				default:
					a.out.linef("%s %s", map[bool]string{true: "Adopted", false: "Adopted before:"}[isNew], narrate.Statement(file.Body))
				}
				answer = cmp.Or(a.out.flush(), answer)
			}
			if !a.json {
				a.warnOfGaps(command.Context(), files)
			}
			return answer
		},
	}
}

// warnOfGaps is only advice, so a hub that has since gone quiet does not make the adoption a failure.
func (a *app) warnOfGaps(ctx context.Context, files []statementFile) {
	s, err := a.survey(ctx)
	if err != nil {
		return
	}
	given := map[format.Hash]bool{}
	for _, file := range files {
		given[file.Body.ID()] = true
	}
	for _, m := range s.Mandates {
		if m.Lapse == "" && (given[m.ID] || given[s.RegistryID]) {
			for _, term := range mandate.Idle(m.Mandate.Mandate, s.Registry) {
				a.out.linef("Part of the mandate %.16s gives nothing: %s.", m.ID, term)
			}
		}
	}
	for _, gap := range s.Gaps() {
		a.out.linef("%s", gap)
	}
}
