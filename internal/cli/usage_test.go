package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func visit(command *cobra.Command, do func(*cobra.Command)) {
	do(command)
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			visit(child, do)
		}
	}
}

// callsIn returns the arguments of each call of writ in a script, be it behind sudo, `go run` or another program's `--`.
func callsIn(script string) (calls [][]string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	for node := range syntax.Preorder(file) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			continue
		}
		var argv []string
		for _, word := range call.Args {
			text, err := expand.Literal(&expand.Config{Env: expand.FuncEnviron(func(string) string { return "1" })}, word)
			if err != nil {
				text = "1" // a command's output
			}
			argv = append(argv, text)
		}
		for i, word := range argv {
			if path.Base(word) == "writ" && (i == 0 || slices.Contains([]string{"sudo", "exec", "run", "--"}, argv[i-1])) {
				calls = append(calls, argv[i+1:])
				break
			}
		}
	}
	return calls, nil
}

// parse does all that writ does with a command line before it runs the command.
func parse(args []string) (*cobra.Command, error) {
	command, rest, err := Tree().Find(args)
	if err != nil {
		return nil, err
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	flags := command.Flags()
	if err := command.ParseFlags(nil); err != nil { // this brings in its parents' flags
		return nil, err
	}
	err = flags.ParseAll(rest, func(flag *pflag.Flag, value string) error {
		if flag.Changed = true; flag.Name == "anchor" { // it would read the file
			return nil
		}
		return flag.Value.Set(value)
	})
	if err != nil || flags.Changed("help") {
		return command, err
	}
	return command, errors.Join(command.ValidateArgs(flags.Args()), command.ValidateFlagGroups())
}

// commandsIn parses each call of writ in a script, and returns the commands that they name.
func commandsIn(script string) (paths []string, err error) {
	calls, err := callsIn(script)
	for _, args := range calls {
		if command, fault := parse(args); fault != nil {
			err = errors.Join(err, fmt.Errorf("writ %s: %w", strings.Join(args, " "), fault))
		} else {
			paths = append(paths, command.CommandPath())
		}
	}
	return paths, err
}

func TestAWrongCommandLineDoesNotParse(t *testing.T) {
	for _, script := range []string{
		"writ aprove 1", "writ outcome aprove", "writ approve", "true && writ gate --afresh", "sudo /bin/writ init claude",
		"go run ./cmd/writ demos", "writ open a --for 2days", "x=$(writ approve 1 --run --always)", "claude mcp add w -- writ mcp serve now",
	} {
		if _, err := commandsIn(script); err == nil {
			t.Errorf("%s parses", script)
		}
	}
}

func TestHelpKeepsItsRules(t *testing.T) {
	sentence, valueName := regexp.MustCompile(`^[A-Z].{0,98}[^.]$`), regexp.MustCompile(`^[A-Z][A-Z/:\[\]]*$`)
	visit(Tree(), func(command *cobra.Command) {
		name := command.CommandPath()
		if !sentence.MatchString(command.Short) {
			t.Errorf("%s: its summary must be one short line, with a capital and no full stop: %q", name, command.Short)
		}
		if strings.HasPrefix(command.Long, command.Short) {
			t.Errorf("%s: its help says its summary twice", name)
		}
		command.NonInheritedFlags().VisitAll(func(flag *pflag.Flag) {
			if value, _ := pflag.UnquoteUsage(flag); valueName.MatchString(value) == (flag.Value.Type() == "bool") {
				t.Errorf("%s: --%s is shown as taking %q; a value is named in capitals, between backquotes", name, flag.Name, value)
			}
		})
		shown, err := commandsIn(command.Example)
		if err != nil {
			t.Errorf("%s: in its examples: %v", name, err)
		}
		if command.Annotations[onlyGroups] == "" && command.HasParent() && !slices.Contains(shown, name) {
			t.Errorf("%s: no example shows it", name)
		}
		for line := range strings.Lines(command.Example) {
			if !strings.HasPrefix(line, "  ") {
				t.Errorf("%s: the example %q is not indented", name, line)
			}
		}
	})
}

func TestTheDocsCommandsParse(t *testing.T) {
	block := regexp.MustCompile("(?ms)^ *```sh\n(.*?)^ *```$")
	total := 0
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		pages, _ := filepath.Glob(filepath.Join("../..", pattern))
		for _, page := range pages {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range block.FindAllStringSubmatch(string(text), -1) {
				commands, err := commandsIn(match[1])
				if total += len(commands); err != nil {
					t.Errorf("%s: %v", page, err)
				}
			}
		}
	}
	if total < 100 {
		t.Errorf("only %d commands were found in the docs", total)
	}
}
