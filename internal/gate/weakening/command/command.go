// Package command follows a command line to the definitions in a repository that decide what it runs.
package command

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/gate/weakening/suite"
)

// Files gives the file at a path, or nil.
type Files func(path string) *source.File

// A Kind is a way to define a command.
type Kind string

// The kinds.
const (
	PackageScript Kind = "package script"
	MakeTarget    Kind = "make target"
	Script        Kind = "script"
)

// A Step is something that a command runs by name.
type Step struct {
	Kind   Kind
	Folder string // in which it runs
	File   string // "" for make's own choice
	Name   string
}

// A Definition is what a step does in one tree.
type Definition struct {
	File string
	Line int
	Text string // without comments; "" if the step is not defined
	next []Step
}

// maxSteps bounds how many definitions are followed.
const maxSteps = 500

// Define looks a step up.
func (s Step) Define(files Files) Definition {
	switch s.Kind {
	case PackageScript:
		return definePackageScript(s, files)
	case MakeTarget:
		return defineTarget(s, files)
	}
	f := files(s.File)
	if f == nil {
		return Definition{File: s.File}
	}
	d := Definition{File: s.File, Line: 1, Text: "\n" + withoutBlankLines(f.Bare)}
	if first, _, _ := strings.Cut(f.Text, "\n"); shellFile.MatchString(s.File) || shellFile.MatchString(first) {
		// The shell's own parser knows its comments, which need not start at every #.
		if parsed, err := syntax.NewParser().Parse(strings.NewReader(f.Text), ""); err == nil {
			var printed strings.Builder
			if syntax.NewPrinter(syntax.Minify(true)).Print(&printed, parsed) == nil {
				d.Text = interpreterLine.FindString(first) + "\n" + printed.String()
			}
		} else {
			d.Text = f.Text
		}
		d.next = Steps(f.Text, s.Folder)
	}
	return d
}

var (
	shellFile       = regexp.MustCompile(`\.(?:ba|z)?sh$|^#!.*\b(?:ba|da|z)?sh\b`)
	interpreterLine = regexp.MustCompile(`^#!.*`)
	trailingSpace   = regexp.MustCompile(`[ \t]*\n(?:[ \t]*\n)*`)
)

func withoutBlankLines(text string) string {
	return strings.Trim(trailingSpace.ReplaceAllString(text+"\n", "\n"), "\n")
}

// Reach returns the steps and all that they lead to, each once, with their definitions.
func Reach(steps []Step, files Files) ([]Step, []Definition) {
	var (
		reached     []Step
		definitions []Definition
	)
	for queue := slices.Clone(steps); len(queue) > 0 && len(reached) < maxSteps; queue = queue[1:] {
		if step := queue[0]; !slices.Contains(reached, step) {
			d := step.Define(files)
			reached, definitions, queue = append(reached, step), append(definitions, d), append(queue, d.next...)
		}
	}
	return reached, definitions
}

// Steps returns what shell text, run in a folder, names.
func Steps(text, folder string) (steps []Step) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return stepsOfCall(strings.Fields(text), folder)
	}
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			var words []string
			for _, word := range call.Args {
				words = append(words, strings.Trim(text[word.Pos().Offset():word.End().Offset()], `"'`))
			}
			if words[0] == "cd" && len(words) == 2 && !strings.ContainsAny(words[1], "$`") {
				folder = path.Join(folder, words[1])
			}
			steps = append(steps, stepsOfCall(words, folder)...)
		}
		return true
	})
	return steps
}

var (
	packageManagers = []string{"npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "turbo"}
	shells          = []string{"sh", "bash", "dash", "zsh", "source", "."}
	interpreter     = regexp.MustCompile(`^(?:python[\d.]*|node|tsx|ts-node|ruby|perl|php|pwsh)$`)
	// A wrapper runs the rest of its line.
	wrappers = []string{"env", "exec", "time", "timeout", "nice", "command", "npx", "cross-env", "uv", "poetry", "pipenv", "xvfb-run", "c8", "nyc", "corepack"}
	// ownSetting is a wrapper's option, variable, time limit or subcommand.
	ownSetting = regexp.MustCompile(`^(?:-|\w+=|\d+[smh]?$|run$)`)
)

func stepsOfCall(words []string, folder string) []Step {
	for len(words) > 0 && (slices.Contains(wrappers, words[0]) || ownSetting.MatchString(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	program, arguments := path.Base(words[0]), words[1:]
	operand := slices.IndexFunc(arguments, func(word string) bool { return !strings.HasPrefix(word, "-") })
	switch isShell := slices.Contains(shells, program); {
	case slices.Contains(packageManagers, program):
		return packageSteps(arguments, folder)
	case program == "make" || program == "gmake":
		return makeSteps(arguments, folder)
	case isShell && operand > 0 && strings.HasSuffix(arguments[operand-1], "c"):
		return Steps(arguments[operand], folder)
	case isShell || interpreter.MatchString(program):
		if operand < 0 || slices.Contains(arguments[:operand], "-m") {
			return nil
		}
		return scriptStep(arguments[operand], folder)
	case strings.Contains(words[0], "/"):
		return scriptStep(words[0], folder)
	}
	return nil
}

// scriptStep leaves out a file of tests: adding to one is ordinary work, and weakening it is found test by test.
func scriptStep(name, folder string) []Step {
	file := path.Join(folder, name)
	if path.IsAbs(name) || suite.IsTestFile(file) {
		return nil
	}
	return []Step{{Kind: Script, Folder: folder, File: file}}
}

// option takes an option with a value, by any of its names, out of arguments.
func option(arguments []string, names ...string) (value string, rest []string) {
	for i := 0; i < len(arguments); i++ {
		name, joined, _ := strings.Cut(arguments[i], "=")
		switch {
		case !slices.Contains(names, name):
			rest = append(rest, arguments[i])
		case joined == "" && i+1 < len(arguments):
			i++
			value = arguments[i]
		default:
			value = cmp.Or(joined, value)
		}
	}
	return value, rest
}
