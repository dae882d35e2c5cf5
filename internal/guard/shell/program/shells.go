package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A shell is a program that runs shell text.
type shell struct {
	dialect  Dialect
	followed bool // its language is one that Writ follows exactly
}

var (
	shellFlags   = flags.List("-celnsuvx -oO= --login --noprofile --norc --rcfile= --init-file=")
	shellOptions = words("errexit nounset pipefail xtrace")
)

func (s shell) apply(r *run) {
	if s.followed {
		r.claim = transparent
	}
	line := s.options(r)
	operands := line.Operands
	switch {
	case line.Has("--version", "--help"):
	case line.Has("-c") && len(operands) > 0:
		r.interpret(operands[0], s.dialect, operands[1:])
	case len(operands) > 0 && !line.Has("-s"):
		r.doubted = true
		if !line.Has("-n") {
			r.suspect(r.script(operands[0]), s.dialect, operands)
		}
		r.mayRewrite(operands[1:])
		for _, h := range handedIn(operands[1:]) {
			r.taint |= r.mention(h.path)
		}
	default:
		if line.Has("-i") {
			r.interactive()
		}
		r.shellOnInput(s.dialect, slices.Concat(r.Args[:1], operands))
	}
}

func (s shell) options(r *run) *flags.Line {
	args := slices.Clone(r.args)
	for i, arg := range args {
		// A plus turns an option off, and a lone dash ends the options.
		if off, found := strings.CutPrefix(arg.Start(), "+"); found || arg.Is("-") {
			r.doubtWord(arg)
			args[i] = value.Of("-" + off)
		}
	}
	line := r.account(shellFlags.ParseLeading(args))
	for _, option := range line.Options {
		if option.Value != nil && (option.Name != "-o" || !isOneOf(*option.Value, shellOptions)) {
			r.doubt(option.Name + " " + option.Value.String() + " is not a listed option of " + r.name)
		}
	}
	return line
}

// shellOnInput follows a shell that takes its commands from its standard input.
func (r *run) shellOnInput(dialect Dialect, args []value.Value) {
	if r.Stdin == nil {
		r.interactive()
		return
	}
	// Any of the commands could read on, and leave the shell to resume in the middle of a line.
	r.doubt(r.name + " runs whatever it is fed")
	commands := r.input()
	r.Stdin = value.Redirected(value.Value{Taint: commands.Taint})
	r.suspect(commands, dialect, args)
}

// interpret follows text that a shell would run.
func (r *run) interpret(text value.Value, dialect Dialect, args []value.Value) {
	if !text.Known() {
		r.doubt("the text that " + r.name + " would run is not known until then")
	}
	r.follow(text, dialect, args)
}

// suspect follows shell text for what is evident in it, though it proves nothing.
func (r *run) suspect(text value.Value, dialect Dialect, args []value.Value) {
	r.doubted = true
	r.follow(text, dialect, args)
}

func (r *run) follow(text value.Value, dialect Dialect, args []value.Value) {
	r.code(text)
	if text.Text != "" {
		defer r.trace.Veil(r.Source, text)()
		r.out = r.Shell.Interpret(text.Text, dialect, r.with(args))
		r.taint |= r.out.Taint
	}
}

// script records that a file is run, and returns what the command has put in it.
func (r *run) script(path value.Value) value.Value {
	content := r.trace.Peek(r.Dir, path)
	switch {
	case namesStdin(path):
		content = r.input()
	case path.Form == value.Pipe:
		content = r.read(path)
	default:
		r.trace.Bind(r.site, path)
		r.taint |= r.mention(path)
	}
	r.code(content)
	return content
}

// code notes that text is run.
func (r *run) code(text value.Value) {
	if text.Taint.Has(value.Downloaded) {
		r.flag(action.Downloaded, "it would run code that comes straight from the network")
	} else if text.Taint.Has(value.Typed) {
		r.interactive()
	}
}
