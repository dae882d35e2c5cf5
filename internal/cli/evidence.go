package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// standardOutput is the file name that stands for it.
const standardOutput = "-"

func newExport(a *app) *cobra.Command {
	var output string
	var scope export.Scope
	command := &cobra.Command{
		Use:   "export -o FILE",
		Short: "Write a package of evidence that a stranger can verify",
		Long: "A package holds the whole ledger, or one run or outcome with proofs. It shows commands and paths, so\n" +
			"share it as you would a shell history. To check it one needs the anchor, sent another way.",
		Example: "  writ export -o ~/evidence.writ\n  writ export --run 4f1c -o ~/run.writ\n  writ-verify --anchor ~/anchor.json ~/evidence.writ",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if output == "" {
				return withUsage(errors.New("`writ export` needs -o FILE"), command)
			}
			// As from a variable that is not set, which would quietly export everything.
			if flags := command.Flags(); (flags.Changed("run") || flags.Changed("outcome")) && scope == (export.Scope{}) {
				return withHint(errors.New("--run and --outcome need an id"), "`writ log` shows the runs, and `writ outcome list` the outcomes.")
			}
			ctx, cancel := interruptible()
			defer cancel()
			return a.export(ctx, output, scope)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write, or - for standard output")
	command.Flags().StringVar(&scope.Run, "run", "", "only the run with this `ID`, or the start of it")
	command.Flags().StringVar(&scope.Outcome, "outcome", "", "only this workspace's outcome with this `ID`")
	command.MarkFlagsMutuallyExclusive("run", "outcome")
	return command
}

func (a *app) export(ctx context.Context, output string, scope export.Scope) error {
	return a.writePackage(output, func(w io.Writer) (verify.Report, error) {
		return a.daemon().Export(ctx, w, scope, here(nil).Workspace)
	})
}

func (a *app) writePackage(output string, write func(io.Writer) (verify.Report, error)) error {
	if output == standardOutput && a.out.terminal {
		return withHint(errors.New("a package is not for a terminal"), "Name a file with -o, or pipe it on. `writ log` shows the records.")
	}
	var report verify.Report
	err := a.writeOutput(output, func(w io.Writer) (err error) {
		meter := &meter{status: newStatusLine(os.Stderr)}
		defer meter.status.clear()
		report, err = write(io.MultiWriter(w, meter))
		return err
	})
	switch {
	case err != nil || output == standardOutput:
		return err
	case a.json:
		return a.out.json(map[string]any{
			"file": output, "scope": report.Scope, "records": report.Records, "checkpoint": report.Checkpoint, "zeros": report.Zeros,
		})
	}
	a.out.linef("Wrote %s: %d of %s, signed under the root %s.", output, report.Records, words.Plural(int(report.Checkpoint.Size), "record"), report.Root[:shortHash])
	if report.Code == format.Breach {
		a.out.linef("%s", a.out.paint(red, "It shows a breach, which `writ-verify` will list."))
	}
	return nil
}

// writeOutput leaves a file as it was unless write succeeds.
func (a *app) writeOutput(path string, write func(io.Writer) error) error {
	if path == standardOutput {
		return write(a.out.w)
	}
	// A pipe or a device must not be replaced by a file.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	if absolute, err := filepath.Abs(path); err == nil && fspath.Within(action.OnDisk(a.dirs.State), action.OnDisk(absolute)) || authority.IsRootFile(path) {
		return fmt.Errorf("%s is a root, or one of Writ's own files: choose another name", path)
	}
	if err := durable.Write(path, 0o600, write); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

func (a *app) writeFile(path string, data []byte) error {
	return a.writeOutput(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// deliver writes a command's whole result, and says so if that leaves nothing on the screen.
func (a *app) deliver(path string, data []byte) error {
	if err := a.writeFile(path, data); err != nil || path == standardOutput {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && a.out.terminal && !a.json {
		a.out.linef("Wrote %s.", path)
	}
	return nil
}

func newAnchor(a *app) *cobra.Command {
	return printing(a, func(ctx context.Context) ([]byte, error) { return a.daemon().Anchor(ctx) }, &cobra.Command{
		Use:   "anchor",
		Short: "Print the public keys by which others verify your evidence",
		Long: "The anchor holds no secret. Send it apart from any package, and again after a new root or\n" +
			"a revocation. If there is no root yet, one is made, in a plain file.",
		Example: "  writ anchor -o ~/anchor.json",
	})
}

func newCheckpoint(a *app) *cobra.Command {
	return printing(a, func(ctx context.Context) ([]byte, error) { return a.daemon().Checkpoint(ctx) }, &cobra.Command{
		Use:     "checkpoint",
		Short:   "Print the ledger's signed size and root, to keep elsewhere",
		Long:    "With it, `writ-verify --checkpoint` exposes a later package whose ledger was rolled back or rewritten.",
		Example: "  writ checkpoint -o monday.checkpoint",
	})
}

// printing completes a command whose result is a small file, which is JSON with or without --json.
func printing(a *app, fetch func(context.Context) ([]byte, error), command *cobra.Command) *cobra.Command {
	output := command.Flags().StringP("output", "o", standardOutput, "the `FILE` to write")
	command.Args = cobra.NoArgs
	command.RunE = func(*cobra.Command, []string) error {
		data, err := fetch(command.Context())
		if err != nil {
			return err
		}
		return a.deliver(*output, data)
	}
	return command
}
