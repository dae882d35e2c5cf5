package shell

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/value"
)

// builtins holds those of bash and zsh. It is filled in init because some of them run others.
var builtins = map[string]func(*call) outcome{}

func init() {
	for names, run := range map[string]func(*call) outcome{
		": true false":              (*call).done,
		"echo":                      (*call).echo,
		"printf":                    (*call).printf,
		"test [":                    (*call).test,
		"cd chdir":                  (*call).cd,
		"pushd":                     (*call).pushd,
		"popd":                      (*call).popd,
		"pwd":                       (*call).pwd,
		"exit":                      (*call).exit,
		"break continue return":     (*call).jump,
		"read":                      (*call).read,
		"set":                       (*call).set,
		"shift":                     (*call).shift,
		"unset":                     (*call).unset,
		"type":                      (*call).describe,
		"wait":                      (*call).wait,
		"command builtin":           (*call).command,
		"exec":                      (*call).exec,
		"eval":                      (*call).eval,
		"source .":                  (*call).source,
		"trap":                      (*call).trap,
		"noglob nocorrect repeat -": (*call).modifier,

		`alias unalias bind compgen complete declare enable export fc getopts hash history let local mapfile readarray
		readonly shopt typeset ulimit umask autoload emulate functions integer print setopt unsetopt zmodload`: (*call).unfollowed,
	} {
		for name := range strings.FieldsSeq(names) {
			builtins[name] = run
		}
	}
}

func (c *call) unfollowed() outcome {
	return c.refuse(c.args[0].Text + " can change how the shell behaves")
}

// modifier covers the words with which zsh, but not bash, runs the command that follows.
func (c *call) modifier() outcome {
	c.unfollowed()
	return c.runRest(c.args[1:])
}

func (c *call) runRest(args []value.Value) outcome {
	if len(args) == 0 || !c.Enter() {
		return c.done()
	}
	defer c.Leave()
	c.args = args
	return c.dispatch()
}

// mayAssign reports whether a word, taken for arithmetic, could do more than give a number.
func mayAssign(word value.Value) bool {
	return word.Form != value.Number && (!word.Known() || strings.Trim(word.Text, "0123456789.-") != "")
}

// numeric reports whether the arguments are all numbers. Zsh takes anything else for arithmetic.
func (c *call) numeric() bool {
	if len(c.args) > 2 || len(c.args) == 2 && c.args[1].Splits {
		c.mayAbort()
	}
	if slices.ContainsFunc(c.args[1:], mayAssign) {
		c.refuse("the shell may take the argument of " + c.args[0].Text + " for arithmetic")
		return false
	}
	return true
}

func (c *call) exit() outcome {
	if c.numeric() && len(c.args) <= 2 && !c.args[len(c.args)-1].Splits {
		return outcome{}
	}
	return c.done()
}

// jump also falls through, as it does outside a loop or a function.
func (c *call) jump() outcome {
	c.numeric()
	c.jumped = c.jumped.or(worlds{c.world})
	return c.done()
}

func (c *call) wait() outcome {
	c.numeric()
	return c.done()
}

func (c *call) describe() outcome {
	c.frame.print(value.Value{})
	return c.done()
}

// mayBeOption is stricter than the test for a program's flags, since no builtin has its listings vetted.
func mayBeOption(word value.Value) bool { return word.MayBeFlag() || word.Form == value.Listed }
