package claude

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// ruleSet gathers permissions.deny and permissions.ask from every scope.
type ruleSet struct {
	rules    []objection.Rule
	patterns objection.Patterns
}

// Objects implements [agent.Client].
func (c Client) Objects(m agent.Message, from agent.Process, commands []string) (agent.Decision, string) {
	home, projects := from.Env["HOME"], files.ProjectFolders(m.Origin)
	user := agent.SettingsFolder(c, home, from.Env)
	found := ruleSet{patterns: objection.Patterns{Home: home, Bases: append([]string{m.Action.Dir}, projects...)}}
	found.file(filepath.Join(user, "settings.json"))
	found.file(filepath.Join(user, "remote-settings.json"))
	for _, project := range projects {
		found.file(filepath.Join(project, ".claude", "settings.json"))
		found.file(filepath.Join(project, ".claude", "settings.local.json"))
	}
	for _, managed := range agent.ManagedSettings(c) {
		found.file(filepath.Join(managed, "managed-settings.json"))
		for _, path := range files.In(filepath.Join(managed, "managed-settings.d"), ".json") {
			found.file(path)
		}
	}
	found.flags(objection.CommandLine(from.Env["CLAUDE_PID"]), m.Origin)
	return objection.Strictest(found.rules, m, from, commands)
}

func (set *ruleSet) file(path string) {
	if data, err := files.ReadSettings(path); err != nil {
		set.rules = append(set.rules, objection.Unreadable(path, err))
	} else if len(data) > 0 {
		set.settings(data, path)
	}
}

func (set *ruleSet) settings(data []byte, source string) {
	var settings struct {
		Permissions struct {
			Deny []string `json:"deny"`
			Ask  []string `json:"ask"`
		} `json:"permissions"`
	}
	if err := json.Unmarshal(data, &settings, protocol.LenientText, jsontext.AllowDuplicateNames(true)); err != nil {
		set.rules = append(set.rules, objection.Unreadable(source, err))
	}
	set.add(agent.Refuse, settings.Permissions.Deny, source)
	set.add(agent.Ask, settings.Permissions.Ask, source)
}

var listedRule = regexp.MustCompile(`\w+(\([^)]*\))?`)

// flags reads the rules that Claude Code was started with.
func (set *ruleSet) flags(args []string, dir string) {
	const source = "Claude Code's command line"
	var flag string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flag, arg, _ = strings.Cut(arg, "=")
		}
		switch {
		case arg == "":
		case flag == "--disallowedTools" || flag == "--disallowed-tools":
			set.add(agent.Refuse, listedRule.FindAllString(arg, -1), source)
		case flag == "--settings" && strings.HasPrefix(strings.TrimSpace(arg), "{"):
			set.settings([]byte(arg), source)
			flag = ""
		case flag == "--settings":
			set.file(files.Resolve(dir, arg))
			flag = ""
		}
	}
}

func (set *ruleSet) add(decision agent.Decision, rules []string, source string) {
	for _, rule := range rules {
		if matches := set.patterns.Matcher(rule, source); matches != nil {
			set.rules = append(set.rules, objection.Quoting(decision, rule, source, matches))
		}
	}
}
