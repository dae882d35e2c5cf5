package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// harmlessExports are the variables that cannot make a program run or read
// anything else, each with a test of its value.
var harmlessExports = byName(map[string]func(string) bool{
	"LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME": func(locale string) bool {
		// Other encodings change where a shell sees a word end.
		name, encoding, _ := strings.Cut(strings.ToLower(locale), ".")
		return isWord(name) && (name == "c" || name == "posix" || encoding == "utf-8" || encoding == "utf8")
	},
	"PAGER GIT_PAGER": func(pager string) bool { return pager == "" || pager == "cat" },
	"TZ": func(zone string) bool {
		return !strings.HasPrefix(zone, "/") && isWord(strings.ReplaceAll(zone, "/", ""))
	},
	`TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE CI GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT
	PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED RUST_BACKTRACE CARGO_TERM_COLOR CGO_ENABLED GOOS GOARCH`: isWord,
})

func isWord(text string) bool {
	return text == "" || value.Plain(text) && !strings.ContainsAny(text, "/.:")
}

// Export records that a variable is handed to programs, unless that is known to be harmless.
func Export(t *trace.Trace, source string, v Variable) {
	if harmless := harmlessExports[v.Name]; harmless == nil || !v.Value.Known() || !harmless(v.Value.Text) {
		Unsettle(t, source, v.Name)
	}
}

// Unsettle records a change to a variable that programs or the shell may obey.
func Unsettle(t *trace.Trace, source, name string) {
	t.Add(trace.Site{Source: source}, action.Effect{
		Kind: action.Unknown, Target: "$" + name, Note: "setting " + name + " could change what a program does",
	})
}

// assignments takes the NAME=VALUE words that env and sudo accept before a command.
func (r *run) assignments(args []value.Value) Call {
	call := r.with(args)
	call.Env = slices.Clip(call.Env)
	for len(call.Args) > 0 {
		name, _, found := strings.Cut(call.Args[0].Start(), "=")
		if !found {
			break
		}
		if call.Args[0].Splits {
			r.doubtWord(call.Args[0])
		}
		variable := Variable{name, call.Args[0].From(len(name) + 1)}
		Export(r.trace, r.Source, variable)
		call.Env, call.Args = append(call.Env, variable), call.Args[1:]
	}
	return call
}

var envFlags = flags.List("-i0v --ignore-environment --null -u= --unset= -C= --chdir= -S=* --split-string=*")

func env(r *run) {
	line := r.account(envFlags.ParseLeading(r.args))
	operands := line.Operands
	cleared := line.Has("-i", "--ignore-environment")
	if len(operands) > 0 && operands[0].Is("-") {
		operands, cleared = operands[1:], true
	}
	if cleared || line.Has("-u", "--unset") {
		r.trace.Unknown(trace.Site{Source: r.Source}, "removing variables could change what a program does")
	}
	r.claim = transparent
	call := r.assignments(operands)
	if dir, ok := line.Last("-C", "--chdir"); ok {
		call.Dir = r.enter(r.Dir, dir)
	}
	switch split := line.Values("-S", "--split-string"); {
	case len(split) > 0:
		r.doubt("env -S splits words by rules of its own")
		r.suspect(value.Join(append(split, call.Args...), " "), Bash, nil)
	case len(call.Args) > 0:
		r.start(call)
	case !cleared:
		r.claim = unproven
		r.revealEnvironment()
	}
}

var printenvFlags = flags.List("-0 --null")

func printenv(r *run) {
	r.claim = onlyReads
	names := r.parse(printenvFlags).Operands
	if len(names) == 0 {
		r.revealEnvironment()
	}
	for _, name := range names {
		if !name.Known() {
			r.revealEnvironment()
		} else if action.SecretVariable(name.Text) {
			r.reveal("$"+name.Text, "", value.Credential)
		} else if e, private := Disclosure(r.trace.Scene, name.Text); private {
			r.trace.Add(r.site, e)
		} else if text, seen := r.trace.Scene.Env[name.Text]; seen {
			r.out = value.Guess(text)
		}
	}
}
