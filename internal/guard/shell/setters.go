package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/value"
)

var readFlags = flags.List("-rs -d=*")

func (c *call) read() outcome {
	line := readFlags.ParseLeading(c.args[1:])
	in, names := c.frame.stdin.Take(c.frame.source(c.node)+c.node.Pos().String()), line.Operands
	if line.Stray != nil || len(names) == 0 {
		c.refuse("only read -r NAME is followed")
	}
	item := value.Value{Taint: in.Taint}
	delimiter, delimited := line.Last("-d")
	customSplit := slices.ContainsFunc(c.env, func(v program.Variable) bool { return v.Name == "IFS" && !v.Value.Is("") })
	switch {
	case len(names) != 1 || customSplit || delimited && !delimiter.Is(""):
	case in.Likely():
		first, _, _ := strings.Cut(in.Text, "\n")
		item = in.Derive(first).Blur()
	case line.Has("-r") && len(c.env) > 0 && c.env[0].Name == "IFS":
		item = in.Items(delimited, "")
	default:
		item = in.Items(delimited, " \t\\")
	}
	for _, name := range names {
		if !name.Known() || !syntax.ValidName(name.Text) {
			return c.refuse("read can run what is in the name of a variable")
		}
		c.assign(c.node, name.Text, item)
	}
	return c.done()
}

var (
	setFlags   = flags.List("-euvx -o=")
	setOptions = []string{"errexit", "nounset", "pipefail", "xtrace", "verbose"}
)

func (c *call) set() outcome {
	if len(c.args) == 1 {
		c.revealAll(c.node)
		return c.done()
	}
	args := slices.Clone(c.args[1:])
	for i := 0; i < len(args) && args[i].Known() && !args[i].Is("--"); i++ {
		if off, ok := strings.CutPrefix(args[i].Text, "+"); ok {
			args[i].Text = "-" + off
		}
	}
	line := setFlags.ParseLeading(args)
	unlisted := func(option value.Value) bool { return !option.Known() || !slices.Contains(setOptions, option.Text) }
	if line.Stray != nil || slices.ContainsFunc(line.Values("-o"), unlisted) || len(line.Operands) > 0 && line.Dashes < 0 && (line.Operands[0].Is("-") || !line.Operands[0].Known()) {
		return c.unfollowed()
	}
	if strings.HasPrefix(c.args[1].Start(), "-") && (line.Has("-u") || slices.Contains(line.Values("-o"), value.Of("nounset"))) {
		c.world = c.world.assure(anyVariable)
	}
	if len(line.Operands) > 0 || line.Dashes == 0 {
		c.world = c.world.setList(positional, c.args[len(c.args)-len(line.Operands):])
	}
	return c.done()
}

func (c *call) shift() outcome {
	values, n := c.world.list(positional), 1
	if c.numeric(); len(c.args) > 1 {
		n, _ = strconv.Atoi(c.args[1].Text)
	}
	if n < 1 || n > len(values) || len(c.args) > 2 || slices.ContainsFunc(values[:n], func(v value.Value) bool { return v.Splits }) {
		values, n = []value.Value{{Splits: true, Taint: value.TaintOf(values)}}, 0
	}
	c.world = c.world.setList(positional, values[n:])
	return c.done()
}

func (c *call) unset() outcome {
	for _, name := range c.args[1:] {
		if !name.Known() || !syntax.ValidName(name.Text) {
			return c.refuse("only unset NAME is followed")
		}
		c.assign(c.node, name.Text, value.Guess(""))
		c.world = c.world.without(name.Text + functionSuffix)
	}
	return c.done()
}
