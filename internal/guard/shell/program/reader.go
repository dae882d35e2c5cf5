package program

import (
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A reader is a program that, given only the listed flags, reads its operands and prints.
type reader struct {
	flags    flags.Spec
	operands operands
	// recursive lists the flags that make it go down into folders.
	recursive []string
	// atLinks reports whether it looks at an operand that is a link, and not where that leads.
	atLinks func(line *flags.Line) bool
	// tame is set if no flag at all can make it write or run anything.
	tame bool
	// prints says what is known of the output, given what is known of the input.
	prints func(r *run, line *flags.Line, in value.Value) value.Value
}

// operands says what a reader's operands are.
type operands uint8

const (
	files      operands = iota // read, or else the standard input
	inThenOut                  // one file to read; a second would be written
	trees                      // read, with all below them
	names                      // looked at, but not opened
	namesHere                  // the same, or else the present folder
	namesBelow                 // the same, with all below them
	text                       // not paths
	textFilter                 // not paths; the standard input is read
	formats                    // like +%F; anything else would set the clock
	none                       // any operand would change something
)

func (p reader) apply(r *run) {
	r.claim = onlyReads
	line := &flags.Line{Operands: r.args}
	// A reader of text with no list has no flag that could do harm.
	if p.flags != nil || p.operands != text {
		line = r.parse(p.flags)
	}
	if !p.tame {
		r.distrustIndex(line.Operands)
	}
	in := p.take(r, line)
	r.outputs(line)
	if p.prints != nil {
		r.out = p.prints(r, line, in)
	}
}

func (p reader) take(r *run, line *flags.Line) (in value.Value) {
	operands := line.Operands
	switch p.operands {
	case files:
		r.readLate(line)
		return r.readAll(operands)
	case inThenOut:
		r.readLate(line)
		in = r.readAll(operands[:min(1, len(operands))])
		for i, operand := range operands {
			if i > 0 || operand.Splits {
				r.write(operand, trace.Manner{})
			}
		}
	case trees:
		for _, operand := range operands {
			r.search(operand, action.Search{FollowsLinks: true})
		}
	case names, namesHere, namesBelow:
		if p.operands != names {
			operands = orHere(operands)
		}
		how := trace.Manner{Recursive: p.operands == namesBelow || line.Has(p.recursive...), NoFollow: p.atLinks != nil && p.atLinks(line)}
		for _, operand := range operands {
			r.trace.List(r.site, operand, how)
		}
	case textFilter:
		return r.input()
	case formats, none:
		for _, operand := range operands {
			if p.operands == none || !strings.HasPrefix(operand.Start(), "+") {
				r.doubt("with the operand " + operand.String() + ", " + r.name + " may change something")
			}
		}
	}
	return in
}

// readLate records the option values that a BSD program would open as files.
func (r *run) readLate(line *flags.Line) {
	for _, option := range line.Options {
		if option.Late && option.Role != flags.Output && !option.Value.Numeric() {
			r.read(*option.Value)
		}
	}
}

// distrustIndex doubts paths from git's index, where a name like a flag can hide from a walk of the disk.
func (r *run) distrustIndex(operands []value.Value) {
	for _, operand := range operands {
		if operand.Form == value.Listed && operand.Listing.Indexed {
			r.doubt("a name in git's index could be a flag of " + r.name)
		}
	}
}

// describesLinks reports whether ls would describe a link rather than list the folder behind it.
func describesLinks(line *flags.Line) bool {
	return line.Has("-d", "-l") && !line.Has("-H", "-1", "-C", "-f", "-m", "-x", "--format")
}
