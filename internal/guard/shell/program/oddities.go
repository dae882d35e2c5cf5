package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

var xxdFlags = flags.List("-abeipru -cglos=")

// xxd reads one option to a word, and ignores the rest of the word: -ps is -p.
func xxd(r *run) {
	r.args = slices.Clone(r.args)
	for i, arg := range r.args {
		if arg.Is("-ps") {
			r.args[i] = value.Of("-p")
		} else if arg.MayBeFlag() && len(arg.Text) > len("-p") && strings.Trim(arg.Text[2:], "0123456789") != "" {
			r.doubtWord(arg)
		}
	}
	if operands := xxdFlags.ParseLeading(r.args).Operands; len(operands) > 1 {
		r.doubt("xxd writes to its second operand")
	}
	reader{flags: xxdFlags, operands: inThenOut}.apply(r)
}

// test is the program, not the builtin, and so can do no more than look at files.
func test(r *run) {
	r.claim = onlyReads
	for i, arg := range r.args {
		if i > 0 && r.args[i-1].MayBeFlag() && !arg.Numeric() {
			r.trace.List(r.site, arg, trace.Manner{})
		}
	}
}

var stringsFlags = flags.List("-# -a -nt= --all --bytes= --radix=")

// printable is strings, which takes more arguments from a file named as @FILE.
func printable(r *run) {
	for _, arg := range r.args {
		if !arg.Known() || strings.HasPrefix(arg.Text, "@") {
			r.doubt(arg.String() + " could name a file of arguments")
		}
	}
	reader{flags: stringsFlags}.apply(r)
}
