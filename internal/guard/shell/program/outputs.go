package program

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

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
		// With -z, sort keeps the zero bytes that end each path.
		if line.Has("-z") {
			if in.Form == value.Listed && in.Listing.Nul && !line.Has("-u") {
				return in
			}
			return value.Value{}
		}
		return thinned(in)
	}
}

func thinned(in value.Value) value.Value {
	// Some of a folder's names are no longer all of them.
	if in.Covers != "" || in.Text == value.EveryName+"\n" {
		return value.Value{Taint: in.Taint}
	}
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

func identity(r *run, line *flags.Line, in value.Value) value.Value {
	if given, _ := texts(r.args); slices.Contains(words("-un -nu -u-n -n-u"), strings.Join(given, "")) {
		return userName(r, line, in)
	}
	return value.Value{}
}

func echoed(_ *run, line *flags.Line, _ value.Value) value.Value { return value.Echo(line.Operands) }

func formatted(_ *run, line *flags.Line, _ value.Value) value.Value {
	return value.Printf(line.Operands)
}

// listed is the output of ls, which is paths unless it lists some other folder.
func listed(r *run, line *flags.Line, _ value.Value) value.Value {
	operands := line.Operands
	roots, known := texts(operands)
	opens := !line.Has("-d") && slices.ContainsFunc(operands, func(operand value.Value) bool { return r.trace.IsDir(r.Dir, operand) })
	switch {
	case known && opens && len(operands) == 1 && line.Only("-1", "-a", "-A") && r.trace.Scene.Vital(r.enter(r.Dir, operands[0])):
		return value.Guess(value.EveryName + "\n")
	case !known || opens || !line.Only("-1", "-A", "-d", "-t", "-r", "-S") || line.Has("-d") && len(operands) == 0:
		return value.Value{}
	case line.Has("-d") && operands[0].Covers != "":
		whole := value.Guess(strings.Join(roots, "\n"))
		whole.Covers = operands[0].Covers
		return whole
	case len(operands) > 0:
		return value.Listing{Dir: r.Dir, Roots: roots, Judge: itself}.Value()
	}
	hidden := line.Has("-A")
	judge := func(e value.Entry) (value.Truth, bool) {
		return value.Surely(e.Depth == 1 && (hidden || e.Path[0] != '.')), e.Depth == 0
	}
	return value.Listing{Dir: r.Dir, Roots: []string{"."}, Judge: judge, Whole: true, Bare: true}.Value()
}

// itself lists each root, and nothing below it.
func itself(value.Entry) (value.Truth, bool) { return value.Yes, false }
