package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// textFlags take words for people to read, or names to leave alone.
var textFlags = words(`--message --title --body --description --notes --grep --exclude --exclude-dir --ignore --ignore-pattern`)

// A handed word is an argument, or the part of one, that a program may take for a path.
type handed struct {
	flag string // the flag that it belongs to, or the word before it
	path value.Value
}

// handedIn returns what may be paths among arguments whose meaning is not known.
func handedIn(args []value.Value) (all []handed) {
	for i, arg := range args {
		h := handed{path: arg}
		start := arg.Start()
		if name, _, attached := strings.Cut(start, "="); attached {
			h = handed{name, arg.From(len(name) + 1)}
		} else if len(start) > len("-f") && start[0] == '-' && start[1] != '-' {
			h = handed{start[:2], arg.From(2)}
		} else if i > 0 {
			h.flag = args[i-1].Text
		}
		if strings.HasPrefix(h.path.Start(), "@") {
			h.path = h.path.From(1)
		}
		if !slices.Contains(textFlags, h.flag) {
			all = append(all, h)
		}
	}
	return all
}

// bindHanded binds an approval of an unproven program to the files that it is
// given, and notes a path into Writ's state, which may be a socket.
func (r *run) bindHanded() {
	for _, h := range handedIn(r.Args[1:]) {
		// A test runner takes FILE::NAME.
		h.path.Text, _, _ = strings.Cut(h.path.Text, "::")
		file, ok := r.fileOf(h.path)
		switch {
		case !ok:
		case r.isPrivate(file):
			r.trace.Read(r.site, h.path)
		default:
			r.bindIfFile(value.Of(file))
		}
	}
}

// fileOf resolves a word that may not be a path at all.
func (r *run) fileOf(word value.Value) (string, bool) {
	if word.MayBeFlag() || len(word.Text) > maxMention || r.trace.Hurried() && !action.SecretPath(word.Text) {
		return "", false
	}
	return r.trace.Resolve(r.Dir, word)
}

func (r *run) bindIfFile(path value.Value) {
	if r.trace.IsRegular(r.Dir, path) {
		r.trace.Bind(r.site, path)
	}
}

// mayRewrite notes the hook settings among the files that a program is given.
// It may only read them, so this is for a person to judge.
func (r *run) mayRewrite(args []value.Value) {
	for _, h := range handedIn(args) {
		if file, ok := r.fileOf(h.path); ok && r.trace.IsRegular("", value.Of(file)) {
			r.trace.Threaten(r.site, h.path, r.name+" is given this file, and may change it")
		}
	}
}

// A moduleSystem is how a language finds the files behind a name.
type moduleSystem struct {
	dotted   bool     // a.b stands for a/b
	suffixes []string // what it tries after the name
	loads    []string // flags that name one more module
}

var (
	pythonModules = moduleSystem{dotted: true, suffixes: words(".py /__init__.py /__main__.py")}
	nodeModules   = moduleSystem{
		suffixes: words(".js .cjs .mjs .ts .json /package.json /index.js /index.ts"),
		loads:    words("-r --require --import --loader"),
	}
	rubyModules = moduleSystem{suffixes: words(".rb"), loads: words("-r")}
)

// files returns where a name may be found.
func (m moduleSystem) files(name value.Value) (files []value.Value) {
	if !name.Known() || name.MayBeFlag() || name.Text == "" || len(name.Text) > maxMention {
		return nil
	}
	if m.dotted && !strings.Contains(name.Text, "/") && name.Text[0] != '.' {
		name.Text = strings.ReplaceAll(name.Text, ".", "/")
	}
	for _, suffix := range m.suffixes {
		files = append(files, value.Of(name.Text+suffix))
	}
	return files
}

// bind binds the files that are there. One made later joins the list, and so voids a grant too.
func (m moduleSystem) bind(r *run, names ...value.Value) {
	for _, name := range names {
		for _, file := range m.files(name) {
			if !r.trace.Hurried() {
				r.bindIfFile(file)
			}
		}
	}
}
