package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

// A sighted here-document is one found by its looks, where there is no parse
// to go by. Nothing is proved from it: it only keeps text out of records.
type sighted struct {
	action.Span
	operator  int // where its << is
	delimiter string
	written   bool // its line looks like one that writes a file
}

const (
	maxSighted = 64
	maxOpening = 4 << 10 // the longest line that is searched for <<
)

var (
	documentOperator = regexp.MustCompile(`(?:^|[^<])<<-?[ \t]*[\\'"]*([A-Za-z_]\w*)`)
	writingLine      = regexp.MustCompile(`\btee\b|\bcat\b.*>`)
	quoting          = strings.NewReplacer(`\`, "", `'`, "", `"`, "")
)

// documentsIn returns what look like here-documents, nested ones too. One that is never closed runs to the end.
func documentsIn(text string) (found []sighted) {
	open, start := map[string]int{}, 0
	for line := range strings.Lines(text) {
		closing := strings.TrimRight(strings.TrimLeft(line, "\t"), "\n'\")")
		if i, closes := open[closing]; closes {
			found[i].End = start
			delete(open, closing)
		} else if len(found) < maxSighted && len(line) < maxOpening && strings.Contains(line, "<<") {
			if m := documentOperator.FindStringSubmatchIndex(line); m != nil {
				delimiter := line[m[2]:m[3]]
				if _, within := open[delimiter]; !within {
					open[delimiter] = len(found)
					body := action.Span{Start: start + len(line), End: len(text)}
					found = append(found, sighted{body, start + m[0], delimiter, writingLine.MatchString(line)})
				}
			}
		}
		start += len(line)
	}
	return found
}

// markWritten marks the contents of files in a command that could not be parsed.
func (w *walker) markWritten(command string) {
	for _, d := range documentsIn(command) {
		if d.written {
			w.Content(d.Span)
		}
	}
}

// locate returns where the command spells out a body that a nested shell is given.
func (w *walker) locate(body, delimiter string) action.Span {
	if w.sighted == nil {
		w.sighted = append([]sighted{}, documentsIn(w.command)...)
	}
	bare := quoting.Replace(body)
	i := slices.IndexFunc(w.sighted, func(d sighted) bool {
		if d.delimiter != delimiter || w.Hurried() {
			return false
		}
		w.Visit(d.End - d.Start)
		return quoting.Replace(w.command[d.Start:d.End]) == bare
	})
	if i < 0 {
		return action.Span{}
	}
	return w.sighted[i].Span
}
