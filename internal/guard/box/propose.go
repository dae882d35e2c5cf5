package box

import (
	"cmp"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/config"
)

// A sign is a file whose presence, or content, says something of a project.
type sign struct {
	files    string // any of these, at the top of the workspace
	holding  string // a regular expression; empty matches all
	group    string // of the signs in one group, only the first that is found counts
	hosts    string
	commands string // separated by commas
	publish  int
}

const npmHosts = "registry.npmjs.org"

var signs = []sign{
	{files: "go.mod", hosts: "proxy.golang.org sum.golang.org", commands: "go test, go build, go vet"},
	{files: "Cargo.toml", hosts: "index.crates.io static.crates.io", commands: "cargo test, cargo build, cargo check"},

	{files: "pnpm-lock.yaml", group: "node", hosts: npmHosts, commands: "pnpm test, pnpm run build"},
	{files: "yarn.lock", group: "node", hosts: npmHosts + " registry.yarnpkg.com", commands: "yarn test, yarn build"},
	{files: "bun.lock bun.lockb", group: "node", hosts: npmHosts, commands: "bun test, bun run build"},
	{files: "package.json", holding: `"build"\s*:`, group: "node", hosts: npmHosts, commands: "npm test, npm run build"},
	{files: "package.json", group: "node", hosts: npmHosts, commands: "npm test"},
	{files: "package.json", holding: `"vite"\s*:`, publish: 5173},
	{files: "package.json", holding: `"(next|nuxt|react-scripts)"\s*:`, publish: 3000},
	{files: "package.json", holding: `"astro"\s*:`, publish: 4321},
	{files: "angular.json", publish: 4200},

	{files: pythonFiles, hosts: "pypi.org files.pythonhosted.org"},
	{files: "uv.lock", group: "python", commands: "uv run pytest"},
	{files: "poetry.lock", group: "python", commands: "poetry run pytest"},
	{files: pythonFiles + " pytest.ini", holding: `\bpytest\b`, group: "python", commands: "pytest"},
	{files: pythonFiles, group: "python", commands: "python3 -m unittest"},
	{files: "manage.py", commands: "python3 manage.py test", publish: 8000},

	{files: "Gemfile", hosts: "rubygems.org index.rubygems.org", commands: "bundle exec rake test"},
	{files: "pom.xml", hosts: "repo.maven.apache.org", commands: "mvn test"},
	{files: "gradlew", hosts: "repo.maven.apache.org plugins.gradle.org services.gradle.org", commands: "./gradlew test"},
	{files: "Makefile GNUmakefile", holding: `(?m)^test\s*:`, commands: "make test"},
	{files: "Makefile GNUmakefile", holding: `(?m)^check\s*:`, commands: "make check"},
	{files: "Makefile GNUmakefile", holding: `(?m)^build\s*:`, commands: "make build"},
}

const (
	pythonFiles  = "pyproject.toml setup.py requirements.txt requirements-dev.txt"
	composeFiles = "compose.yaml compose.yml docker-compose.yaml docker-compose.yml"
	envTemplates = ".env.example .env.sample .env.template"
	// Only settings made for tests are proposed: a plain .env often holds live keys.
	testEnvFiles = ".env.test .env.test.local .env.testing"
)

var (
	composePort = regexp.MustCompile(`(?m)(?:^\s*-\s*|[\[,]\s*)["']?(?:127\.0\.0\.1:)?(\d{2,5}):\d{2,5}\b`)
	localPort   = regexp.MustCompile(`[/@](?:localhost|127\.0\.0\.1):(\d{2,5})\b`)
)

// Propose guesses a project's needs, and its test and build commands, from its
// files. It reads no secret, and an operator has yet to trust what it says.
func Propose(workspace string) (needs config.Needs, testAndBuildCommands []string) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return config.Needs{}, nil
	}
	defer root.Close()

	settled := map[string]bool{}
	for _, s := range signs {
		text, found := readAny(root, s.files)
		if !found || settled[s.group] || !regexp.MustCompile(s.holding).MatchString(text) {
			continue
		}
		settled[s.group] = s.group != ""
		needs.Hosts = append(needs.Hosts, strings.Fields(s.hosts)...)
		if s.commands != "" {
			testAndBuildCommands = append(testAndBuildCommands, strings.Split(s.commands, ", ")...)
		}
		if s.publish != 0 {
			needs.Publish = append(needs.Publish, s.publish)
		}
	}
	for name := range strings.FieldsSeq(testEnvFiles) {
		if info, err := root.Lstat(name); err == nil && info.Mode().IsRegular() {
			needs.EnvFiles = append(needs.EnvFiles, name)
		}
	}
	services, _ := readAny(root, composeFiles)
	template, _ := readAny(root, envTemplates)
	for _, match := range append(composePort.FindAllStringSubmatch(services, -1), localPort.FindAllStringSubmatch(template, -1)...) {
		if port, _ := strconv.Atoi(match[1]); port > 0 && port < 1<<16 && !slices.Contains(needs.Publish, port) {
			needs.Ports = append(needs.Ports, port)
		}
	}
	needs.Hosts, needs.Ports, needs.Publish = sorted(needs.Hosts), sorted(needs.Ports), sorted(needs.Publish)
	return needs, testAndBuildCommands
}

// readAny joins the beginnings of those of the named files that exist.
func readAny(root *os.Root, names string) (text string, found bool) {
	var all strings.Builder
	for name := range strings.FieldsSeq(names) {
		if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := root.Open(name); err == nil {
			_, _ = io.CopyN(&all, file, 1<<20)
			all.WriteByte('\n')
			file.Close()
		}
	}
	return all.String(), all.Len() > 0
}

// sorted puts items in order, in place, and drops repeats.
func sorted[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}
