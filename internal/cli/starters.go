package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/invariant"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/sarif"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/words"
)

// onWorkTree makes a command's action out of one that looks at the files here, with no daemon.
func onWorkTree(run func(change.Folder, []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		top, found := git.TopLevel(here(nil).Workspace)
		if !found {
			return withHint(errors.New("this folder is not in a git repository"), "Change to your project's folder, or make this one a repository with `git init`.")
		}
		root, err := os.OpenRoot(top)
		if err != nil {
			return err
		}
		defer root.Close()
		return run(change.Folder{Root: root}, args)
	}
}

// createFile never replaces one.
func createFile(open func(string, int, fs.FileMode) (*os.File, error), name string, data []byte) error {
	file, err := open(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func newOutcomeNew(a *app) *cobra.Command {
	var plan outcome.Plan
	var output, check string
	command := inBox(&cobra.Command{
		Use:     "new ID GOAL",
		Short:   "Write an outcome's file, with a guess at its scope and test command",
		Example: "  writ outcome new greet 'The app greets the user by name.' --scope 'src/**'",
		Args:    cobra.ExactArgs(2),
		RunE: onWorkTree(func(tree change.Folder, args []string) error {
			plan.ID, plan.Goal = args[0], args[1]
			draft, err := gate.Draft(tree, plan, check)
			if output = cmp.Or(output, plan.ID+".yaml"); err != nil {
				return err
			} else if output == standardOutput {
				return a.writeFile(output, draft)
			}
			if err := createFile(os.OpenFile, output, draft); errors.Is(err, fs.ErrExist) {
				return withHint(fmt.Errorf("%s is there already", output), "Propose it with `writ outcome open %s`, or name another file with -o.", shellWord(output))
			} else if err != nil {
				return withHint(err, "Name another file with -o.")
			} else if a.json {
				return a.out.json(map[string]string{"id": plan.ID, "file": output})
			}
			a.out.linef("Wrote %s. Read it over, and then: writ outcome open %s", output, shellWord(output))
			return nil
		}),
	})
	flags := command.Flags()
	flags.StringArrayVar(&plan.Scope, "scope", nil, "a `GLOB` for what may change; give it more than once")
	flags.StringVar(&check, "check", "", "the `COMMAND` that must succeed")
	flags.StringVarP(&output, "output", "o", "", "the `FILE` to write, or - for standard output (default ID.yaml)")
	return command
}

func newRules(a *app) *cobra.Command {
	return inBox(parent("rules", "Keep standing rules that all work is held to", newRulesInit(a), newRulesCheck(a)))
}

func newRulesInit(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a starting set to .writ/rules, for the languages found here",
		Example: "  writ rules init",
		Args:    cobra.NoArgs,
		RunE: onWorkTree(func(tree change.Folder, _ []string) error {
			sources, err := rule.Starter(tree)
			if err = cmp.Or(err, tree.MkdirAll(rule.Folder, 0o777)); err != nil {
				return err
			}
			for _, source := range sources {
				effect := "wrote"
				if err := createFile(tree.OpenFile, source.Path, []byte(source.Text)); errors.Is(err, fs.ErrExist) {
					effect = "kept"
				} else if err != nil {
					return err
				}
				if !a.json {
					a.out.field(effect, source.Path)
				} else if err := a.out.json(map[string]string{"file": source.Path, "effect": effect}); err != nil {
					return err
				}
			}
			if !a.json {
				a.out.linef("Edit or delete them freely. They count from the next `writ outcome approve`.")
			}
			return nil
		}),
	}
}

func newRulesCheck(a *app) *cobra.Command {
	var asSARIF bool
	command := inBox(&cobra.Command{
		Use:     "check",
		Short:   "Hold the whole work tree to the rules' patterns, imports and bindings",
		Long:    "It needs no set-up and records nothing, so it suits CI. Rules' commands and judgments are left to the gate.",
		Example: "  writ rules check\n  writ rules check --sarif > /tmp/rules.sarif",
		Args:    cobra.NoArgs,
		RunE: onWorkTree(func(tree change.Folder, _ []string) error {
			sources, sourcesErr := gate.RulesIn(tree.Root)
			rules, err := rule.Parse(sources)
			if err = cmp.Or(sourcesErr, err); err != nil {
				return err
			} else if len(rules) == 0 {
				return withHint(fmt.Errorf("there is no rule in %s", path.Join(tree.Name(), rule.Folder)), "`writ rules init` offers some.")
			}
			findings, err := invariant.CheckAll(rules, tree)
			if err != nil {
				return err
			}
			return cmp.Or(a.printRulesCheck(rules, findings, asSARIF), noUnless(len(findings) == 0))
		}),
	})
	command.Flags().BoolVar(&asSARIF, "sarif", false, sarifHelp)
	return command
}

func (a *app) printRulesCheck(rules []rule.Rule, findings []finding.Finding, asSARIF bool) error {
	var notChecked []string
	for _, r := range rules {
		if r.Judge || r.Command != "" {
			notChecked = append(notChecked, r.ID)
		}
	}
	for i := range findings {
		findings[i].Waiver = "" // only a gate's can be waived
	}
	result := finding.Worst(findings)
	switch {
	case asSARIF:
		var log sarif.Log
		log.Add("invariants", findings, "")
		return a.sarif(log)
	case a.json:
		return a.out.json(map[string]any{"result": result, "findings": findings, "left_to_the_gate": notChecked})
	}
	a.out.linef("%s %s: %s", a.out.paint(resultMarks[result].style, resultMarks[result].sign), words.Plural(len(rules), "rule"), result)
	a.out.findings(findings)
	if notChecked != nil {
		a.out.linef("Only the gate runs or judges: %s", strings.Join(notChecked, " "))
	}
	return nil
}
