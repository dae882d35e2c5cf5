package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A call is a simple command with its words expanded, in one world.
type call struct {
	expander
	node *syntax.CallExpr
	args []value.Value // the first names the command
	env  []program.Variable
}

func (w *walker) simple(f frame, node *syntax.CallExpr, args []value.Value, at world) outcome {
	c := &call{expander: expander{walker: w, frame: f, world: at}, node: node, args: args}
	for _, assignment := range node.Assigns {
		switch {
		case !w.Step():
		case len(args) == 0:
			c.assignment(assignment)
		default:
			c.export(assignment)
		}
	}
	if len(args) == 0 {
		return c.done()
	}
	w.Command(f.source(node))
	if b, _ := at.lookup(args[0].Text + functionSuffix); b.function != nil && args[0].Known() {
		return w.callFunction(f, b.function, args[1:], c.world)
	}
	return c.dispatch()
}

// export follows an assignment that comes before a command, and lasts only for it.
func (c *call) export(assignment *syntax.Assign) {
	variable := program.Variable{Name: assignment.Name.Value, Value: c.assigned(assignment)}
	c.env = append(c.env, variable)
	if variable.Name != "IFS" || !c.args[0].Is("read") {
		program.Export(c.Trace, c.frame.source(assignment), variable)
	}
}

// dispatch runs a builtin or a program.
func (c *call) dispatch() outcome {
	if run := builtins[c.args[0].Text]; run != nil && c.args[0].Known() {
		c.Command(value.Line(c.args))
		return run(c)
	}
	return c.external()
}

func (c *call) external() outcome {
	c.frame.print(c.Run(c.asProgram(c.args)))
	return c.done()
}

func (c *call) asProgram(args []value.Value) program.Call {
	return program.Call{
		Args: args, Env: c.env, Dir: c.world.dir, Stdin: c.frame.stdin,
		Source: c.frame.source(c.node), Shell: child{c.walker, c.world},
	}
}

// done is the outcome of a command that may succeed or fail.
func (c *call) done() outcome { return eitherWay(worlds{c.world}) }

// refuse records that the command is not followed.
func (c *call) refuse(why string) outcome {
	c.unknown(c.frame, c.node, why)
	c.frame.print(value.Value{Taint: value.TaintOf(c.args)})
	return c.done()
}

func (c *call) site() trace.Site {
	return trace.Site{Dir: c.world.dir, Source: c.frame.source(c.node)}
}

// Run follows a program.
func (w *walker) Run(call program.Call) value.Value { return program.Run(w.Trace, call) }

// A child follows the shells that programs start.
type child struct {
	*walker
	parent world
}

// Interpret implements [program.Shell].
func (c child) Interpret(text string, dialect program.Dialect, call program.Call) value.Value {
	at := world{dir: call.Dir}
	// Whether a variable is exported is not followed, so the child may or may not see it.
	for _, b := range c.parent.bindings {
		if !b.array && len(b.values) == 1 {
			b.values = []value.Value{b.values[0].Blur()}
			at = at.with(b)
		}
	}
	for _, variable := range call.Env[:min(len(call.Env), maxBindings)] {
		at = at.set(variable.Name, variable.Value)
	}
	switch args := call.Args; {
	case len(args) == 0:
		at = at.setList(positional, nil)
	case !args[0].Splits:
		at = at.set("0", args[0]).setList(positional, args[1:])
	}
	printed, _ := c.nested(frame{dialect: dialect, stdin: call.Stdin}, text, at)
	return printed
}

// nested walks shell text that the command builds.
func (w *walker) nested(f frame, text string, at world) (value.Value, outcome) {
	// Parsing costs several times what copying does.
	if w.Spend(8 * len(text)); !w.Step() {
		return value.Value{}, eitherWay(worlds{at})
	}
	f.text, f.outermost = text, false
	return w.capture(f, func(f frame) outcome { return w.script(f, worlds{at}) })
}
