package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/value"
)

type function struct {
	declaration *syntax.FuncDecl
	frame       frame // where it was defined
	dir         string

	called, running bool
}

// shellHooks are the functions that a shell calls by itself.
var shellHooks = []string{
	"chpwd", "precmd", "preexec", "periodic", "zshexit", "zshaddhistory", "zsh_directory_name",
	"command_not_found_handle", "command_not_found_handler",
}

func (w *walker) define(f frame, declaration *syntax.FuncDecl, in worlds) outcome {
	if declaration.Name == nil {
		w.unknown(f, declaration, "a function without a name runs at once")
		return w.list(f, []*syntax.Stmt{declaration.Body}, in)
	}
	// The agent's shell may last, and then a later command would mean something else.
	name := declaration.Name.Value
	if program.Listed(name) || builtins[name] != nil || slices.Contains(shellHooks, name) || strings.HasPrefix(name, "TRAP") ||
		!syntax.ValidName(strings.ReplaceAll(name, "-", "_")) || len(in[0].bindings) >= maxBindings {
		w.unknown(f, declaration, "the function "+name+" would stand in for something that Writ relies on")
	}
	i := slices.IndexFunc(w.functions, func(known *function) bool { return known.declaration == declaration })
	if i < 0 {
		if len(w.functions) >= maxBindings {
			w.unknown(f, declaration, "the command defines too many functions")
			return eitherWay(in)
		}
		i, w.functions = len(w.functions), append(w.functions, &function{declaration: declaration, frame: f, dir: in[0].dir})
	}
	return eitherWay(in.each(func(at world) world {
		return at.with(binding{name: name + functionSuffix, function: w.functions[i]})
	}))
}

func (w *walker) callFunction(f frame, fn *function, args []value.Value, at world) outcome {
	body := fn.frame
	if fn.running || fn.called && w.Hurried() {
		w.unknown(body, fn.declaration, "the function calls itself, or is called too often to follow")
		return eitherWay(worlds{at})
	}
	fn.called, fn.running = true, true
	defer func() { fn.running = false }()

	var locals []string
	body.stdin, body.locals = f.stdin, &locals
	outerAborted := w.aborted
	w.aborted = nil
	printed, result := w.capture(body, func(body frame) outcome {
		return eitherWay(w.gathering(func() worlds {
			return w.list(body, []*syntax.Stmt{fn.declaration.Body}, worlds{at.setList(positional, args)}).all()
		}))
	})
	f.print(printed)
	restore := func(returned world) world {
		for _, name := range locals {
			// The declaration may not have been reached, so either value may stand.
			inner, _ := returned.lookup(name)
			outer, _ := at.lookup(name)
			returned = returned.with(inner.either(outer))
		}
		return returned.setList(positional, at.list(positional))
	}
	w.aborted = outerAborted.or(w.aborted.each(restore))
	after := result.all().each(restore)
	if len(after) == 0 {
		after = worlds{at}
	}
	return eitherWay(after)
}

// uncalledFunctions walks the functions that only a later command could call.
func (w *walker) uncalledFunctions() {
	// Walking one can define more.
	for {
		i := slices.IndexFunc(w.functions, func(fn *function) bool { return !fn.called })
		if i < 0 {
			return
		}
		w.callFunction(frame{}, w.functions[i], []value.Value{{Splits: true}}, world{dir: w.functions[i].dir})
	}
}
