package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/terminal"
)

// A Document is what is said of a sitting, in no particular format.
// Text enters it only through the constructors in this file, which make hidden characters visible.
type Document struct {
	title    string
	sections []section // the first has no title
}

type section struct {
	Title  string
	Blocks []block
}

// A block is a line, a quote, an entry or a table. Each has a template in page.html, named after its type.
type block interface {
	text(t textStyle, width int) []string
	markdown() string
}

// A line is a paragraph in Writ's voice. Spaces go between its spans.
type line []span

type span struct {
	Role role
	Tone tone
	Text string
}

type role string

const (
	plain   role = "plain"
	aside   role = "aside"
	name    role = "name"
	label   role = "label"
	claimID role = "claim"
	command role = "command"
)

type tone string

const (
	neutral tone = "neutral"
	good    tone = "good"
	caution tone = "caution"
	bad     tone = "bad"
)

func (r role) of(text string) span { return span{r, neutral, terminal.Line(text)} }

func (r role) f(format string, args ...any) span { return r.of(fmt.Sprintf(format, args...)) }

func (t tone) label(text string) span { return span{label, t, terminal.Line(text)} }

func say(format string, args ...any) line { return line{plain.f(format, args...)} }

func note(format string, args ...any) line { return line{aside.f(format, args...)} }

// An entry is one item of a list: blocks that belong together.
type entry struct {
	Anchor string // the claim whose id leads here, if any
	Blocks []block
}

func item(blocks ...block) entry { return entry{Blocks: blocks} }

// A table has short cells, and may end each row with a quote.
type table struct {
	Head   []string
	Quoted string // the head of the quotes' column, if there is one
	Rows   []row
}

type row struct {
	Anchor string
	Cells  []line
	Quote  quote
}

func cells(spans ...span) (row []line) {
	for _, s := range spans {
		row = append(row, line{s})
	}
	return row
}

// A quote is text that Writ did not write. Of its Markdown only the code is recognized.
type quote []passage

type passage struct {
	Code  bool
	Lines []string
}

var opensFence = regexp.MustCompile("^ *(?:(`{3,})[^`]*|(~{3,}).*)$")

func quoted(text string) (q quote) {
	text = terminal.Block(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text))
	var fence string
	var lines []string
	end := func() {
		if len(lines) > 0 {
			q = append(q, passage{fence != "", lines})
		}
		lines = nil
	}
	for l := range strings.SplitSeq(text, "\n") {
		l = strings.TrimRight(l, " ")
		switch opening := opensFence.FindStringSubmatch(l); {
		case fence == "" && opening != nil:
			end()
			fence = opening[1] + opening[2]
			if info := strings.TrimLeft(l, " `~"); strings.Contains(info, " ") {
				lines = []string{info} // more than a language's name, so not to be lost
			}
		case fence != "" && strings.Contains(l, fence) && strings.Trim(l, " "+fence[:1]) == "":
			end()
			fence = ""
		case fence == "" && l == "":
			end()
		default:
			lines = append(lines, l)
		}
	}
	end()
	return q
}

// quotedLine is a quote for a table's row.
func quotedLine(text string) quote {
	if text = terminal.Line(strings.Join(strings.Fields(text), " ")); text == "" {
		return nil
	}
	return quote{{Lines: []string{text}}}
}

// add appends a section, unless there is nothing in it.
func (d *Document) add(title string, blocks []block) {
	if len(blocks) > 0 {
		d.sections = append(d.sections, section{title, blocks})
	}
}

// explained puts a note before blocks, if there are any.
func explained(text string, blocks []block) []block {
	if len(blocks) == 0 {
		return nil
	}
	return slices.Insert(blocks, 0, block(line{aside.of(text)}))
}

func anchor(id string) string { return claimID.of(id).Text }

func mapped[T, U any](all []T, f func(T) U) []U {
	out := make([]U, len(all))
	for i, one := range all {
		out[i] = f(one)
	}
	return out
}
