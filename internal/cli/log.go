package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/narrate"
)

const (
	screenful = 50
	followGap = 100 * time.Millisecond
)

func newLog(a *app) *cobra.Command {
	var (
		filter ledger.Filter
		since  string
		last   int
		follow bool
	)
	command := &cobra.Command{
		Use:   "log [TEXT]",
		Short: "Read the ledger, oldest first",
		Long: fmt.Sprintf("It prints the last %d records that match, or with --json\n"+
			"all of them, exactly as they were hashed. TEXT picks the records that contain it.", screenful),
		Example: "  writ log --verdict deny --since 2h\n  writ log 'git push'\n  writ log --follow",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 1 {
				filter.Contains = args[0]
			}
			if filter.Since, err = parseTime("since", since); err != nil {
				return err
			}
			if err := errors.Join(oneOf("type", filter.Types, narrate.Types()), oneOf("verdict", filter.Verdicts, policy.Verdicts)); err != nil {
				return err
			}
			if !command.Flags().Changed("last") && !a.json {
				last = screenful
			}
			filter.Archived = a.json && last == 0 && len(filter.Types)+len(filter.Verdicts)+len(filter.Contains) == 0
			return a.log(command.Context(), filter, last, follow)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&filter.Types, "type", nil, fmt.Sprintf("only these `TYPES` of record: %v", narrate.Types()))
	flags.StringSliceVar(&filter.Verdicts, "verdict", nil, "only decisions with these `VERDICTS`")
	flags.StringVar(&filter.Run, "run", "", "only the run with this `ID`, or the start of it")
	flags.StringVar(&since, "since", "", "only since this long ago, such as 30m, or this date or `TIME`")
	flags.IntVarP(&last, "last", "n", 0, "only the newest `N`; 0 for all")
	flags.BoolVarP(&follow, "follow", "f", false, "go on printing records as they come")
	return command
}

func oneOf[T ~string](flag string, given []string, known []T) error {
	for _, value := range given {
		if !slices.Contains(known, T(value)) {
			return fmt.Errorf("--%s takes %v, not %q", flag, known, value)
		}
	}
	return nil
}

func parseTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && strings.HasSuffix(text, "d") {
		return time.Now().AddDate(0, 0, -days), nil
	}
	if ago, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("--%s takes a time such as 30m, 2d, 2027-01-31 or \"2027-01-31 14:00\", not %q", flag, text)
}

// openLedger opens the ledger for reading. Only the daemon may create or migrate it.
func (a *app) openLedger(ctx context.Context) (*ledger.Reader, error) {
	reader, err := ledger.OpenReader(a.dirs.Ledger())
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ledger.ErrOutdated) {
		return reader, err
	}
	if _, err := a.daemon().Status(ctx); err != nil {
		return nil, err
	}
	return ledger.OpenReader(a.dirs.Ledger())
}

func (a *app) log(ctx context.Context, filter ledger.Filter, last int, follow bool) error {
	reader, err := a.openLedger(ctx)
	if err != nil {
		return err
	}
	defer reader.Close()
	if last > 0 {
		if filter, err = reader.Last(filter, last); err != nil {
			return err
		}
	}
	for {
		// Whatever this pass does not pick, no later one needs to look at.
		head, err := reader.Head()
		if err != nil {
			return err
		}
		found := false
		for record, err := range reader.Records(filter) {
			if err == nil {
				err = a.printRecord(record)
			}
			if err != nil {
				return err
			}
			found, filter.From = true, record.Index+1
		}
		if !follow {
			if !found && !a.json {
				a.out.linef("No record matches, of %d in the ledger.", head.Size)
			}
			return mentionArchive(reader, filter)
		}
		filter.From = max(filter.From, head.Size)
		if err := a.out.flush(); err != nil {
			return err
		}
		time.Sleep(followGap)
	}
}

// mentionArchive says so if a search has passed over records that were archived.
func mentionArchive(reader *ledger.Reader, filter ledger.Filter) error {
	archive, err := ledger.ArchiveOf(reader)
	if searched := len(filter.Types)+len(filter.Verdicts)+len(filter.Contains)+len(filter.Run) > 0; searched && archive.Records > 0 && !filter.Archived && filter.Since.IsZero() {
		fmt.Fprintf(os.Stderr, "writ: %d older records were not searched. They are in %s, and in `writ log --json`.\n", archive.Records, terminal.Line(archive.File))
	}
	return err
}

func (a *app) printRecord(record ledger.Record) error {
	if a.json {
		a.out.raw(record.Body)
		return nil
	}
	line, err := narrate.Record(record)
	if err != nil {
		return err
	}
	when := fmt.Sprintf("%s  %-8.8s", record.Time.Format(time.DateTime), record.Run)
	a.out.linef("%5d  %s  %s  %s", record.Index, a.out.paint(dim, when), a.out.paint(verdictStyles[line.Verdict], fmt.Sprintf("%-7s", line.Label)), line.Text)
	return nil
}
