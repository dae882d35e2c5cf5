package source

import "strings"

// A Statement is one logical line of Python, with the block that it heads.
type Statement struct {
	Start, End int // of the line, without its indent
	BlockEnd   int // End, if it heads no block
	Parent     int // the index of the statement whose block it is in, or -1
}

// Statements splits a Python file into its logical lines.
func (f *File) Statements() []Statement {
	type block struct{ index, indent int }
	var (
		all  []Statement
		open []block
	)
	for i := 0; i < len(f.Code); {
		// Bare, since a blank line of Code may be the inside of a string.
		indent := len(f.Bare[i:]) - len(strings.TrimLeft(f.Bare[i:], " \t\f"))
		s := Statement{Start: i + indent, Parent: -1}
		s.End = f.statementEnd(s.Start)
		s.BlockEnd, i = s.End, s.End+1
		if s.End == s.Start {
			continue
		}
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		for _, b := range open {
			all[b.index].BlockEnd, s.Parent = s.End, b.index
		}
		open = append(open, block{len(all), indent})
		all = append(all, s)
	}
	return all
}

func (f *File) statementEnd(i int) int {
	for ; i < len(f.Code) && f.Code[i] != '\n'; i++ {
		switch c := f.Code[i]; c {
		case '(', '[', '{':
			i = f.Closing(i)
		case '\\':
			i++
		case '"', '\'':
			_, end := f.quoted(i)
			i = end - 1
		}
	}
	return min(i, len(f.Code))
}
