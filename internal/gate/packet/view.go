package packet

import (
	"fmt"
	"strings"

	"github.com/writ/writ/internal/host/terminal"
)

const (
	wideContext   = 40      // lines on each side of a change
	narrowContext = 3       // for when that is what makes a whole change fit
	maxRow        = 2000    // bytes; a longer line goes on over more rows
	maxDiff       = 1 << 20 // bytes of one file's diff
	rowOverhead   = len("100000 +| \n")
)

// A view is a file as a reviewer sees it.
type view struct {
	*file
	heading   string
	rows      []row
	withheld  string // why a person must look at it instead
	hidesCode bool
}

// A row is one numbered line of a packet.
type row struct {
	step
	landmark Landmark
	text     string
	distance int  // in lines, from the nearest change
	runsOn   bool // it continues the row above
}

// nearChanges returns the steps near a change as rows without text, and about how much room they take.
func nearChanges(f *file) (rows []row, size int) {
	steps := f.steps()
	distances := make([]int, len(steps))
	distance := wideContext
	for i, s := range steps {
		if distance++; s.kind != Context {
			distance = 0
		}
		distances[i] = distance
	}
	for i := len(steps) - 2; i >= 0; i-- {
		distances[i] = min(distances[i], distances[i+1]+1)
	}
	for i, s := range steps {
		if distances[i] <= wideContext {
			side, at := f.at(s)
			size += len(side.lines[at].text) + rowOverhead
			rows = append(rows, row{step: s, distance: distances[i]})
		}
	}
	return rows, size
}

// newView spends from a budget of bytes, so that a huge change is not scanned for secrets in vain.
func newView(f *file, c census, budget *int) *view {
	v := &view{file: f}
	note := ""
	switch {
	case f.sameContent():
		note = "its content is the same"
	case f.head.withheld != "":
		v.withheld = f.head.withheld
	default:
		if f.base.withheld != "" {
			note = "its old content is not shown: " + f.base.withheld
		}
		switch rows, size := nearChanges(f); {
		case size > maxDiff:
			v.withheld = isTooLarge
		case size > *budget:
			v.withheld = noRoom
		default:
			*budget -= size
			v.fill(rows, c)
		}
	}
	if v.withheld != "" {
		note = "not shown: " + v.withheld
	}
	v.heading = describe(f)
	if note != "" {
		v.heading += "(" + note + ")\n"
	}
	return v
}

func (v *view) fill(rows []row, c census) {
	m := newMask(v.file)
	shown := map[*side][]string{&v.base: m.lines(v.base), &v.head: m.lines(v.head)}
	for _, r := range rows {
		side, at := v.at(r.step)
		text := shown[side][at]
		r.landmark = c.landmark(side.lines[at], text, at+1, r.kind)
		v.hidesCode = v.hidesCode || r.kind == Added && m.hidesCode(side.lines[at].text, text)
		for _, r.text = range wrap(terminal.Block(strings.TrimSuffix(text, "\n"))) {
			v.rows = append(v.rows, r)
			r.runsOn = true
		}
	}
}

func wrap(text string) (rows []string) {
	for {
		end := runeStart(text, maxRow)
		if rows, text = append(rows, text[:end]), text[end:]; text == "" {
			return rows
		}
	}
}

// describe says what happened to a file. Its names come after a bar, like all data.
func describe(f *file) string {
	const maxName = 500
	what, name := "changed", oneLine(f.Path(), maxName)
	switch {
	case f.From == "":
		what = "added"
	case f.To == "":
		what = "deleted"
	case f.From != f.To:
		what, name = "renamed", oneLine(f.From, maxName)+" -> "+name
	}
	if f.Link {
		what += " link"
	} else if f.Submodule {
		what += " submodule"
	}
	return what + " | " + name + "\n"
}

// A piece is as much of one file as one packet holds.
type piece struct {
	*view
	shown []row
}

func (v *view) whole(context int) piece {
	p := piece{view: v}
	for _, r := range v.rows {
		if r.distance <= context {
			p.shown = append(p.shown, r)
		}
	}
	return p
}

func (p piece) title() string { return "\nFILE " + p.heading }

// position is the line that goes above a row which does not follow from the last.
func (p piece) position(i int) string {
	r := p.shown[i]
	if i > 0 {
		if last := p.shown[i-1]; r.base-last.base <= 1 && r.head-last.head <= 1 {
			return ""
		}
	}
	return fmt.Sprintf("@@ from line %d of the old file, line %d of the new\n", r.base+1, r.head+1)
}

// fit returns how many of the rows fit in some room, and their size with the title.
func (p piece) fit(room int) (rows, size int) {
	size = len(p.title())
	for i, r := range p.shown {
		more := len(p.position(i)) + rowOverhead + len(r.text)
		if size+more > room {
			return i, size
		}
		size += more
	}
	return len(p.shown), size
}
