package packet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
)

// Why a file's text is not shown.
const (
	isBinary   = "it is binary"
	isTooLarge = "it is too large"
	isSecret   = "its name marks it as a secret"
)

// A file is one changed file, read from both trees.
type file struct {
	git.Difference
	base, head side
}

// A side is a file in one tree. One that is not there has no lines.
type side struct {
	text     string
	lines    []line
	withheld string // why it has no text, if it exists
	digest   string // of its content; empty if it does not exist or cannot be read
}

type line struct {
	text string // with its line feed
	place
}

// A place is what a line says and how it sits, whatever the white space.
type place struct {
	squeezed      string
	before, after int // the sizes of its non-blank neighbours
}

func load(c change.Change) ([]*file, error) {
	files := make([]*file, len(c.Files))
	for i, d := range c.Files {
		// Either name counts, or a rename would show what a secret file holds.
		secret := d.From != "" && action.SecretPath(d.From) || d.To != "" && action.SecretPath(d.To)
		base, baseErr := readSide(c.Base, d.From, secret)
		head, headErr := readSide(c.Head, d.To, secret)
		if err := cmp.Or(baseErr, headErr); err != nil {
			return nil, fmt.Errorf("reading %q: %w", d.Path(), err)
		}
		files[i] = &file{d, base, head}
	}
	return files, nil
}

func readSide(tree change.Tree, path string, secret bool) (side, error) {
	if path == "" {
		return side{}, nil
	}
	data, err := tree.Read(path)
	if errors.Is(err, git.ErrTooLarge) {
		return side{withheld: isTooLarge}, nil
	} else if err != nil {
		return side{}, err
	}
	s := side{digest: canon.Digest("writ/packet-file", data)}
	switch {
	case secret:
		s.withheld = isSecret
	case bytes.IndexByte(data, 0) >= 0:
		s.withheld = isBinary
	default:
		s.text = string(data)
		s.lines = splitLines(s.text, source.Read(path, data).Bare)
	}
	return s, nil
}

// splitLines takes a text, and the same with its comments blanked.
func splitLines(text, bare string) []line {
	code := strings.SplitAfter(bare, "\n")
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	last := -1
	for text := range strings.Lines(text) {
		l := line{text, place{squeezed: essence(text, code[min(len(lines), len(code)-1)])}}
		if l.squeezed != "" {
			if last >= 0 {
				l.before, lines[last].after = len(lines[last].squeezed), len(l.squeezed)
			}
			last = len(lines)
		}
		lines = append(lines, l)
	}
	return lines
}

// essence is what a line says: its code if it has any, whatever comment follows, and otherwise its words.
func essence(text, code string) string {
	if code = squeeze(code); code != "" || !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return code
	}
	return squeeze(text)
}

// squeeze drops white space and the characters that take no room.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text)
}

// name is the file's path in a form that JSON can hold.
func (f *file) name() string { return strings.ToValidUTF8(f.Path(), "\uFFFD") }

// sameContent is true of a file that was only renamed, or whose mode changed.
func (f *file) sameContent() bool { return f.head.digest != "" && f.head.digest == f.base.digest }

// A step is one line of a diff.
type step struct {
	kind       Kind
	base, head int // its index on each side, or that of the next line on a side that lacks it
}

// steps returns the whole file as a diff.
func (f *file) steps() []step {
	texts := func(s side) []string {
		out := make([]string, len(s.lines))
		for i, l := range s.lines {
			out[i] = l.text
		}
		return out
	}
	var steps []step
	base, head := 0, 0
	end := lcs.Diff{Start: len(f.base.lines)}
	for _, d := range append(lcs.DiffLines(texts(f.base), texts(f.head)), end) {
		for ; base < d.Start; base, head = base+1, head+1 {
			steps = append(steps, step{Context, base, head})
		}
		for ; base < d.End; base++ {
			steps = append(steps, step{Removed, base, head})
		}
		for ; head < d.ReplEnd; head++ {
			steps = append(steps, step{Added, base, head})
		}
	}
	return steps
}

// at returns the side that a step's line is on, and its index there.
func (f *file) at(s step) (*side, int) {
	if s.kind == Removed {
		return &f.base, s.base
	}
	return &f.head, s.head
}
