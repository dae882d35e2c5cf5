package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/script"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// filters are the readers that take a script.
var filters = table{
	"sed gsed":           rule(sed),
	"awk gawk mawk nawk": rule(awk),
	"jq":                 rule(jq),
}

var sedFlags = flags.List(`-nErsuz -e=* -f=< -iI=? --quiet --silent --regexp-extended --separate --unbuffered --null-data
	--posix --sandbox --debug --follow-symlinks --expression=* --file=< --in-place=?`)

func sed(r *run) {
	r.claim = onlyReads
	// BSD gives -i its suffix in a word of its own, which is nearly always empty.
	if i := slices.IndexFunc(r.args, func(arg value.Value) bool { return arg.Is("") }); i > 0 && r.args[i-1].Is("-i") {
		r.args = slices.Delete(slices.Clone(r.args), i, i+1)
	}
	line := r.parse(sedFlags)
	scripts, paths := line.Values("-e", "--expression"), line.Operands
	if line.Has("-f", "--file") {
		r.scriptFiles(line.Values("-f", "--file"))
	} else if len(scripts) == 0 && len(paths) > 0 {
		scripts, paths = paths[:1], paths[1:]
	}
	for _, option := range line.Options {
		if option.Late {
			r.doubt("BSD sed would take the operand before " + option.Name + " for its script")
		}
	}
	r.distrustIndex(paths)
	r.scan(value.Join(scripts, "\n"), script.Sed)
	r.readAll(paths)
	if line.Has("-i", "-I", "--in-place") {
		suffix, _ := line.Last("-i", "-I", "--in-place")
		r.editInPlace(paths, suffix)
	}
}

// editInPlace records edits that may keep each old file under a suffix.
func (r *run) editInPlace(paths []value.Value, suffix value.Value) {
	r.claim = max(r.claim, modelled)
	if strings.ContainsAny(suffix.Text, "*/") || !suffix.Known() && suffix != (value.Value{}) {
		r.doubt("the backup could go anywhere")
	}
	for _, path := range paths {
		r.trace.Bind(r.site, path)
		r.write(path, trace.Manner{})
		if suffix.Text != "" {
			r.write(value.Concat(path, suffix), trace.Manner{})
		}
	}
}

var awkFlags = flags.List("-F=* -v= -f=< -i= --field-separator=* --assign= --posix")

func awk(r *run) {
	r.claim = onlyReads
	line := r.account(awkFlags.ParseLeading(r.args))
	operands := line.Operands
	if line.Has("-f") {
		r.scriptFiles(line.Values("-f"))
	} else if len(operands) > 0 {
		r.scan(operands[0], script.Awk)
		operands = operands[1:]
	}
	for _, assignment := range line.Values("-v", "--assign") {
		if name, _, found := strings.Cut(assignment.Start(), "="); !found || strings.Contains(name, "ARG") {
			r.doubt("-v " + assignment.String() + " could change which files awk reads")
		}
	}
	// An operand such as n=1 is an assignment, so the standard input may be read after all.
	r.input()
	r.readAll(operands)
	if line.Has("-i") {
		r.doubt("-i loads an extension")
		r.editInPlace(operands, value.Value{})
	}
}

var jqFlags = flags.List(`-acCejMnrRsS -f --arg== --argjson== --slurpfile== --rawfile== --indent= --from-file
	--ascii-output --color-output --compact-output --exit-status --join-output --monochrome-output --null-input
	--raw-input --raw-output --raw-output0 --seq --slurp --sort-keys --stream --tab --unbuffered`)

func jq(r *run) {
	r.claim = onlyReads
	line := r.parse(jqFlags)
	for _, path := range line.Values("--slurpfile", "--rawfile") {
		r.read(path)
	}
	paths := line.Operands
	if len(paths) > 0 {
		if line.Has("-f", "--from-file") {
			r.scriptFiles(paths[:1])
		} else {
			r.scan(paths[0], script.Jq)
		}
		paths = paths[1:]
	}
	r.readAll(paths)
}

func (r *run) scriptFiles(paths []value.Value) {
	r.doubt("the script of " + r.name + " is in a file")
	for _, path := range paths {
		r.script(path)
	}
}

// scan records all that a script reaches.
func (r *run) scan(text value.Value, scanner func(string) script.Reach) {
	if !text.Known() {
		r.doubt("the script of " + r.name + " is not known until the command runs")
		return
	}
	r.trace.Spend(len(text.Text))
	r.reach(scanner(text.Text))
}

func (r *run) reach(reach script.Reach) {
	if reach.Doubt != "" {
		r.doubt("the script of " + r.name + " " + reach.Doubt)
	}
	if reach.Environment {
		r.revealEnvironment()
	}
	for _, path := range reach.Reads {
		r.read(value.Of(path))
	}
	for _, path := range reach.Writes {
		r.write(value.Of(path), trace.Manner{})
	}
	for _, path := range reach.Deletes {
		r.trace.Delete(r.site, value.Of(path), true)
	}
	for _, command := range reach.Commands {
		r.suspect(value.Guess(command), Bash, nil)
	}
}
