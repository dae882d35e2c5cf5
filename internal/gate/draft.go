package gate

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/weakening"
)

// codeFolders are where projects usually keep their code and tests.
var codeFolders = []string{"src", "lib", "app", "cmd", "internal", "pkg", "packages", "crates", "test", "tests", "spec"}

const draftHelp = `
# All of these may be left out.
# route:             # the steps, as a guide for the agent
#   - Add the function, then its test.
# criteria:          # a reviewer judges each
#   - An empty name gives a clear error.
# deferred:          # not now: checked if it has paths, and otherwise judged
#   - {what: Translations, paths: ["locales/**"]}
# advances:          # what the completion does to the strategy matrix
#   - {area: api, concern: tests, closes: [g1]}
`

// Draft returns the file of a plan, with guesses for a scope or a check that is not given.
func Draft(tree change.Tree, plan outcome.Plan, check string) ([]byte, error) {
	if check = cmp.Or(check, weakening.GuessCommand(tree)); check == "" {
		return nil, errors.New("cannot guess how this project is tested: give the command with --check")
	}
	plan.Checks = []outcome.Check{{Name: "tests", Run: check}}
	if plan.Scope == nil {
		paths, err := tree.Paths()
		if err != nil {
			return nil, err
		}
		plan.Scope = guessScope(paths)
	}
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(plan), encoder.Close()); err != nil {
		return nil, err
	}
	_, err := outcome.Parse("the new outcome", file.Bytes())
	return append(file.Bytes(), draftHelp...), err
}

func guessScope(paths []string) (scope []string) {
	for _, folder := range codeFolders {
		if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, folder+"/") }) {
			scope = append(scope, folder+"/**")
		}
	}
	// With only tests in such a folder, the code is elsewhere.
	if len(scope) == 0 || strings.HasPrefix(scope[0], "test") || strings.HasPrefix(scope[0], "spec") {
		return []string{"**"}
	}
	return scope
}
