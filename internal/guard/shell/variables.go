package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// maxBindings is how many variables and functions are followed.
const maxBindings = 128

var (
	// obeyedNames are the lower-case names that bash, or a program that inherits them, obeys.
	obeyedNames = strings.Fields("histchars auto_resume")
	zshNames    = strings.Fields(`path cdpath fpath manpath mailpath module_path fignore psvar watch prompt argv status
		pipestatus match mbegin mend reply options commands functions aliases galiases saliases builtins parameters modules
		nameddirs userdirs dirstack signals history widgets`)
	usuallySet   = strings.Fields("GOPATH GOROOT VIRTUAL_ENV CONDA_PREFIX HOMEBREW_PREFIX NVM_DIR PYENV_ROOT GITHUB_WORKSPACE")
	numericNames = strings.Fields("? # $ ! RANDOM SECONDS LINENO PPID UID EUID BASHPID EPOCHSECONDS PIPESTATUS")
)

// scratch reports whether a name is one that nothing but the command itself would look at.
func (x *expander) scratch(name string) bool {
	if _, inherited := x.Scene.Env[name]; inherited {
		return false
	}
	if name == "_" {
		return true
	}
	if name == strings.ToUpper(name) {
		return program.Scratch(name)
	}
	if x.frame.dialect == program.Zsh && (slices.Contains(zshNames, name) || strings.HasSuffix(name, "_functions") || strings.HasPrefix(name, "dis_")) {
		return false
	}
	return name[0] >= 'a' && !slices.Contains(obeyedNames, name) && !strings.HasSuffix(name, "_proxy") && !strings.HasPrefix(name, "npm_")
}

// assign sets a shell variable. If it was inherited, programs get the new value too.
func (x *expander) assign(node syntax.Node, name string, v value.Value) {
	if x.admit(node, name, v) {
		v.Shown = ""
		x.world = x.world.set(name, v)
	}
}

// admit records what setting a variable could lead to, and reports whether there is room to follow it.
func (x *expander) admit(node syntax.Node, name string, v value.Value) bool {
	if !x.scratch(name) {
		program.Export(x.Trace, x.frame.source(node), program.Variable{Name: name, Value: v})
	}
	if _, found := x.world.lookup(name); !found && len(x.world.bindings) >= maxBindings {
		x.Unknown(trace.Site{}, "the command sets too many variables")
		return false
	}
	return true
}

func (x *expander) assignment(a *syntax.Assign) {
	name := a.Name.Value
	if a.Array == nil || a.Index != nil {
		x.assign(a, name, x.assigned(a))
		return
	}
	var values []value.Value
	if a.Append {
		values = slices.Clone(x.world.list(name))
	}
	if values = append(values, x.elements(a.Array)...); x.admit(a, name, value.Value{}) {
		x.Spend(len(values) * bytesPerWord)
		x.world = x.world.setList(name, values)
	}
}

// assigned returns the value on the right of an assignment.
func (x *expander) assigned(a *syntax.Assign) value.Value {
	v := value.Of("")
	if a.Value != nil {
		v = x.text(a.Value)
		// A tilde is also expanded after a colon.
		if strings.Contains(v.Text, ":~") {
			v = v.Blur()
		}
	}
	if a.Array != nil {
		v = value.Value{Taint: value.TaintOf(x.elements(a.Array))}
	}
	if a.Append {
		x.needsBash(x.frame, a)
		v = value.Concat(x.variable(a, a.Name.Value), v)
	}
	if a.Index != nil {
		x.arithmetic(a, a.Index)
		x.unknown(x.frame, a, "an assignment to one element is not followed")
	}
	return v
}

func (x *expander) elements(array *syntax.ArrayExpr) (values []value.Value) {
	for _, element := range array.Elems {
		if len(values) >= maxFields || !x.Step() {
			x.unknown(x.frame, array, "the array is too long to follow")
			break
		}
		if element.Index != nil {
			x.arithmetic(array, element.Index)
			x.unknown(x.frame, array, "an assignment to one element is not followed")
		}
		if element.Value != nil {
			values = append(values, x.fields([]*syntax.Word{element.Value})...)
		}
	}
	return values
}

// declare follows export, local and their kin.
func (x *expander) declare(clause *syntax.DeclClause) {
	keyword, named := clause.Variant.Value, false
	if keyword == "readonly" || keyword == "nameref" || keyword == "local" && x.frame.locals == nil {
		x.unknown(x.frame, clause, "what "+keyword+" does here is not followed")
	}
	for _, a := range clause.Args {
		if a.Name == nil {
			// A flag can give a variable a type, and a computed name can hold a subscript.
			word := x.text(a.Value)
			named = named || !word.MayBeFlag() || !word.Known()
			x.unknown(x.frame, clause, "only "+keyword+" NAME=VALUE is followed")
			continue
		}
		named = true
		x.declareOne(keyword, a)
	}
	if !named {
		x.revealAll(clause)
	}
}

func (x *expander) declareOne(keyword string, a *syntax.Assign) {
	name := a.Name.Value
	// Text in parentheses would be expanded a second time.
	if old, _ := x.world.lookup(name); old.array && a.Array == nil || a.Naked && a.Index != nil {
		x.unknown(x.frame, a, "declaring an array again is not followed")
	}
	if keyword != "export" {
		x.needsBash(x.frame, a)
		if x.frame.locals != nil && !slices.Contains(*x.frame.locals, name) {
			*x.frame.locals = append(*x.frame.locals, name)
		}
	}
	switch {
	case !a.Naked:
		x.assignment(a)
	case keyword == "local" && !slices.ContainsFunc(x.world.bindings, func(b binding) bool { return b.name == name }):
		x.assign(a, name, value.Guess(""))
	case keyword != "export":
		x.assign(a, name, x.variable(a, name).Blur())
	}
	if keyword == "export" {
		var exported value.Value
		if values := x.world.list(name); len(values) == 1 {
			exported = values[0]
		}
		program.Export(x.Trace, x.frame.source(a), program.Variable{Name: name, Value: exported})
	}
}

// variable returns a variable's value, and records the read of a secret one.
func (x *expander) variable(node syntax.Node, name string) value.Value {
	secret := action.SecretVariable(name)
	b, assigned := x.world.lookup(name)
	if (!assigned || b.partial) && !slices.Contains(numericNames, name) {
		x.disclose(node, name)
	}
	switch {
	case name == "_":
		return value.Value{}
	case assigned && (b.array || len(b.values) != 1):
		return value.Value{Taint: value.TaintOf(b.values)}
	case assigned:
		v := b.values[0]
		if x.Hurried() && len(v.Text) > bytesPerWord {
			return value.Value{Taint: v.Taint}
		}
		if x.Spend(len(v.Text)); secret && v.Taint.Has(value.Secret) {
			v.Taint = v.Taint&^value.Secret | value.Credential
		}
		return v
	case secret:
		return value.Value{Taint: value.Credential}
	}
	return x.inherited(name)
}

// disclose records the use of an inherited value. Even a test of one tells something of it.
func (x *expander) disclose(node syntax.Node, name string) {
	e, private := program.Disclosure(x.Scene, name)
	e.Source = x.frame.source(node)
	switch {
	case !private:
	case e.Has(action.Incidental) && x.disclosed != nil:
		*x.disclosed = append(*x.disclosed, e)
	default:
		x.Add(trace.Site{Source: e.Source}, e)
	}
}

// settle records the inherited values in a command's words. An unproven
// program can read its whole environment, so giving it one adds nothing.
func (w *walker) settle(disclosed []action.Effect, mark int, source string) {
	if len(disclosed) > 0 && !w.RanUnproven(mark, source) {
		for _, e := range disclosed {
			w.Add(trace.Site{Source: e.Source}, e)
		}
	}
}

func (x *expander) inherited(name string) value.Value {
	text, seen := x.Scene.Env[name]
	switch {
	case name == "PWD" && x.world.dir != "":
		return value.Of(x.world.dir)
	case name == "PWD" || name == "OLDPWD" || name == "REPLY" || name == "0":
		return value.Value{}
	case slices.Contains(numericNames, name):
		return value.Value{Form: value.Number, Splits: name == "!"}
	case seen:
		return value.Of(text)
	case name == "HOME":
		return value.Guess(x.Scene.Home)
	case name == "USER" || name == "LOGNAME":
		return value.Guess(filepath.Base(x.Scene.Home))
	case strings.HasSuffix(name, "_HOME") || strings.HasPrefix(name, "XDG_") || slices.Contains(usuallySet, name) || x.world.assured(name):
		return value.Value{}
	}
	// An agent's shell seldom keeps variables from one call to the next, so this one may well be empty.
	return value.Guess("")
}

// revealAll records that every variable is printed.
func (x *expander) revealAll(node syntax.Node) {
	x.Add(trace.Site{Source: x.frame.source(node)}, program.WholeEnvironment())
	x.frame.print(value.Value{Taint: value.Secret})
}
