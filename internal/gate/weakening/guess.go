package weakening

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/source"
)

// A sign is a file at the top of a project, and what it must hold to suggest a command.
type sign struct{ file, holds, command string }

// signs are in the order of preference. A project's own entry point comes before its language's.
var signs = []sign{
	{"Makefile", `(?m)^test[ \t]*:(?:[^=]|$)`, "make test"},
	{"go.mod", "", "go test ./..."},
	{"Cargo.toml", "", "cargo test"},
	// What npm init writes is `echo "Error: no test specified"`.
	{"package.json", `"test"\s*:\s*"(?:[^e"]|e[^c]|echo [^\\])`, "npm test"},
	{"pytest.ini", "", "python3 -m pytest"},
	{"conftest.py", "", "python3 -m pytest"},
	{"tests/conftest.py", "", "python3 -m pytest"},
	{"pyproject.toml", "pytest", "python3 -m pytest"},
	{"setup.cfg", "pytest", "python3 -m pytest"},
	{"tox.ini", "pytest", "python3 -m pytest"},
	{"requirements.txt", "pytest", "python3 -m pytest"},
	{"manage.py", "django", "python3 manage.py test"},
	{"deno.json", "", "deno test"},
	{"gradlew", "", "./gradlew test"},
	{"pom.xml", "", "mvn test"},
	{"mix.exs", "", "mix test"},
	{".rspec", "", "bundle exec rspec"},
	{"Package.swift", "", "swift test"},
}

// lockFiles refine a command, by its first word, to the tool that installed the dependencies.
var lockFiles = []struct{ file, word, instead string }{
	{"pnpm-lock.yaml", "npm", "pnpm"},
	{"yarn.lock", "npm", "yarn"},
	{"bun.lock", "npm", "bun run"},
	{"uv.lock", "python3", "uv run python"},
	{"poetry.lock", "python3", "poetry run python"},
}

// GuessCommand returns the project's likely test command, or "".
func GuessCommand(t change.Tree) string {
	has := func(file, pattern string) bool {
		data, err := t.Read(file)
		return err == nil && regexp.MustCompile(pattern).Match(data)
	}
	var command string
	if i := slices.IndexFunc(signs, func(s sign) bool { return has(s.file, s.holds) }); i >= 0 {
		command = signs[i].command
	} else {
		command = guessFromPythonTests(t, has)
	}
	for _, lock := range lockFiles {
		if rest, ok := strings.CutPrefix(command, lock.word+" "); ok && has(lock.file, "") {
			return lock.instead + " " + rest
		}
	}
	return command
}

var plainPath = regexp.MustCompile(`^\w[\w./-]*$`)

func guessFromPythonTests(t change.Tree, has func(file, pattern string) bool) string {
	paths, err := t.Paths()
	if err != nil {
		return ""
	}
	for _, p := range paths {
		// The folder's name goes into a command line.
		if !strings.HasPrefix(path.Base(p), "test") || path.Ext(p) != ".py" || source.Vendored(p) || !plainPath.MatchString(p) {
			continue
		}
		switch {
		case has(p, `(?m)^(?:import|from) pytest|^def test`):
			return "python3 -m pytest"
		case !has(p, "unittest"):
		case path.Dir(p) == ".":
			return "python3 -m unittest"
		default:
			return "python3 -m unittest discover -s " + path.Dir(p)
		}
	}
	return ""
}
