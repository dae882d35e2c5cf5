package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/writ/writ/internal/audit/census"
	"github.com/writ/writ/internal/host/terminal"
)

// Dataset writes a row of CSV for each commit, oldest first.
func Dataset(w io.Writer, c *census.Census) error {
	out, cells := csv.NewWriter(w), []string(nil)
	for _, column := range columns(c, &census.Commit{}) {
		cells = append(cells, column.name)
	}
	_ = out.Write(cells) // the writer keeps any error
	for _, commit := range c.Rows {
		for i, column := range columns(c, commit) {
			cells[i] = column.value
		}
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

type column struct{ name, value string }

func columns(c *census.Census, commit *census.Commit) []column {
	var pull census.Pull
	var number string
	if commit.Pull != nil {
		pull, number = *commit.Pull, strconv.Itoa(commit.Pull.Number)
	}
	return []column{
		{"commit", commit.ID},
		{"committed", time.Unix(commit.Committed, 0).UTC().Format(time.RFC3339)},
		{"author", inert(commit.Author)},
		{"committer", inert(commit.Committer)},
		{"subject", inert(commit.Subject)},
		{"landing", string(commit.Landing())},
		{"pull_request", number},
		{"link", string(commit.Link)},
		{"pull_request_author", inert(pull.Author)},
		{"merged_by", inert(pull.MergedBy)},
		{"review", string(commit.Review())},
		{"authorship", string(commit.Authorship())},
		{"agents", inert(strings.Join(commit.Marks.Agents, " + "))},
		{"mark_in", string(commit.MarkIn)},
		{"review_bot_co_author", strconv.FormatBool(commit.Marks.Reviewer)},
		{"class", string(commit.Class())},
		{"size", inert(c.Codebook.Size(commit.Lines()))},
		{"files", strconv.Itoa(commit.Files)},
		{"renames", strconv.Itoa(commit.Renames)},
		{"binaries", strconv.Itoa(commit.Binaries)},
		{"lines_added", strconv.Itoa(commit.Added)},
		{"lines_deleted", strconv.Itoa(commit.Deleted)},
		{"test_files", strconv.Itoa(commit.TestFiles)},
		{"test_lines", strconv.Itoa(commit.TestLines)},
		{"completion", string(commit.Completion)},
		{"fate", string(commit.Fate)},
	}
}

// Where the list separator is a semicolon, a spreadsheet starts a cell after one, whatever the quotes say.
var startsFormula = regexp.MustCompile(`(^|;)([\s\pZ"]*[-=+@－＝＋＠])`)

// inert keeps a text from being run as a formula.
func inert(text string) string { return startsFormula.ReplaceAllString(terminal.Line(text), "$1'$2") }
