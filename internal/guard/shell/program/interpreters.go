package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/script"
	"github.com/writ/writ/internal/guard/shell/value"
)

var interpreters = table{
	"bash":        shell{dialect: Bash, followed: true},
	"zsh":         shell{dialect: Zsh, followed: true},
	"sh dash ash": shell{dialect: POSIX, followed: true},

	"ksh mksh rbash yash fish csh tcsh": shell{},

	"python pypy ipython": interpreter{
		inline: words("-c"), modules: pythonModules, module: "-m", prompt: "-i",
		flags: flags.List("-cm=* -WX= --check-hash-based-pycs="),
	},
	"node nodejs tsx ts-node": interpreter{
		inline: words("-e -p --eval --print"), modules: nodeModules, prompt: "-i", batch: words("--test --run --check -c"),
		flags: flags.List("-ep=* -rC= --eval=* --print=* --require= --import= --loader= --conditions= --env-file=<"),
	},
	"perl":               interpreter{inline: words("-e -E"), inPlace: "-i", flags: flags.List("-eE=* -I= -iFMmx=?")},
	"ruby irb":           interpreter{inline: words("-e"), modules: rubyModules, inPlace: "-i", flags: flags.List("-e=* -CIr= -iFWx=?")},
	"php":                interpreter{inline: words("-r"), prompt: "-a", batch: words("-S -l -m -i"), flags: flags.List("-r=* -cdSt=")},
	"lua luajit":         interpreter{inline: words("-e"), prompt: "-i", flags: flags.List("-e=* -l=")},
	"R Rscript julia":    interpreter{inline: words("-e"), flags: flags.List("-e=*")},
	"osascript":          interpreter{inline: words("-e"), flags: flags.List("-e=* -l=")},
	"pwsh powershell":    interpreter{inline: words("-c -C"), flags: flags.List("-cC=*")},
	"tclsh expect guile": interpreter{inline: words("-c"), flags: flags.List("-c=*")},
	"ghci iex erl":       interpreter{batch: words("-e -n")},
	"jshell scala":       interpreter{},

	"vi vim nvim view ex ed nano pico emacs": editor{writes: true, batch: words("--batch -batch --headless -es -Es")},
	"gdb lldb":                               editor{batch: words("--batch -batch -b")},
	"sqlite3 duckdb":                         rule(database),
	"tmux screen":                            rule(multiplexer),
}

var infoFlags = words("--version -version --help -h -V -v")

func (r *run) interactive() {
	r.flag(action.Interactive, r.name+" would take commands later, which no hook sees")
}

// An interpreter runs a language that Writ does not follow.
type interpreter struct {
	flags   flags.Spec // the flags that take a value
	inline  []string   // flags whose value is code
	module  string     // the flag that names a module to run
	prompt  string     // the flag that asks for a prompt
	inPlace string     // the flag that has it edit its operands
	batch   []string   // other flags with which it needs no script
	modules moduleSystem
}

// evaluators are how inline code would run what it reads.
var evaluators = words("exec( eval( eval< eval$ evaljoin system(")

func (p interpreter) apply(r *run) {
	final := []string{p.module}
	if p.module != "" {
		final = append(final, p.inline...)
	}
	line := p.flags.ParseLeading(r.args, final...)
	r.optionFiles(line)
	if line.Has(p.prompt) && r.Stdin == nil {
		r.interactive()
	}
	operands := line.Operands
	p.modules.bind(r, slices.Concat(line.Values(p.module), line.Values(p.modules.loads...), operands)...)
	switch module, hasModule := line.Last(p.module); {
	case hasModule:
		r.module(module, operands)
		return
	case line.Has(p.inline...):
		r.inline(value.Join(line.Values(p.inline...), "\n"))
	case len(operands) > 0:
		r.program(r.script(operands[0]))
		operands = operands[1:]
		r.mayRewrite(operands)
	case line.Has(infoFlags...) || line.Has(p.batch...):
	case r.Stdin == nil:
		r.interactive()
	default:
		r.program(r.input())
	}
	r.args = operands
	if r.unlisted(); line.Has(p.inPlace) {
		suffix, _ := line.Last(p.inPlace)
		r.editInPlace(operands, suffix)
		r.doubted = true
	}
}

func (r *run) inline(code value.Value) {
	r.program(code)
	squeezed := strings.ReplaceAll(code.Text, " ", "")
	if slices.ContainsFunc(evaluators, func(call string) bool { return strings.Contains(squeezed, call) }) {
		r.code(r.input())
	}
}

// program notes what is evident of code that the command spells out.
func (r *run) program(code value.Value) {
	if r.code(code); code.Text == "" || r.trace.Hurried() {
		return
	}
	defer r.trace.Veil(r.Source, code)()
	r.trace.Visit(len(code.Text))
	reach := script.Code(code.Text, r.trace.Scene.Home)
	r.reach(reach)
	if reach.Downloaded {
		r.code(value.Value{Taint: value.Downloaded})
	}
	for _, path := range reach.Opens {
		r.taint |= r.mention(value.Of(path))
	}
	for _, path := range reach.Suspects {
		r.trace.Threaten(r.site, value.Of(path), "the code names this file, and changes files")
	}
}

var promptModules = words("code pdb asyncio IPython")

// module follows python -m, which is another way to start several tools.
func (r *run) module(name value.Value, args []value.Value) {
	_, isTool := r.catalog[name.Text].(tool)
	switch {
	case isOneOf(name, promptModules) && r.Stdin == nil:
		r.interactive()
	case isTool:
		r.delegate(slices.Concat([]value.Value{name}, args))
	default:
		r.unlisted()
	}
}

// An editor takes commands from a terminal, and some of them start programs.
type editor struct {
	writes bool
	batch  []string // flags with which it does not wait
}

func (e editor) apply(r *run) {
	unattended := slices.ContainsFunc(r.args, func(arg value.Value) bool { return isOneOf(arg, e.batch) || isOneOf(arg, infoFlags) })
	if r.Stdin == nil && !unattended {
		r.interactive()
	}
	if r.unlisted(); e.writes {
		r.editInPlace(editorFlags.Parse(r.args).Operands, value.Value{})
		r.doubted = true
	}
}

var editorFlags = flags.List("-cSu=* --cmd=* --eval=*")

// database covers the programs that open a file of data, and prompt unless given a statement.
func database(r *run) {
	line := flags.Spec{}.Parse(r.args)
	if len(line.Operands) < 2 && r.Stdin == nil && !slices.ContainsFunc(r.args, func(arg value.Value) bool { return isOneOf(arg, infoFlags) }) {
		r.interactive()
	}
	r.unlisted()
	r.noteDataLoss()
	for _, path := range line.Operands[:min(1, len(line.Operands))] {
		if file, _ := r.trace.Resolve(r.Dir, path); r.isPrivate(file) {
			r.editInPlace([]value.Value{path}, value.Value{})
			r.doubted = true
		}
	}
}

var multiplexerQueries = words("ls list-sessions list-windows list-panes has-session capture-pane -ls -list -V -v --version")

// multiplexer covers terminals that outlive the call, and can be typed into.
func multiplexer(r *run) {
	if len(r.args) == 0 || !isOneOf(r.args[0], multiplexerQueries) {
		r.interactive()
	}
	for _, arg := range r.args {
		if strings.Contains(arg.Text, " ") {
			r.suspect(arg, Bash, nil)
		}
	}
}
