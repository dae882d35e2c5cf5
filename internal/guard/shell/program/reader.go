package program

import (
	"encoding/base64"
	"path"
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

// unchanged is the output of cat.
func unchanged(_ *run, line *flags.Line, in value.Value) value.Value {
	if len(line.Options) > 0 {
		return in.Blur()
	}
	return in
}

// someLines is the output of a program that, given only these flags, prints some of its input's lines.
func someLines(keeping string) func(*run, *flags.Line, value.Value) value.Value {
	harmless := words(keeping)
	return func(_ *run, line *flags.Line, in value.Value) value.Value {
		if !line.Only(harmless...) {
			return value.Value{}
		}
		return thinned(in)
	}
}

func thinned(in value.Value) value.Value {
	if in.Form != value.Listed || in.Listing.Nul {
		return in.Blur()
	}
	listing := *in.Listing
	listing.Thinned = true
	return listing.Value()
}

var number = value.Value{Form: value.Number, Splits: true}

// count is the output of wc, which is a bare number if it counts one thing in its standard input.
func count(_ *run, line *flags.Line, _ value.Value) value.Value {
	if len(line.Options) == 1 && len(line.Operands) == 0 {
		return number
	}
	return value.Value{}
}

// sequence is the output of seq, which a loop may count on to be numbers.
func sequence(_ *run, line *flags.Line, _ value.Value) value.Value {
	for _, operand := range line.Operands {
		if !operand.Numeric() {
			return value.Value{}
		}
	}
	return number
}

func decoded(_ *run, line *flags.Line, in value.Value) value.Value {
	plain, err := base64.StdEncoding.DecodeString(strings.TrimSpace(in.Text))
	if err != nil || !in.Likely() || !line.Has("-d", "-D", "--decode") {
		return value.Value{}
	}
	return value.Guess(string(plain))
}

// ofPath is the output of a program that prints a function of its only operand.
func ofPath(f func(r *run, operand value.Value) (string, bool)) func(*run, *flags.Line, value.Value) value.Value {
	return func(r *run, _ *flags.Line, _ value.Value) value.Value {
		if len(r.args) != 1 || !r.args[0].Known() || r.args[0].Text == "" || r.args[0].MayBeFlag() {
			return value.Value{}
		}
		text, certain := f(r, r.args[0])
		if !certain {
			return value.Guess(text + "\n")
		}
		return value.Of(text + "\n")
	}
}

func lastName(_ *run, operand value.Value) (string, bool) { return path.Base(operand.Text), true }

func parentName(_ *run, operand value.Value) (string, bool) {
	return path.Dir(path.Clean(operand.Text)), path.Clean(operand.Text) == operand.Text
}

func realPath(r *run, operand value.Value) (string, bool) {
	file, _ := r.trace.Resolve(r.Dir, operand)
	// It prints nothing if any step of the way is missing.
	return file, r.trace.Exists(r.Dir, operand) && path.Clean(operand.Text) == operand.Text
}

func foundProgram(_ *run, operand value.Value) (string, bool) { return operand.Text, false }

func userName(r *run, _ *flags.Line, _ value.Value) value.Value {
	return value.Guess(baseName(r.trace.Scene.Home) + "\n")
}

func echoed(_ *run, line *flags.Line, _ value.Value) value.Value { return value.Echo(line.Operands) }

func formatted(_ *run, line *flags.Line, _ value.Value) value.Value {
	return value.Printf(line.Operands)
}

// listed is the output of ls, which is paths only when it lists the present folder.
func listed(r *run, line *flags.Line, _ value.Value) value.Value {
	if len(line.Operands) > 0 || !line.Only("-1", "-A", "-t", "-r", "-S") {
		return value.Value{}
	}
	hidden := line.Has("-A")
	judge := func(e value.Entry) (value.Truth, bool) {
		return value.Surely(e.Depth == 1 && (hidden || e.Path[0] != '.')), e.Depth == 0
	}
	return value.Listing{Dir: r.Dir, Roots: []string{"."}, Judge: judge, Whole: true, Bare: true}.Value()
}

// describesLinks reports whether ls would describe a link rather than list the folder behind it.
func describesLinks(line *flags.Line) bool {
	return line.Has("-d", "-l") && !line.Has("-H", "-1", "-C", "-f", "-m", "-x", "--format")
}
