package program

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A run is a call while a model works out what it does.
type run struct {
	Call
	trace   *trace.Trace
	catalog table
	site    trace.Site

	name string        // the program, as notes call it
	args []value.Value // what follows its name

	execute action.Effect
	claim   claim
	doubted bool        // the claim does not hold
	taint   value.Taint // of all that the program has taken in
	out     value.Value
	origin  action.Span // where the command spells out the standard input
}

// A claim is how completely a model accounts for a program, unless it has a doubt.
type claim uint8

const (
	unproven    claim = iota
	onlyReads         // it does nothing but the reads recorded
	modelled          // it does nothing but the reads and changes recorded
	transparent       // it does nothing but start what has been followed
)

// as applies the model of the named program.
func (r *run) as(name string, args []value.Value) {
	r.name, r.args = name, args
	m, exact := r.catalog.find(name)
	switch {
	case len(args) == 1 && slices.Contains(versionFlags[name], args[0].Text) && args[0].Known():
		r.claim = onlyReads
	case len(args) == 1 && args[0].Is("--help") && exact && explainsItself(name, m):
		r.claim = onlyReads
	case m != nil:
		r.doubted = r.doubted || !exact
		m.apply(r)
	default:
		r.unlisted()
		r.mayRewrite(args)
	}
	r.followOptions(name, args)
	r.needsHost(name, args)
}

// delegate notes what is evident of a program that this one runs in a way of its own.
func (r *run) delegate(args []value.Value) {
	if len(args) == 0 || !args[0].Likely() || !r.trace.Enter() {
		return
	}
	defer r.trace.Leave()
	r.doubted = true
	r.trace.Command(value.Line(args))
	name, _, _ := strings.Cut(baseName(args[0].Text), "@")
	r.as(name, args[1:])
}

// start follows a command that this program starts, and passes on its output.
func (r *run) start(call Call) {
	if r.trace.Enter() {
		defer r.trace.Leave()
		// This program may fail before it starts that one, and then nothing is printed.
		if r.out = r.Shell.Run(call); r.out.Known() {
			r.out = r.out.Blur()
		}
	}
}

// with returns this call with other words.
func (r *run) with(args []value.Value) Call {
	call := r.Call
	call.Args = args
	return call
}

func (r *run) finish(mark int) {
	for i := range r.Args {
		if arg := &r.Args[i]; arg.Form == value.Listed && r.claim != transparent && !r.doubted {
			r.trace.Vet(r.site, arg.Listing)
		}
	}
	switch {
	case r.doubted || len(r.execute.Traits) > 0 || r.claim == unproven:
		r.out = r.out.Blur()
		r.bindHanded()
	case r.claim == transparent:
		return
	case r.claim == onlyReads:
		r.mark(action.Reader)
		r.out.Origin = cmp.Or(r.out.Origin, r.origin)
	case r.claim == modelled:
		r.mark(action.Modelled)
	}
	// The box and undo make up for what it destroys here, and not for what it destroys elsewhere.
	if r.execute.Has(action.Destructive) {
		r.trace.Brand(mark, r.site, action.Destructive)
	}
	r.trace.Insert(mark, r.site, r.execute)
}

// doubt withdraws any claim. The first reason given is the one that a person sees.
func (r *run) doubt(why string) {
	r.doubted = true
	if r.execute.Note == "" {
		r.execute.Note = why
	}
}

func (r *run) mark(trait action.Trait) { r.execute = r.execute.With(trait) }

// flag marks the run with a trait, and says why.
func (r *run) flag(trait action.Trait, why string) {
	r.mark(trait)
	r.doubted, r.execute.Note = true, why
}

// parse reads the arguments against a complete list of harmless options,
// and records the files that the options name.
func (r *run) parse(spec flags.Spec) *flags.Line { return r.account(spec.Parse(r.args)) }

func (r *run) account(line *flags.Line) *flags.Line {
	if stray := line.Stray; stray != nil {
		r.doubtWord(*stray)
	}
	r.optionFiles(line)
	return line
}

func (r *run) doubtWord(word value.Value) {
	if word.Known() {
		flag, _, _ := strings.Cut(word.Text, "=")
		r.doubt(value.Of(flag).String() + " is not a listed flag of " + r.name)
	} else {
		r.doubt(word.String() + " is not known until the command runs, and could be a flag of " + r.name)
	}
}

func (r *run) optionFiles(line *flags.Line) {
	for _, option := range line.Options {
		if option.Role == flags.Input && option.Value != nil {
			r.read(*option.Value)
		}
	}
}

// outputs records the files that the options say to write. Call it after the reads.
func (r *run) outputs(line *flags.Line) {
	for _, option := range line.Options {
		if option.Role == flags.Output && option.Value != nil && !option.Value.Is("-") {
			r.write(*option.Value, trace.Manner{})
		}
	}
}

// input returns what the program would read from its standard input.
func (r *run) input() value.Value {
	content := r.Stdin.Take(r.Source)
	r.taint, r.origin = r.taint|content.Taint, content.Origin
	return content
}

var outputStreams = words("/dev/null /dev/stdout /dev/stderr")

func namesStdin(path value.Value) bool {
	return path.Is("-") || path.Is("/dev/stdin") || path.Is("/dev/fd/0")
}

// read records a read of a file, or of the standard input for "-".
func (r *run) read(path value.Value) value.Value {
	if namesStdin(path) {
		return r.input()
	}
	content := r.trace.Read(r.site, path)
	r.taint |= content.Taint
	return content
}

// readAll reads the files, or else the standard input. It returns the content if there is just one.
func (r *run) readAll(paths []value.Value) (content value.Value) {
	if mayBeNone(paths) {
		content = r.input()
	}
	if len(paths) == 0 && r.Stdin == nil {
		r.taint |= value.Typed
	}
	for _, path := range paths {
		content = r.read(path)
	}
	if len(paths) > 1 {
		return value.Value{}
	}
	return content
}

func (r *run) search(path value.Value, how action.Search) {
	if namesStdin(path) {
		r.input()
		return
	}
	r.taint |= r.trace.Search(r.site, path, how)
}

// write records a write of something made from what the program has taken in.
func (r *run) write(path value.Value, how trace.Manner) {
	content := value.Value{Taint: r.taint}
	// To an unproven program the input may be code, which must stay readable.
	if r.claim != unproven && !r.doubted {
		content.Origin = r.origin
	}
	r.put(path, how, content)
}

func (r *run) put(path value.Value, how trace.Manner, content value.Value) {
	if r.claim == onlyReads && !isOneOf(path, outputStreams) {
		r.claim = modelled
	}
	r.trace.Write(r.site, path, how, content)
}

// reveal records a read of a secret that is not a file.
func (r *run) reveal(target, why string, taint value.Taint) {
	r.taint |= taint
	r.trace.Add(r.site, action.Effect{Kind: action.Secret, Target: target, Note: why})
}

func (r *run) revealEnvironment() {
	r.taint |= value.Secret
	r.trace.Add(r.site, WholeEnvironment())
}

// connect records a use of the network, into which the given taint flows.
func (r *run) connect(host string, sent value.Taint, traits ...action.Trait) {
	r.trace.Connect(r.site, host, sent, traits...)
}

// mayBeNone reports whether the words could come to no word at all.
func mayBeNone(words []value.Value) bool {
	return !slices.ContainsFunc(words, func(word value.Value) bool { return !word.Splits })
}

// orHere adds the present folder where a program would fall back on it.
func orHere(paths []value.Value) []value.Value {
	if mayBeNone(paths) {
		return append(slices.Clip(paths), value.Of("."))
	}
	return paths
}

// enter returns the folder that a program reaches from dir by changing to path.
func (r *run) enter(dir string, path value.Value) string {
	if path.Is("") {
		return dir
	}
	folder, _ := r.trace.Resolve(dir, path)
	return folder
}

// below returns the path of name in a folder.
func below(folder value.Value, name string) value.Value {
	return value.Concat(folder, value.Of(string(filepath.Separator)+name))
}

func words(list string) []string { return strings.Fields(list) }

func isOneOf(word value.Value, list []string) bool {
	return word.Known() && slices.Contains(list, word.Text)
}
