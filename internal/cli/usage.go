package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/words"
)

const onlyGroups = "only groups others"

// parent groups commands. Cobra would answer a misspelt one with help and success.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, Annotations: map[string]string{onlyGroups: "yes"}}
	command.RunE = func(*cobra.Command, []string) error { return command.Help() }
	command.AddCommand(children...)
	return command
}

// explainUse gives every command the same shape of help, and plain words for a wrong use.
func explainUse(root *cobra.Command) {
	root.SetHelpFunc(func(command *cobra.Command, _ []string) {
		fmt.Fprintf(command.OutOrStdout(), "%s\n\n%s", strings.TrimSpace(command.Short+".\n\n"+command.Long), command.UsageString())
	})
	root.SetFlagErrorFunc(explainFlag)
	explainArguments(root)

	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		if command, rest, _ := root.Find(topic); len(rest) > 0 {
			return unknownCommand(command, rest[0])
		}
		return nil
	}
}

func explainFlag(command *cobra.Command, err error) error {
	// The flag may be a sound one of a command that is misspelt.
	if args := command.Flags().Args(); len(args) > 0 && command.HasSubCommands() && command.ValidateArgs(args[:1]) != nil {
		return unknownCommand(command, args[0])
	}
	if strings.Contains(command.Use, "COMMAND") {
		return withHint(err, "If that flag is the command's own, put `--` before the command.")
	}
	return withHint(err, "Run `%s --help` to see the flags.", command.CommandPath())
}

func explainArguments(command *cobra.Command) {
	command.DisableFlagsInUseLine = true // it would stand after a COMMAND, where no flag is writ's
	command.SuggestionsMinimumDistance = 2
	if accepts := command.Args; accepts != nil {
		command.Args = func(_ *cobra.Command, args []string) error {
			if accepts(command, args) == nil {
				return nil
			}
			return wrongArguments(command, args)
		}
	}
	for _, child := range command.Commands() {
		explainArguments(child)
	}
}

// requiredArguments matches the names that follow a command's own in its Use line, before any that is optional or a flag's.
var requiredArguments = regexp.MustCompile(`^\S+(?: --)?((?: [A-Z]+)*)`)

// wrongArguments repeats no argument but a command's name, since one may be a secret.
func wrongArguments(command *cobra.Command, args []string) error {
	required := strings.Fields(requiredArguments.FindStringSubmatch(command.Use)[1])
	switch {
	case len(args) < len(required):
		return withUsage(fmt.Errorf("`%s` needs %s", command.CommandPath(), strings.Join(required[len(args):], " and ")), command)
	case len(args) == 0:
		return withUsage(fmt.Errorf("`%s` needs an argument", command.CommandPath()), command)
	case command.HasSubCommands() && command.Use == command.Name():
		return unknownCommand(command, args[0])
	}
	return withUsage(fmt.Errorf("`%s` does not take %s", command.CommandPath(), words.Plural(len(args), "argument")), command)
}

func withUsage(err error, command *cobra.Command) error {
	example, _, _ := strings.Cut(strings.TrimSpace(command.Example), "\n")
	return withHint(err, "Usage: %s\nExample: %s", command.UseLine(), cmp.Or(example, command.CommandPath()))
}

// otherNames are what people try first, for what has another name here.
var otherNames = map[string]string{
	"writ verify": "writ-verify", "writ version": "writ --version", "writ install": "writ init", "writ setup": "writ init",
	"writ deny": "writ reject", "writ history": "writ log", "writ revert": "writ undo",
}

func unknownCommand(parent *cobra.Command, name string) error {
	path := parent.CommandPath()
	err := errors.New("there is no command `" + path + " " + words.Shorten(name, 40) + "`")
	if meant, known := otherNames[path+" "+name]; known {
		return withHint(err, "Did you mean `%s`?", meant)
	}
	if meant := parent.SuggestionsFor(name); len(meant) > 0 {
		return withHint(err, "Did you mean `%s %s`?", path, strings.Join(meant, "` or `"+path+" "))
	}
	return withHint(err, "Run `%s --help` to see the commands.", path)
}
