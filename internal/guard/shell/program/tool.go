package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A tool is a program with subcommands. Writ proves nothing of it, but knows what some evidently do.
type tool struct {
	flags     flags.Spec // the flags that take a value
	always    deed
	verbs     verbs
	offline   []string // flags with which it stays off the network
	script    string   // the ending of the scripts that it can run in place of a command
	manifests []string // files in its folder that say what it runs
}

// A deed is a set of things that a subcommand evidently does.
type deed uint16

const (
	connects deed = 1 << iota
	changesRemote
	sendsFiles
	destroys
	needsPrivilege
	printsSecret
	printsDownload
	runsRest // its operands are another command
	prompts
	staysLocal // an exception to what the tool always does

	publishes = connects | changesRemote
	uploads   = publishes | sendsFiles
)

// verbs gives the subcommands that do each deed, between commas. One may be
// several words, in which "*" stands for any.
type verbs map[deed]string

var folderFlags = words("-C --prefix --cwd --dir --directory")

func (t tool) apply(r *run) {
	line := t.flags.Parse(r.args)
	does, length := t.deeds(line.Operands)
	if line.Has("--version", "--help") {
		does = 0
	}
	if line.Has(t.offline...) || does&staysLocal != 0 {
		does &^= uploads
	}
	t.bind(r, line)
	if does&runsRest != 0 {
		if line.Has("-y", "--yes") && r.name == "npx" {
			does |= connects
		}
		r.perform(does, line.Operands)
		if rest := t.after(r.args, length); t.script != "" && len(rest) > 0 && namesScript(rest[0], t.script) {
			r.scriptAt(rest[0])
		} else {
			r.delegate(rest)
		}
		return
	}
	r.mayRewrite(r.args)
	r.perform(does, line.Operands)
}

// deeds returns what the operands ask for, and how many of them say so.
func (t tool) deeds(operands []value.Value) (does deed, length int) {
	does = t.always
	for d, list := range t.verbs {
		for verb := range strings.SplitSeq(list, ",") {
			if n, ok := begins(operands, verb); ok {
				does, length = does|d, max(length, n)
			}
		}
	}
	return does, length
}

func begins(operands []value.Value, verb string) (length int, ok bool) {
	for word := range strings.FieldsSeq(verb) {
		if length == len(operands) || word != "*" && !operands[length].Is(word) {
			return 0, false
		}
		length++
	}
	return length, true
}

// after returns the arguments from the first operand that follows a verb of so many words.
func (t tool) after(args []value.Value, length int) []value.Value {
	args = t.flags.ParseLeading(args).Operands
	for ; length > 0 && len(args) > 0; length-- {
		args = t.flags.ParseLeading(args[1:]).Operands
	}
	return args
}

func (t tool) bind(r *run, line *flags.Line) {
	if len(t.manifests) == 0 {
		return
	}
	site := r.site
	for _, folder := range line.Values(folderFlags...) {
		site.Dir = r.enter(site.Dir, folder)
	}
	for _, named := range line.Values("-f", "--file", "--makefile", "--justfile") {
		r.script(named)
	}
	for _, manifest := range t.manifests {
		r.trace.Bind(site, value.Of(manifest))
	}
}

func (r *run) perform(does deed, operands []value.Value) {
	sent := (r.taint | r.input().Taint) & value.Secret
	if slices.ContainsFunc(operands, func(word value.Value) bool { return word.Is("login") || word.Is("auth") }) {
		sent = 0
	}
	given := r.unlisted()
	// With a remote source first, the local path is where the copy lands.
	if fetches := len(operands) > 1 && strings.Contains(operands[len(operands)-2].Text, ":"); does&sendsFiles != 0 && !fetches {
		sent |= given
	}
	switch {
	case does&changesRemote != 0:
		r.connect("", sent, action.Publishes)
	case does&connects != 0:
		r.connect("", sent)
	}
	if does&destroys != 0 {
		r.flag(action.Destructive, r.name+" would discard something that may have no other copy")
	}
	if does&needsPrivilege != 0 {
		r.flag(action.Privileged, r.name+" would change the system itself")
	}
	if does&prompts != 0 && r.Stdin == nil {
		r.interactive()
	}
	if does&printsSecret != 0 {
		r.reveal(r.name, "it prints a stored secret", value.Secret)
	}
	if does&printsDownload != 0 {
		r.taint |= value.Downloaded
	}
}

// A formatter overwrites the devices that it is given.
type formatter struct {
	looks []string // arguments with which it only looks
	needs []string // if any are listed, it only looks without one of them
}

func (f formatter) apply(r *run) {
	given := func(list []string) bool {
		return slices.ContainsFunc(r.args, func(arg value.Value) bool { return isOneOf(arg, list) })
	}
	if r.unlisted(); given(f.looks) || given([]string{"--version", "--help"}) || f.needs != nil && !given(f.needs) {
		return
	}
	r.flag(action.Destructive, r.name+" overwrites a disk")
	for _, arg := range r.args {
		if strings.HasPrefix(arg.Text, "disk") {
			arg = value.Concat(value.Of("/dev/"), arg)
		}
		if strings.HasPrefix(arg.Text, "/dev/") || !arg.Known() {
			r.write(arg, trace.Manner{})
		}
	}
}

// goTool adds that go run starts the program whose package it names.
func goTool(r *run) {
	goCommand.apply(r)
	if len(r.args) == 0 || !r.args[0].Is("run") {
		return
	}
	rest := goCommand.after(r.args, 1)
	for len(rest) > 1 && strings.HasSuffix(rest[0].Text, ".go") && strings.HasSuffix(rest[1].Text, ".go") {
		r.script(rest[0])
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return
	}
	folder, _, versioned := strings.Cut(strings.TrimSuffix(rest[0].Text, "/..."), "@")
	if versioned {
		r.connect("", 0)
	}
	if strings.HasSuffix(folder, ".go") {
		r.script(rest[0])
		folder += "/.."
	}
	for _, entry := range r.trace.Entries(r.Dir, value.Of(folder)) {
		if strings.HasSuffix(entry.Name(), ".go") && !strings.HasSuffix(rest[0].Text, ".go") {
			r.trace.Bind(r.site, below(value.Of(folder), entry.Name()))
		}
	}
	if name := baseName(r.enter(r.Dir, value.Of(folder))); guards[name] != nil {
		r.delegate(slices.Concat([]value.Value{value.Of(name)}, rest[1:]))
	}
}

// scriptRunner covers deno and bun, which are both tools and interpreters.
func scriptRunner(t tool) rule {
	return func(r *run) {
		operands := t.flags.Parse(r.args).Operands
		if len(operands) > 0 && operands[0].Is("run") {
			operands = operands[1:]
		}
		switch {
		case len(r.args) == 0 && r.Stdin == nil:
			r.interactive()
		case len(operands) == 0:
			r.code(r.input())
		case strings.Contains(operands[0].Text, ".") || namesScript(operands[0], ".ts"):
			r.scriptAt(operands[0])
		}
		t.apply(r)
	}
}

func isURL(word value.Value) bool {
	return strings.HasPrefix(word.Start(), "http://") || strings.HasPrefix(word.Start(), "https://")
}

func namesScript(word value.Value, ending string) bool {
	return isURL(word) || namesStdin(word) || word.Form == value.Pipe || strings.HasSuffix(word.Text, ending)
}

// scriptAt records the run of a script that may be given by its URL.
func (r *run) scriptAt(place value.Value) {
	if !isURL(place) {
		r.script(place)
		return
	}
	r.connect(hostOf(place), 0)
	r.code(value.Value{Taint: value.Downloaded})
}
