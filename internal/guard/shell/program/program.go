// Package program knows what external programs do with their arguments.
//
// Its tables serve two ends. Proof: a program counts as a reader only if its
// row accounts for every argument. Evidence: a row also says when a program
// plainly reaches the network, a secret or a disk. A program with no row is
// simply run, with nothing claimed either way.
package program

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A Call is one run of a program.
type Call struct {
	Args   []value.Value // the first names the program
	Env    []Variable    // set for this call alone
	Dir    string        // empty if unknown
	Stdin  *value.Input
	Source string // the call as written
	Shell  Shell
}

// A Variable is a name and its value.
type Variable struct {
	Name  string
	Value value.Value
}

// A Shell follows what a program starts. Its methods return what that prints.
type Shell interface {
	Run(Call) value.Value
	// Interpret follows text in a new shell. The call's Args are its $0, $1 and so on.
	Interpret(text string, dialect Dialect, call Call) value.Value
}

// A Dialect is a shell language.
type Dialect uint8

// The dialects.
const (
	Bash Dialect = iota
	Zsh
	POSIX
)

// A model says what one program would do.
type model interface{ apply(r *run) }

// A rule is a model that needs code of its own.
type rule func(r *run)

func (f rule) apply(r *run) { f(r) }

// A table holds models under their programs' names, several to a key.
type table map[string]model

var catalog = index(readers, searchers, filters, changers, archivers, wrappers, interpreters, clients, tools, administration, guards)

func index(tables ...table) table {
	all := table{}
	for _, t := range tables {
		maps.Insert(all, maps.All(byName(t)))
	}
	return all
}

// byName gives each of the names in a key an entry of its own.
func byName[M ~map[string]V, V any](rows M) M {
	named := M{}
	for names, row := range rows {
		for name := range strings.FieldsSeq(names) {
			named[name] = row
		}
	}
	return named
}

// find returns the model of a program, which may carry a version or a variant
// in its name, as python3.12 and mkfs.ext4 do. It is nil if there is none.
func (t table) find(name string) (m model, exact bool) {
	if m, ok := t[name]; ok {
		return m, true
	}
	name = strings.ToLower(name)
	if family, _, _ := strings.Cut(name, "."); family == "mkfs" {
		return t[family], false
	}
	if m, ok := t[name]; ok {
		return m, false
	}
	return t[strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.")], false
}

// Listed reports whether the tables have a row for a program.
func Listed(name string) bool { return catalog[name] != nil }

func baseName(program string) string { return path.Base(filepath.ToSlash(program)) }

// Run records the effects of a call, and returns what it would print.
func Run(t *trace.Trace, call Call) value.Value {
	if len(call.Args) == 0 || !t.Step() {
		return value.Value{}
	}
	r := &run{
		Call:    call,
		trace:   t,
		catalog: catalog,
		site:    trace.Site{Dir: call.Dir, Command: value.Line(call.Args), Source: call.Source},
		taint:   value.TaintOf(call.Args),
	}
	t.Command(r.site.Command)
	if name := call.Args[0]; name.Known() && strings.Contains(name.Text, "/") {
		t.Command(value.Line(slices.Concat([]value.Value{value.Of(baseName(name.Text))}, call.Args[1:])))
	}
	mark := t.Mark()
	r.as(r.identify(), call.Args[1:])
	r.finish(mark)
	r.out.Taint |= r.taint
	return r.out
}
