package packet

import (
	"slices"
	"strings"
)

// A search looks for cited lines in a later change.
type search struct {
	files  []*file
	census census
	scope  Question // a line that moved out of the files that it concerns is gone
	steps  map[*file][]step
}

// A sighting is a line that may be the cited one.
type sighting struct {
	file  string
	line  int
	doubt []int // least for the likeliest
}

func (s search) find(c Citation) (sighting, bool) {
	var seen []sighting
	for _, f := range s.files {
		if f.name() == c.File || s.scope.concerns(f.Difference) {
			seen = append(seen, s.findIn(f, c)...)
		}
	}
	if len(seen) == 0 {
		return sighting{}, false
	}
	return slices.MinFunc(seen, func(a, b sighting) int { return slices.Compare(a.doubt, b.doubt) }), true
}

func (s search) findIn(f *file, c Citation) (seen []sighting) {
	side := f.head
	if c.Kind == Removed {
		side = f.base
	}
	matches := matching(f, side, c)
	if len(matches) == 0 {
		return nil
	}
	if s.steps[f] == nil {
		s.steps[f] = f.steps()
	}
	for _, step := range s.steps[f] {
		_, at := f.at(step)
		m, ok := matches[at]
		if !ok || step.kind != c.Kind && (c.Kind != Context || step.kind == Removed) {
			continue
		}
		// With fewer copies than before, one has changed. It was another
		// only if as many as before still sit as the cited one did.
		copies, twins := s.census.count(m.place, c.Kind)
		if m.wrapped {
			copies++
		}
		sitsAlike := m.before == c.Before && m.after == c.After
		if copies < c.Copies && (!sitsAlike || twins < c.Twins) {
			continue
		}
		// A removed line always sits as it did, in the base. It may come back beside others.
		if c.Kind == Removed && copies <= 0 && c.Copies > 0 {
			continue
		}
		line := step.head + 1
		if f.To == "" {
			line = at + 1
		} else if step.kind == Removed { // where it would be
			line = min(line, len(f.head.lines))
		}
		seen = append(seen, sighting{f.name(), line, []int{unless(sitsAlike), unless(f.name() == c.File), max(at+1-c.Line, c.Line-at-1)}})
	}
	return seen
}

func unless(b bool) int {
	if b {
		return 0
	}
	return 1
}

type match struct {
	place
	wrapped bool // it now takes several lines
}

// matching returns the lines of a side that read as the cited one did, by index.
func matching(f *file, side side, c Citation) map[int]match {
	matches := map[int]match{}
	if c.Masked {
		for i, shown := range newMask(f).lines(side) {
			if text := squeeze(shown); len(text) == c.Size && lineDigest(text) == c.Digest {
				matches[i] = match{place: side.lines[i].place}
			}
		}
		return matches
	}
	// A window over the lines, since a line break is white space too.
	end, size := 0, 0
	for i, l := range side.lines {
		for ; end < len(side.lines) && size < c.Size; end++ {
			size += len(side.lines[end].squeezed)
		}
		if wrapped := end > i+1; size == c.Size && l.squeezed != "" && (!wrapped || c.Kind != Removed) {
			var text strings.Builder
			for _, part := range side.lines[i:end] {
				text.WriteString(part.squeezed)
			}
			if lineDigest(text.String()) == c.Digest {
				matches[i] = match{place{text.String(), l.before, side.lines[end-1].after}, wrapped}
			}
		}
		size -= len(l.squeezed)
	}
	return matches
}
