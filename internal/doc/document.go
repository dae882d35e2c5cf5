// Package doc is a report in no particular format, and its three forms: for a terminal, in Markdown, and as one HTML page.
// Any text in it may be untrusted, and stays text.
package doc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/terminal"
)

// A Document is a title and some sections.
// Text enters it only through the constructors in this file, which make hidden characters visible.
type Document struct {
	title    string
	sections []section // the first has no title
}

// New begins a document.
func New(title string) Document { return Document{title: terminal.Line(title)} }

type section struct {
	Title  string
	Blocks []Block
}

// A Block is a line, a quote, an entry, a table or a chart. Each has a template in page.html, named after its type.
type Block interface {
	text(t textStyle, width int) []string
	markdown() string
}

// A Line is a paragraph in Writ's voice. Spaces go between its spans.
type Line []Span

// A Span is some words that look alike.
type Span struct {
	Role Role
	Tone Tone
	Text string
}

// A Role is what a span is to its line.
type Role string

// The roles. An id leads to the entry or the row that has it as its bookmark.
const (
	Plain   Role = "plain"
	Aside   Role = "aside"
	Name    Role = "name"
	Label   Role = "label"
	ID      Role = "id"
	Command Role = "command"
)

// A Tone is a label's colour.
type Tone string

// The tones.
const (
	Neutral Tone = "neutral"
	Accent  Tone = "accent"
	Good    Tone = "good"
	Caution Tone = "caution"
	Bad     Tone = "bad"
)

// Of makes a span.
func (r Role) Of(text string) Span { return Span{r, Neutral, terminal.Line(text)} }

// F is [Role.Of] with a format.
func (r Role) F(format string, args ...any) Span { return r.Of(fmt.Sprintf(format, args...)) }

// Label makes a span that stands out, such as a status.
func (t Tone) Label(text string) Span { return Span{Label, t, terminal.Line(text)} }

// Say makes a plain line.
func Say(format string, args ...any) Line { return Line{Plain.F(format, args...)} }

// Note makes a faint line.
func Note(format string, args ...any) Line { return Line{Aside.F(format, args...)} }

// An Entry is one item of a list: blocks that belong together.
type Entry struct {
	Bookmark string // the id that leads here, if any
	Blocks   []Block
}

// Item makes an entry with no bookmark.
func Item(blocks ...Block) Entry { return Entry{Blocks: blocks} }

// A Table has short cells, and may end each row with a quote.
type Table struct {
	Head   []string
	Quoted string // the head of the quotes' column, if there is one
	Rows   []Row
}

// A Row is one of a table.
type Row struct {
	Bookmark string
	Cells    []Line
	Quote    Quote
}

// Cells makes a cell of each span.
func Cells(spans ...Span) (row []Line) {
	for _, s := range spans {
		row = append(row, Line{s})
	}
	return row
}

// A Quote is text that Writ did not write. Of its Markdown only the code is recognized.
type Quote []passage

type passage struct {
	Code  bool
	Lines []string
}

var opensFence = regexp.MustCompile("^ *(?:(`{3,})[^`]*|(~{3,}).*)$")

// Quoted makes a quote.
func Quoted(text string) (q Quote) {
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

// QuotedLine is a quote for a table's row.
func QuotedLine(text string) Quote {
	if text = terminal.Line(strings.Join(strings.Fields(text), " ")); text == "" {
		return nil
	}
	return Quote{{Lines: []string{text}}}
}

// Add appends a section, unless there is nothing in it.
func (d *Document) Add(title string, blocks []Block) {
	if len(blocks) > 0 {
		d.sections = append(d.sections, section{title, blocks})
	}
}

// Explained puts a note before blocks, if there are any.
func Explained(text string, blocks []Block) []Block {
	if len(blocks) == 0 {
		return nil
	}
	return slices.Insert(blocks, 0, Block(Line{Aside.Of(text)}))
}

// Bookmark is what an id leads to.
func Bookmark(id string) string { return ID.Of(id).Text }

// Each makes a part of a document from each of some things.
func Each[T, U any](all []T, f func(T) U) []U {
	out := make([]U, len(all))
	for i, one := range all {
		out[i] = f(one)
	}
	return out
}
