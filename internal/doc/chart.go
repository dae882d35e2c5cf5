package doc

import (
	"fmt"
	"slices"
)

// A Chart is stacked bars of counts, on one scale. Outside a page it is a table.
type Chart struct {
	By     string // what a bar is of
	Series []Span // each in its tone
	Bars   []Bar
}

// A Bar has a count for each series.
type Bar struct {
	Name   Span
	Counts []int
}

// Table is the chart's figures.
func (c Chart) Table() Table {
	table := Table{Head: append([]string{c.By}, Each(c.Series, func(s Span) string { return s.Text })...)}
	for _, bar := range c.Bars {
		table.Rows = append(table.Rows, Row{Cells: Cells(slices.Insert(Each(bar.Counts, func(n int) Span { return Plain.F("%d", n) }), 0, bar.Name)...)})
	}
	return table
}

func (c Chart) text(t textStyle, width int) []string { return c.Table().text(t, width) }

func (c Chart) markdown() string { return c.Table().markdown() }

// A Segment is one series' part of a bar, as SVG places it.
type Segment struct {
	Span
	Count             int
	X, Width, Opacity string
}

// Legend has a segment for each series. Those of one tone grow fainter.
func (c Chart) Legend() (legend []Segment) {
	seen := map[Tone]int{}
	for _, series := range c.Series {
		legend = append(legend, Segment{Span: series, Opacity: fmt.Sprintf("%.2f", 1/(1+0.6*float64(seen[series.Tone])))})
		seen[series.Tone]++
	}
	return legend
}

// Segments lays out a bar, as a share of the longest.
func (c Chart) Segments(bar Bar) (segments []Segment) {
	longest, before := slices.Max(Each(c.Bars, Bar.Total)), 0
	share := func(n int) string { return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(longest)) }
	for i, segment := range c.Legend() {
		if segment.Count = bar.Counts[i]; segment.Count > 0 {
			segment.X, segment.Width = share(before), share(segment.Count)
			segments, before = append(segments, segment), before+segment.Count
		}
	}
	return segments
}

// Total adds up the bar.
func (b Bar) Total() int { return sum(b.Counts) }
