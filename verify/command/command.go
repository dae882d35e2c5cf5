// Package command is writ-verify.
package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

const usage = `Tell whether a package of Writ's evidence supports its claim. Nothing is sent anywhere.

Usage:
  writ-verify --anchor FILE [OPTION]... PACKAGE
  writ-verify --anchor FILE --campaign FOLDER [--at TIME] [--json]
  writ-verify --version

A PACKAGE of - is standard input. Get the anchor (` + "`writ anchor`" + `) apart from the package.
The exit status is 0 if it verifies, 1 if it is refused or shows a breach, and 2 if it could not be checked.

Examples:
  writ-verify --anchor anchor.json evidence.writ
  writ-verify --anchor anchor.json --checkpoint last-week.writ --custody offline --max-age 24h evidence.writ

Options:
`

// A report is a package's or a campaign's.
type report interface {
	Text() string
	OK() bool
}

// Main runs writ-verify, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// Only alone: beside a package, its exit status would pass for a verdict.
	if info, ok := debug.ReadBuildInfo(); ok && slices.Equal(args, []string{"--version"}) {
		_, _ = fmt.Fprintln(stdout, "writ-verify version", info.Main.Version)
		return 0
	}
	options := verify.Options{At: time.Now()}
	flags := options.Flags()
	flags.StringArray("campaign", nil, "judge the campaign in this `FOLDER`, in place of a package")
	asJSON := flags.Bool("json", false, "print the report as JSON")
	report, err := verifyNamed(flags, args, &options, stdin)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		_, _ = io.WriteString(stdout, usage+flags.FlagUsages())
		return 0
	case err == nil && *asJSON:
		_, err = fmt.Fprintf(stdout, "%s\n", format.Encode(report))
	case err == nil:
		_, err = io.WriteString(stdout, report.Text())
	}
	if err != nil {
		// A file's name or content may be in the error.
		quoted := strconv.QuoteToGraphic(strings.ReplaceAll(err.Error(), `"`, "'"))
		_, _ = fmt.Fprintln(stderr, "writ-verify:", quoted[1:len(quoted)-1])
		return 2
	}
	if !report.OK() {
		return 1
	}
	return 0
}

func verifyNamed(flags *pflag.FlagSet, args []string, options *verify.Options, stdin io.Reader) (report, error) {
	switch err := flags.Parse(args); {
	case err != nil:
		return nil, err
	case flags.Changed("campaign"):
		return judgeNamed(flags, options)
	case options.Anchor == nil || flags.NArg() != 1:
		return nil, errors.New("it takes --anchor FILE and one package: see writ-verify --help")
	case flags.Arg(0) == "-":
		return verify.Package(stdin, *options)
	}
	file, err := os.Open(flags.Arg(0))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return verify.Package(file, *options)
}

func judgeNamed(flags *pflag.FlagSet, options *verify.Options) (report, error) {
	folders := flags.Lookup("campaign").Value.(pflag.SliceValue).GetSlice()
	fits := options.Anchor != nil && flags.NArg() == 0 && len(folders) == 1 && folders[0] != ""
	flags.Visit(func(given *pflag.Flag) {
		fits = fits && slices.Contains([]string{"anchor", "campaign", "at", "json"}, given.Name)
	})
	if !fits {
		return nil, errors.New("--campaign takes one folder and --anchor FILE, and besides them only --at and --json")
	}
	return campaign.Judge(os.DirFS(folders[0]), options.Anchor, options.At)
}
