package value

import (
	"io/fs"
	"strings"
)

// A Listing is the paths that a program such as find would print. It is kept
// as a rule, so that the disk is walked only if something uses the paths.
type Listing struct {
	Dir   string   // the folder that the paths are relative to
	Roots []string // where the walk starts
	// Judge says whether an entry is printed, and whether the walk goes into it.
	Judge func(Entry) (printed Truth, descend bool)

	Whole        bool // nothing of substance below the roots is left out
	Thinned      bool // a filter has dropped some of the paths since
	Bare         bool // paths below "." are printed without "./"
	SkipsIgnored bool
	Indexed      bool // the paths come from git's index, and need not be on disk

	Nul    bool   // paths end with a zero byte, not a newline
	Breaks string // characters that would make a path be taken for something else
}

// An Entry is a file or folder that a walk meets.
type Entry struct {
	Path  string // the root, and the names below it
	Depth int
	Type  fs.FileMode
}

// Value returns the stream of the listing's paths.
func (l Listing) Value() Value {
	if !l.Nul && !strings.Contains(l.Breaks, "\n") {
		l.Breaks += "\n"
	}
	return Value{Form: Listed, Listing: &l}
}

// Items returns the words that a stream of paths is cut into, by a program that
// expects this ending and is misled by the characters in breaks.
func (v Value) Items(nul bool, breaks string) Value {
	if v.Form != Listed || v.Listing.Nul != nul {
		return Value{Taint: v.Taint}
	}
	l := *v.Listing
	l.Nul, l.Breaks = false, l.Breaks+breaks
	v.Listing = &l
	return v
}

// A Truth is an answer that may depend on what is not known. The lesser of two
// is their conjunction, and the greater their disjunction.
type Truth uint8

// The truths.
const (
	No Truth = iota
	Maybe
	Yes
)

// Not returns the opposite answer.
func (t Truth) Not() Truth { return Yes - t }

// Surely turns a certain answer into a Truth.
func Surely(yes bool) Truth {
	if yes {
		return Yes
	}
	return No
}
