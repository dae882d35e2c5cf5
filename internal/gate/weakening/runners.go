package weakening

import (
	"regexp"

	"github.com/writ/writ/internal/gate/source"
)

// A sense is the way in which a change to a setting runs fewer tests.
type sense int

const (
	selectsFiles sense = iota // a file of tests that it matched no longer is
	selects                   // it is newly set, or loses a value
	excludes                  // it gains a value
	options                   // it gains one of the narrowingOptions
	replaces                  // it changes at all
)

// A runner is a program that runs tests, and the settings that choose which.
type runner struct {
	name     string
	language *source.Language
	places   []place
	settings map[string]sense
}

// A place is a file that configures a runner, and the start of the part that does, if not all.
type place struct{ file, section *regexp.Regexp }

var runners = []runner{
	{
		"pytest", source.Python,
		[]place{{re(`^(?:\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$`), re(`(?m)^\[(?:tool[.:])?pytest(?:\.ini_options)?\]`)}},
		map[string]sense{
			"testpaths": selectsFiles, "python_files": selectsFiles, "python_classes": selects, "python_functions": selects,
			"norecursedirs": excludes, "addopts": options,
		},
	},
	{
		"tox", source.Python,
		[]place{{re(`^(?:tox\.(?:ini|toml)|setup\.cfg|pyproject\.toml)$`), re(`(?m)^\[(?:testenv|(?:tool\.tox\.)?env_run_base)\]`)}},
		map[string]sense{"commands": replaces, "ignore_outcome": excludes, "platform": selects},
	},
	{
		"jest", source.JavaScript,
		[]place{{re(`^jest\.config\.`), nil}, {re(`^package\.json$`), re(`"jest"\s*:\s*\{`)}},
		map[string]sense{
			"testMatch": selectsFiles, "roots": selectsFiles, "testRegex": selects, "projects": selects, "rootDir": selects,
			"testPathIgnorePatterns": excludes, "modulePathIgnorePatterns": excludes, "passWithNoTests": excludes, "testNamePattern": excludes,
			"testFailureExitCode": replaces, "testResultsProcessor": replaces, "testRunner": replaces, "runner": replaces, "filter": replaces,
		},
	},
	{
		"vitest", source.JavaScript,
		[]place{{re(`^vite(?:st)?\.config\.`), re(`\btest\s*:\s*\{`)}},
		map[string]sense{
			"include": selectsFiles, "dir": selectsFiles, "projects": selects, "exclude": excludes, "passWithNoTests": excludes,
			"testNamePattern": excludes, "dangerouslyIgnoreUnhandledErrors": excludes,
		},
	},
	{
		"mocha", source.JavaScript,
		[]place{{re(`^\.mocharc\.`), nil}, {re(`^package\.json$`), re(`"mocha"\s*:\s*\{`)}},
		map[string]sense{
			"spec": selectsFiles, "extension": selects, "ignore": excludes, "exclude": excludes, "grep": excludes, "fgrep": excludes,
			"invert": excludes, "dry-run": excludes, "dryRun": excludes, "pass-on-failing-test-suite": excludes,
		},
	},
	{
		"playwright", source.JavaScript,
		[]place{{re(`^playwright\.config\.`), nil}},
		map[string]sense{"testDir": selects, "testMatch": selects, "testIgnore": excludes, "grep": excludes, "grepInvert": excludes},
	},
}

var (
	narrowingOptions = re(`(?:^|[\s"'\[,=])(-[km][\s"',=]*[^\n]*|(?:--deselect|--ignore(?:-glob)?|-o|--override-ini)[\s"',=]+[^\s"',]+|--(?:co|collect-?only|lf|last-failed|setup-only|setup-plan|fixtures|help|version|suppress-\S+)\b|[\w./-]+\.py\b[^\s"',]*)`)
	// These have an include and an exclude of their own, which choose no tests.
	otherSection = re(`\b(?:coverage|deps|typecheck|benchmark|transform|globals)["']?\s*:\s*\{`)
	// Values that leave out nothing of the project's own.
	harmless = re(`^(?:false|False|\.\.\.(?:configDefaults\.exclude|defaultExclude)|(?:<rootDir>|[*/])*(?:node_modules|dist|build|coverage|\.\w+|venv)[*/]*)$`)
)
