package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// claudeRules gathers permissions.deny and permissions.ask from every scope.
type claudeRules struct {
	rules []userRule
	home  string
	bases []string // what the start of a path pattern may be relative to
}

func (c claude) Objects(m Message, from Process, commands []string) (Decision, string) {
	home, projects := from.Env["HOME"], projectFolders(m.Origin)
	user := SettingsFolder(c, home, from.Env)
	found := claudeRules{home: home, bases: append([]string{m.Action.Dir}, projects...)}
	found.file(filepath.Join(user, "settings.json"))
	found.file(filepath.Join(user, "remote-settings.json"))
	for _, project := range projects {
		found.file(filepath.Join(project, ".claude", "settings.json"))
		found.file(filepath.Join(project, ".claude", "settings.local.json"))
	}
	for _, managed := range ManagedSettings(c) {
		found.file(filepath.Join(managed, "managed-settings.json"))
		for _, path := range filesIn(filepath.Join(managed, "managed-settings.d"), ".json") {
			found.file(path)
		}
	}
	found.flags(commandLine(from.Env["CLAUDE_PID"]), m.Origin)
	return objection(found.rules, m, from, commands)
}

func (c *claudeRules) file(path string) {
	if data, err := readSettings(path); err != nil {
		c.rules = append(c.rules, unreadable(path, err))
	} else if len(data) > 0 {
		c.settings(data, path)
	}
}

func (c *claudeRules) settings(data []byte, source string) {
	var settings struct {
		Permissions struct {
			Deny []string `json:"deny"`
			Ask  []string `json:"ask"`
		} `json:"permissions"`
	}
	if err := json.Unmarshal(data, &settings, lenientText, jsontext.AllowDuplicateNames(true)); err != nil {
		c.rules = append(c.rules, unreadable(source, err))
	}
	c.add(Refuse, settings.Permissions.Deny, source)
	c.add(Ask, settings.Permissions.Ask, source)
}

// commandLine returns a process's arguments, where the system shows them.
func commandLine(pid string) []string {
	if _, err := strconv.Atoi(pid); err != nil {
		return nil
	}
	line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	return strings.Split(string(line), "\x00")
}

var listedRule = regexp.MustCompile(`\w+(\([^)]*\))?`)

// flags reads the rules that Claude Code was started with.
func (c *claudeRules) flags(args []string, dir string) {
	const source = "Claude Code's command line"
	var flag string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flag, arg, _ = strings.Cut(arg, "=")
		}
		switch {
		case arg == "":
		case flag == "--disallowedTools" || flag == "--disallowed-tools":
			c.add(Refuse, listedRule.FindAllString(arg, -1), source)
		case flag == "--settings" && strings.HasPrefix(strings.TrimSpace(arg), "{"):
			c.settings([]byte(arg), source)
			flag = ""
		case flag == "--settings":
			c.file(resolve(dir, arg))
			flag = ""
		}
	}
}

func (c *claudeRules) add(decision Decision, rules []string, source string) {
	verb := map[Decision]string{Refuse: "denies", Ask: "asks about"}[decision]
	for _, rule := range rules {
		if matches := c.matcher(rule, source); matches != nil {
			c.rules = append(c.rules, userRule{decision, fmt.Sprintf("The user's rule %s in %s %s this.", rule, source, verb), matches})
		}
	}
}

// matcher returns nil for a rule that says nothing about shell commands.
func (c *claudeRules) matcher(rule, source string) func(*survey) bool {
	tool, pattern, hasPattern := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rule), ")"), "(")
	pattern = strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(pattern)
	named := func(path string) bool { return c.namesPath(pattern, source, path) }
	switch {
	case !hasPattern && (tool == "Bash" || tool == "*"):
		return func(*survey) bool { return true }
	case !hasPattern:
	case tool == "Bash" || tool == "Monitor":
		return func(s *survey) bool {
			return slices.ContainsFunc(s.texts, func(text string) bool { return namesCommand(pattern, text) })
		}
	case tool == "Read":
		return func(s *survey) bool { return slices.ContainsFunc(s.reads, named) }
	case tool == "Edit" || tool == "Write":
		return func(s *survey) bool { return slices.ContainsFunc(s.writes, named) }
	}
	return nil
}

// namesCommand reads a last " *" or ":*" as any further words, or none.
func namesCommand(pattern, text string) bool {
	if strings.HasSuffix(pattern, " *") || strings.HasSuffix(pattern, ":*") {
		start := strings.TrimSpace(pattern[:len(pattern)-2])
		return wildcard(start, text) || wildcard(start+" *", text) || wildcard(pattern, text)
	}
	return wildcard(pattern, text)
}

// wildcard reports whether text fits a pattern in which * is any run of characters.
func wildcard(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, fits := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return fits && text == ""
	}
	for i := 1; fits && i < len(parts)-1; i++ {
		_, text, fits = strings.Cut(text, parts[i])
	}
	return fits && strings.HasSuffix(text, parts[len(parts)-1])
}

// namesPath reads a pattern as git would a line of .gitignore, except that //
// starts at the root, ~/ at home, and / at the project or beside the settings.
func (c *claudeRules) namesPath(pattern, source, path string) bool {
	bases := c.bases
	switch pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/"); {
	case strings.HasPrefix(pattern, "//"):
		bases, pattern = []string{"/"}, pattern[2:]
	case strings.HasPrefix(pattern, "~/"):
		bases, pattern = []string{c.home}, pattern[2:]
	case strings.HasPrefix(pattern, "/"):
		bases, pattern = append(slices.Clip(bases), filepath.Dir(source)), pattern[1:]
	case !strings.Contains(strings.TrimSuffix(pattern, "/**"), "/"):
		pattern = "**/" + pattern
	}
	return slices.ContainsFunc(bases, func(base string) bool {
		relative, _ := filepath.Rel(base, path)
		relative = filepath.ToSlash(relative)
		return within(base, path) && (doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative))
	})
}
