package packet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/evidence/canon"
)

// A census counts the non-blank lines that a change gains, less those that it
// loses. White space, moved lines and renamed files leave the copies as they were.
type census struct {
	copies map[string]int
	twins  map[place]int
	opaque map[string]int // files without text, by digest
}

func takeCensus(files []*file) census {
	c := census{map[string]int{}, map[place]int{}, map[string]int{}}
	for _, f := range files {
		c.add(f.base, -1)
		c.add(f.head, +1)
	}
	return c
}

func (c census) add(s side, sign int) {
	switch s.withheld {
	case "":
	case isBinary:
		c.opaque[s.digest] += sign
	default: // a secret must not go into a digest that has no key
		c.opaque[s.withheld] += sign
	}
	for _, l := range s.lines {
		if l.squeezed != "" {
			c.copies[l.squeezed] += sign
			c.twins[l.place] += sign
		}
	}
}

// count returns a line's [Landmark.Copies] and [Landmark.Twins].
func (c census) count(p place, kind Kind) (copies, twins int) {
	if kind == Removed {
		return -c.copies[p.squeezed], -c.twins[p]
	}
	return c.copies[p.squeezed], c.twins[p]
}

func (c census) digest() string {
	var entries []string
	for i, counts := range []map[string]int{c.copies, c.opaque} {
		for text, n := range counts {
			if n != 0 {
				entries = append(entries, fmt.Sprintf("%d %d %s", i, n, text))
			}
		}
	}
	slices.Sort(entries)
	return canon.Digest("writ/packet-change", []byte(strings.Join(entries, "\n")))
}

// landmark describes a line, of which a reviewer sees shown.
func (c census) landmark(l line, shown string, number int, kind Kind) Landmark {
	a := Landmark{Line: number, Kind: kind}
	if l.squeezed != "" {
		squeezed := l.squeezed
		if shown != l.text {
			squeezed = squeeze(shown)
		}
		a.Digest, a.Size, a.Masked = lineDigest(squeezed), len(squeezed), shown != l.text
		a.Before, a.After = l.before, l.after
		a.Copies, a.Twins = c.count(l.place, kind)
	}
	return a
}

// lineDigest is short since a packet has thousands, and a collision only makes an objection stand.
func lineDigest(squeezed string) string {
	return canon.Digest("writ/packet-line", []byte(squeezed))[:16]
}
