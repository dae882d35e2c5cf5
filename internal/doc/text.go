package doc

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Text is the document for a terminal of some width. With a width of 0 nothing is wrapped.
// Only titles begin at the margin, and every line of quoted text is behind a bar.
func (d Document) Text(width int, colour bool) string {
	const narrowest, unwrapped = 24, math.MaxInt32
	if width <= 0 {
		width = unwrapped
	}
	width = max(width, narrowest)
	t := textStyle{colour}
	lines := wrap([]run{{d.title, t.code(bold)}}, width)
	for _, s := range d.sections {
		if s.Title != "" {
			lines = append(lines, "", t.paint(bold, s.Title))
		}
		for i, b := range s.Blocks {
			if i > 0 && (!is[Line](b) || !is[Line](s.Blocks[i-1])) {
				lines = append(lines, "")
			}
			lines = append(lines, prefixed("  ", b.text(t, width-2))...)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func is[T Block](b Block) bool { _, ok := b.(T); return ok }

type textStyle struct{ colour bool }

const bold, faint = "1", "2"

var (
	toneCodes = map[Tone]string{Good: "32", Caution: "33", Bad: "31"}
	roleCodes = map[Role]string{Aside: faint, Name: bold, ID: "36", Command: bold}
)

func (t textStyle) code(code string) string {
	if t.colour {
		return code
	}
	return ""
}

func (t textStyle) paint(code, text string) string { return run{text, t.code(code)}.String() }

func (t textStyle) run(s Span) run {
	return run{s.Text, t.code(cmp.Or(toneCodes[s.Tone], roleCodes[s.Role]))}
}

func (l Line) text(t textStyle, width int) []string {
	var words []run
	for _, s := range l {
		switch r := t.run(s); s.Role {
		case Label:
			words = append(words, run{"[" + r.text + "]", r.code})
		case Command:
			words = append(words, r)
		default:
			words = append(words, r.words()...)
		}
	}
	return wrap(words, width)
}

func (q Quote) text(t textStyle, width int) (lines []string) {
	for i, p := range q {
		if i > 0 {
			lines = append(lines, "")
		}
		for _, l := range p.Lines {
			if p.Code {
				lines = append(lines, prefixed("  ", cut(l, width-4))...)
				continue
			}
			indent := min(len(l)-len(strings.TrimLeft(l, " ")), width/4)
			lines = append(lines, prefixed(l[:indent], wrap(run{text: l}.words(), width-2-indent))...)
		}
	}
	return prefixed(t.paint(faint, "│")+" ", lines)
}

func (e Entry) text(t textStyle, width int) (lines []string) {
	for _, b := range e.Blocks {
		lines = append(lines, b.text(t, width)...)
	}
	return lines
}

// A table's quotes go beside their rows if that leaves them room, and else below.
func (tb Table) text(t textStyle, width int) (lines []string) {
	const gap, room = 2, 44
	rows := slices.Insert(slices.Clone(tb.Rows), 0, Row{Cells: Cells(Each(tb.Head, Aside.Of)...)})
	widths := tb.fit(rows, width-gap*(len(tb.Head)-1))
	used := sum(widths) + gap*len(widths)
	beside := tb.Quoted != "" && width-used >= room
	for i, r := range rows {
		columns := make([][]string, len(r.Cells), len(r.Cells)+1)
		for j, cell := range r.Cells {
			columns[j] = t.cell(cell, widths[j])
		}
		switch {
		case beside && i == 0:
			columns = append(columns, []string{t.paint(faint, tb.Quoted)})
		case beside:
			columns = append(columns, r.Quote.text(t, width-used))
		}
		lines = append(lines, sideBySide(columns, widths, gap)...)
		if indent := min(widths[0]+gap, width/4); !beside {
			lines = append(lines, prefixed(strings.Repeat(" ", indent), r.Quote.text(t, width-indent))...)
		}
	}
	return lines
}

// fit gives each column the width of its widest cell, and narrows the widest until all fit.
func (tb Table) fit(rows []Row, width int) []int {
	widths := make([]int, len(tb.Head))
	for _, r := range rows {
		for j, cell := range r.Cells {
			for _, l := range (textStyle{}).cell(cell, width) {
				widths[j] = max(widths[j], columnsOf(l))
			}
		}
	}
	for sum(widths) > width {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func (t textStyle) cell(l Line, width int) []string {
	var words []run
	for _, s := range l {
		words = append(words, t.run(s).words()...)
	}
	return wrap(words, width)
}
