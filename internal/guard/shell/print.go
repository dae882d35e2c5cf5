package shell

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/value"
)

func (c *call) echo() outcome { return c.say(value.Echo(c.args[1:])) }

func (c *call) say(printed value.Value) outcome {
	if c.frame.stdout != nil {
		printed.Origin = c.literalSpan(c.node.Args[1:]...)
		if len(c.args) > 1 {
			printed.Covers = c.args[len(c.args)-1].Covers
		}
		c.frame.print(printed)
	}
	return c.done()
}

func (c *call) printf() outcome {
	args := c.args[1:]
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	} else if len(args) > 0 && mayBeOption(args[0]) && !strings.HasPrefix(args[0].Start(), "--") {
		return c.refuse("printf -v sets a variable, and can run what is in its name")
	}
	if len(args) == 0 {
		return c.done()
	}
	// With %n printf sets a variable, and zsh takes what it formats as a number for arithmetic.
	if slices.ContainsFunc(args[1:], func(arg value.Value) bool { return !arg.Numeric() }) || args[0].Splits {
		conversions := conversions(args[0].Text)
		counts := c.frame.dialect != program.Bash && strings.Trim(conversions, "sbqc") != "" && slices.ContainsFunc(args[1:], mayAssign)
		if !args[0].Known() || strings.Contains(conversions, "n") || counts {
			return c.refuse("this format could make printf set a variable, or run what is in an argument")
		}
	}
	return c.say(value.Printf(args))
}

// conversions returns the letter that ends each conversion in a format, and any star in it.
func conversions(format string) string {
	var found []byte
	inside := false
	for _, c := range []byte(value.Unescape(format).Text) {
		switch {
		case c == '%':
			inside = !inside
		case inside && strings.IndexByte("#'-+ .$0123456789hjlLtz", c) < 0:
			found, inside = append(found, c), c == '*'
		}
	}
	return string(found)
}
