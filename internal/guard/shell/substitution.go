package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/value"
)

func (x *expander) substitute(s *syntax.CmdSubst) value.Value {
	if s.TempFile || s.ReplyVar {
		x.unknown(x.frame, s, "this substitution runs in the shell itself")
	}
	// Shells remove backslashes between backquotes in more ways than the parser does.
	if s.Backquotes && strings.ContainsAny(strings.Trim(x.frame.written(s), "`"), "\\`#") {
		x.unknown(x.frame, s, "shells differ on what this means between backquotes")
	}
	printed := x.subshell(s.Stmts)
	// In zsh, a glob that matches nothing stops the command.
	if printed.Known() && x.frame.dialect == program.Zsh && strings.ContainsAny(x.frame.written(s), "*?[") {
		printed = printed.Blur()
	}
	if printed.Text = strings.TrimRight(printed.Text, "\n"); printed.Form == value.Listed {
		return printed.Items(false, "")
	}
	return printed
}

func (x *expander) subshell(stmts []*syntax.Stmt) value.Value {
	x.substitutions++
	printed, _ := x.capture(x.frame, func(f frame) outcome { return x.list(f, stmts, worlds{x.world}) }, stmts...)
	return printed
}

// process follows <(...) now, and leaves >(...) until its input is known.
func (x *expander) process(s *syntax.ProcSubst) value.Value {
	if s.Op == syntax.CmdOut && x.defers {
		x.substitutions++
		x.consumers = append(x.consumers, consumer{x.frame, s.Stmts, x.world})
		return value.Value{Form: value.Pipe}
	}
	if s.Op == syntax.CmdOut {
		x.unknown(x.frame, s, "what is written to this is not followed")
	}
	printed := x.subshell(s.Stmts).Blur()
	return value.Value{Form: value.Pipe, Text: printed.Text, Taint: printed.Taint}
}
