package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

const casesFile = "tests.yaml"

// A policyCase is a call and the verdict that it should get.
type policyCase struct {
	Command string         `yaml:"command"`
	Tool    string         `yaml:"tool"` // by Claude Code's name for it
	Input   map[string]any `yaml:"input"`
	Want    policy.Verdict `yaml:"want"`
}

type caseResult struct {
	File    string          `json:"file"`
	Call    string          `json:"call"`
	Want    policy.Verdict  `json:"want"`
	Verdict policy.Verdict  `json:"verdict"`
	Reasons []policy.Reason `json:"reasons"`
	Passed  bool            `json:"passed"`
}

func newPolicyTest(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "test [FILE...]",
		Short: "Check that calls get the verdicts that you expect",
		Long: "Check calls against the rules in force in this folder. Nothing is run.\n" +
			"With no file, it reads " + casesFile + " beside your rules and this repository's:\n\n" +
			"  - {command: npm test, want: allow}\n" +
			"  - {tool: Write, input: {file_path: db/schema.sql, content: ''}, want: deny}",
		Example: "  writ policy test\n  writ policy test cases.yaml",
	}
	command.RunE = a.withChecker(func(c *checker, files []string) error {
		if _, err := c.Rules(c.workspace); err != nil {
			return err
		}
		if len(files) == 0 {
			files = slices.DeleteFunc(
				[]string{filepath.Join(a.dirs.Policy(), casesFile), filepath.Join(guard.RepositoryPolicy(c.workspace), casesFile)},
				func(path string) bool { _, err := os.Stat(path); return err != nil })
		}
		var results []caseResult
		for _, file := range files {
			some, err := c.runCases(file)
			if err != nil {
				return err
			}
			results = append(results, some...)
		}
		if len(results) == 0 {
			return withHint(errors.New("there are no cases to test"), "`writ policy test --help` shows how to write some.")
		}
		return c.printResults(results)
	})
	return command
}

func (c *checker) runCases(file string) (results []caseResult, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var cases []policyCase
	if err := config.Decode(file, data, &cases); err != nil {
		return nil, err
	}
	for i, one := range cases {
		if (one.Command == "") == (one.Tool == "") || !slices.Contains(policy.Verdicts, one.Want) {
			return nil, fmt.Errorf("%s:%d: a case needs a command or a tool, and a want of %v", file, config.LineOfItem(data, "", i), policy.Verdicts)
		}
		if one.Tool == "" {
			one.Tool, one.Input = "Bash", map[string]any{"command": one.Command}
		}
		got := c.call(cmp.Or(c.workspace, c.here.Dir), one.Tool, one.Input)
		// A malformed case is denied, which would pass for the rule that it meant to test.
		if !got.Judged {
			return nil, fmt.Errorf("%s:%d: %s", file, config.LineOfItem(data, "", i), got.Reasons[0].Message)
		}
		results = append(results, caseResult{
			File: file, Call: narrate.Action(one.Tool, one.Command, got.Question),
			Want: one.Want, Verdict: got.Verdict, Reasons: got.Reasons, Passed: got.Verdict == one.Want,
		})
	}
	return results, nil
}

func (c *checker) printResults(results []caseResult) error {
	failed := slices.DeleteFunc(slices.Clone(results), func(r caseResult) bool { return r.Passed })
	if c.json {
		if err := printAll(c.out, results); err != nil {
			return err
		}
	} else {
		for _, r := range failed {
			c.out.linef("%s %s: want %s, got %s by %s", c.out.paint(red, "FAIL"), r.Call, r.Want, r.Verdict, narrate.Rules(r.Reasons))
		}
		c.out.linef("%d of %s passed.", len(results)-len(failed), words.Plural(len(results), "case"))
	}
	if len(failed) > 0 {
		return errNo
	}
	return nil
}
