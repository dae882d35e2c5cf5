// Package shell works out what a shell command would do, without running it.
//
// The command is parsed and then walked much as a shell would run it, except
// that both sides of every branch are taken and values may be unknown. The walk
// serves two ends, which it keeps apart:
//
//   - Proof. If the effects are only reads and readers, then that is all the
//     command can do. Whatever is not followed exactly is an Unknown effect, or
//     a program without the Reader trait.
//   - Evidence. Where proof fails, the walk goes on with its best guess, so that
//     a plain catastrophe is still named as one.
//
// This package follows the language. Package program knows what programs do
// with their arguments, and package trace gathers the effects.
package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

const (
	// MaxBytes is the length of the longest command that is analysed.
	MaxBytes = 16 << 20
	// MaxSyntax is how much of it may lie outside long runs of plain text, such as
	// here-documents and quotations. Parsing such a byte can take hundreds in memory.
	MaxSyntax = 256 << 10
)

// The limits that a command can be past.
var (
	ErrTooLong  = fmt.Errorf("the command is longer than %d MB", MaxBytes>>20)
	ErrTooDense = fmt.Errorf("the command has more than %d KB outside its here-documents and quoted text", MaxSyntax>>10)
	ErrTooDeep  = trace.ErrTooDeep
)

// Analyze returns what a command would do if the agent's shell ran it in dir.
// It fails only past a limit, and then gives just the Contents. Text that cannot
// be parsed is an Unknown effect. It is safe to call concurrently if the scene is.
func Analyze(scene *action.Scene, dir, command string) (action.Analysis, error) {
	w := &walker{Trace: trace.New(scene, len(command)), command: command}
	if len(command) > MaxBytes {
		w.Refuse(ErrTooLong)
	} else {
		w.script(frame{text: command, outermost: true, dialect: dialectOf(scene)}, worlds{{dir: dir}})
		w.uncalledFunctions()
	}
	if w.Refused() {
		w.markWritten(command)
	}
	return w.Analysis()
}

// dialectOf takes any shell but bash for zsh, of which less can be proved.
func dialectOf(scene *action.Scene) program.Dialect {
	if shell := scene.Env["SHELL"]; shell == "bash" || strings.HasSuffix(shell, "/bash") {
		return program.Bash
	}
	return program.Zsh
}

// Prefix returns the start of an effect's Command that a standing rule may
// allow, such as "npm run lint". It reports false if no prefix is narrow.
func Prefix(command string) (string, bool) {
	words := strings.Split(command, " ")
	if end := slices.IndexFunc(words, func(word string) bool { return !value.Plain(word) }); end >= 0 {
		words = words[:end]
	}
	n := program.Prefix(words)
	return strings.Join(words[:n], " "), n > 0
}
