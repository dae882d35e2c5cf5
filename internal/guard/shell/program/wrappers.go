package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A wrapper is a program whose job is to start the command that follows it.
type wrapper struct {
	flags flags.Spec
	skip  int // operands that come before the command

	transparent bool     // with the listed flags, it does nothing else
	privileged  bool     // the command runs as another user
	shell       []string // flags whose value is a command for a shell
	joins       bool     // the operands are joined into a command for a shell
	opensShell  bool     // with no command, it starts a shell
}

var wrappers = table{
	"env":      rule(env),
	"xargs":    rule(xargs),
	"parallel": rule(parallel),

	"timeout gtimeout": wrapper{transparent: true, skip: 1, flags: flags.List("-v -ks= --foreground --preserve-status --verbose --kill-after= --signal=")},
	"nice":             wrapper{transparent: true, flags: flags.List("-# -n= --adjustment=")},
	"time":             wrapper{transparent: true, flags: flags.List("-lpv -f=* -o=> --portability --verbose --format=* --output=>")},
	"stdbuf":           wrapper{transparent: true, flags: flags.List("-ioe= --input= --output= --error=")},
	"ionice":           wrapper{transparent: true, flags: flags.List("-t -cn= --class= --classdata=")},
	"nohup":            wrapper{transparent: true},

	"setsid caffeinate unbuffer chronic busybox toybox rlwrap valgrind": wrapper{},

	"taskset chrt":    wrapper{skip: 1},
	"strace ltrace":   wrapper{flags: flags.List("-eps= -o=>")},
	"xvfb-run":        wrapper{flags: flags.List("-ns=*")},
	"flock":           wrapper{skip: 1, shell: words("-c --command"), flags: flags.List("-wE= -c=* --command=*")},
	"watch":           wrapper{joins: true, flags: flags.List("-n= --interval=")},
	"script":          wrapper{skip: 1, opensShell: true, shell: words("-c --command"), flags: flags.List("-c=* --command=*")},
	"unshare nsenter": wrapper{opensShell: true, flags: flags.List("-t= --target=")},

	"sudo doas pkexec run0": wrapper{privileged: true, flags: flags.List("-ugpCDhrtTU= --user= --group= --prompt= --chdir= --host=")},
	"su runuser":            wrapper{privileged: true, skip: 1, opensShell: true, shell: words("-c --command"), flags: flags.List("-c=* -gs= --command=*")},
	"chroot":                wrapper{privileged: true, skip: 1, opensShell: true},
}

func (w wrapper) apply(r *run) {
	line := w.flags.ParseLeading(r.args)
	if w.transparent {
		r.claim = transparent
		r.account(line)
	}
	if w.privileged {
		r.flag(action.Privileged, r.name+" runs a command as another user")
	}
	r.outputs(line)
	skipped := line.Operands[:min(w.skip, len(line.Operands))]
	if slices.ContainsFunc(skipped, func(word value.Value) bool { return word.Splits }) {
		r.doubt("where the command begins is not known until it runs")
	}
	call := r.with(line.Operands[len(skipped):])
	if w.privileged {
		call = r.assignments(call.Args)
	}
	// These take their command wherever it stands; the others leave later flags to theirs.
	var commands []value.Value
	if w.shell != nil {
		commands = w.flags.Parse(r.args).Values(w.shell...)
	}
	switch {
	case len(commands) > 0:
		r.suspect(commands[0], Bash, nil)
	case w.joins:
		r.suspect(value.Join(call.Args, " "), Bash, nil)
	case len(call.Args) > 0:
		r.start(call)
	case w.opensShell || w.privileged && line.Has("-i", "-s", "--login", "--shell"):
		r.shellOnInput(Bash, nil)
	default:
		r.claim = unproven
	}
}

var xargsFlags = flags.List(`-0rtx -dILnPs= -i=? -a=< --null --no-run-if-empty --verbose --delimiter= --replace=?
	--max-args= --max-procs= --max-chars= --arg-file=<`)

// maxItems is how many known items xargs is followed through.
const maxItems = 256

func xargs(r *run) {
	r.claim = transparent
	line := r.account(xargsFlags.ParseLeading(r.args))
	command := line.Operands
	if len(command) == 0 {
		command = []value.Value{value.Of("echo")}
	}
	marker, replaces := line.Last("-I", "-i", "--replace")
	if !replaces && line.Has("-i", "--replace") {
		marker, replaces = value.Of("{}"), true
	}
	if replaces && (!marker.Known() || marker.Text == "" || line.Has("-n", "--max-args", "-L")) {
		r.doubt("how xargs builds the command is not known")
		replaces = marker.Text != ""
	}
	items := xargsItems(line, r.input(), replaces)
	for _, batch := range xargsBatches(line, items, replaces) {
		call := r.with(slices.Concat(command, batch))
		if replaces {
			batch[0].Splits = false
			call.Args = substitute(command, marker.Text, batch[0])
		}
		call.Stdin = value.Redirected(value.Of(""))
		r.start(call)
		r.taint |= r.out.Taint
	}
	if r.out.Form != value.Listed || len(items) != 1 {
		r.out = r.out.Blur()
	}
}

// xargsItems cuts the input into arguments.
func xargsItems(line *flags.Line, in value.Value, byLine bool) []value.Value {
	nul, breaks := line.Has("-0", "--null"), " \t\r\v\f'\"\\"
	delimiter, delimited := line.Last("-d", "--delimiter")
	if nul || delimited {
		breaks, byLine = "", true
	}
	if line.Has("-a", "--arg-file", "-L", "-s", "--max-chars") || delimited && (nul || !delimiter.Is(`\n`) && !delimiter.Is("\n")) {
		in = in.Blur()
	}
	var fields []string
	switch {
	case !in.Likely() || len(in.Text) > maxItems*maxMention/16:
	case nul:
		fields = strings.Split(strings.TrimSuffix(in.Text, "\x00"), "\x00")
	case byLine:
		fields = strings.Split(strings.TrimSuffix(in.Text, "\n"), "\n")
	default:
		fields = strings.FieldsFunc(in.Text, func(c rune) bool { return strings.ContainsRune(" \t\n", c) })
	}
	if len(fields) == 0 || len(fields) > maxItems {
		item := in.Items(nul, breaks)
		item.Splits = true
		return []value.Value{item}
	}
	items := make([]value.Value, len(fields))
	for i, field := range fields {
		if items[i] = in.Derive(field); strings.ContainsAny(field, breaks) {
			items[i] = items[i].Blur()
		}
		items[i].Splits, items[i].Covers = !items[i].Known(), in.Covers
	}
	return items
}

// xargsBatches groups the items by the run of the command that gets them.
func xargsBatches(line *flags.Line, items []value.Value, singly bool) [][]value.Value {
	size := len(items)
	if limit, limited := line.Last("-n", "--max-args"); singly {
		size = 1
	} else if n, err := strconv.Atoi(limit.Text); limited && limit.Known() && err == nil && n > 0 {
		size = n
	} else if limited {
		return [][]value.Value{{{Splits: true, Taint: value.TaintOf(items)}}}
	}
	return slices.Collect(slices.Chunk(items, size))
}

var parallelFlags = flags.List("-jnNP= --jobs=")

// parallel is followed only where its items are spelled out after ":::".
func parallel(r *run) {
	r.unlisted()
	operands := parallelFlags.ParseLeading(r.args).Operands
	end := slices.IndexFunc(operands, func(word value.Value) bool { return word.Is(":::") })
	if end <= 0 {
		return
	}
	command := value.Join(operands[:end], " ")
	if !strings.Contains(command.Text, "{") {
		command = value.Concat(command, value.Of(" {}"))
	}
	for _, item := range operands[end+1 : min(len(operands), end+1+maxItems)] {
		r.suspect(command.Derive(strings.ReplaceAll(command.Text, "{}", `"$1"`)), Bash, []value.Value{r.Args[0], item})
	}
}
