package shell

import (
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

var commandFlags = flags.List("-pvV")

func (c *call) command() outcome {
	line := commandFlags.ParseLeading(c.args[1:])
	if line.Stray != nil {
		c.refuse(line.Stray.String() + " is not a listed flag of " + c.args[0].Text)
	}
	if line.Has("-v", "-V") {
		c.frame.print(value.Join(line.Operands, "\n").Blur())
		return c.done()
	}
	// In zsh, command passes over builtins, and so the shell may stay as it is.
	unchanged := c.done()
	return c.runRest(line.Operands).or(unchanged)
}

var execFlags = flags.List("-cl -a=*")

func (c *call) exec() outcome {
	line := execFlags.ParseLeading(c.args[1:])
	if len(line.Options) > 0 || line.Stray != nil {
		c.refuse("a program can act otherwise under another name, or with no environment")
	}
	if len(line.Operands) == 0 {
		return c.refuse("exec redirects all that follows")
	}
	return c.runRest(line.Operands)
}

func (c *call) eval() outcome {
	args := c.args[1:]
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	text := value.Join(args, " ")
	if !text.Known() {
		c.refuse("the text that eval would run is not known until then")
	}
	return c.runText(text)
}

// runText follows text in the present shell.
func (c *call) runText(text value.Value) outcome {
	if text.Taint.Has(value.Downloaded) {
		site := c.site()
		site.Command = value.Line(c.args)
		e := action.Effect{Kind: action.Execute, Target: c.args[0].Text, Note: "the shell would run code that comes straight from the network"}
		c.Add(site, e.With(action.Downloaded))
	}
	defer c.Veil(c.frame.source(c.node), text)()
	printed, result := c.nested(c.frame, text.Text, c.world)
	c.frame.print(printed)
	return result.or(outcome{failed: c.aborted.or(worlds{c.world})})
}

func (c *call) source() outcome {
	if len(c.args) == 1 {
		return c.done()
	}
	path, site := c.args[1], c.site()
	site.Command = value.Line(c.args)
	c.Add(site, action.Effect{Kind: action.Execute, Target: "source"})
	c.Bind(site, path)
	if path.Is("/dev/stdin") || path.Is("/dev/fd/0") {
		return c.runText(c.frame.stdin.Take(site.Source))
	}
	if c.Exists(site.Dir, path) {
		c.world = c.world.assure(anyVariable)
	}
	return c.runText(c.Read(site, path))
}

func (c *call) trap() outcome {
	c.refuse("a trap runs later")
	if len(c.args) > 2 && c.args[1].Likely() && !c.args[1].MayBeFlag() {
		c.runText(c.args[1])
	}
	return c.done()
}
