package cursor

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// Objects applies permissions.deny of Cursor's command-line client. The editor keeps its lists where Writ cannot read them.
func (c Client) Objects(m agent.Message, from agent.Process, commands []string) (agent.Decision, string) {
	home, projects := from.Env["HOME"], files.ProjectFolders(m.Origin)
	settings := []string{filepath.Join(agent.SettingsFolder(c, home, from.Env), "cli-config.json")}
	for _, moved := range [][2]string{{"CURSOR_CONFIG_DIR", ""}, {"XDG_CONFIG_HOME", "cursor"}} {
		if folder := from.Env[moved[0]]; folder != "" {
			settings = append(settings, filepath.Join(files.Resolve(home, folder), moved[1], "cli-config.json"))
		}
	}
	for _, project := range projects {
		settings = append(settings, filepath.Join(project, ".cursor", "cli.json"))
	}
	paths := objection.Patterns{Home: home, Bases: projects}
	var rules []objection.Rule
	for _, file := range settings {
		denied, err := denials(file)
		if err != nil {
			rules = append(rules, objection.Unreadable(file, err))
		}
		for _, rule := range denied {
			rules = append(rules, objection.Quoting(agent.Refuse, rule, file, func(s *objection.Survey) bool { return ruleMatches(rule, paths, s) }))
		}
	}
	return objection.Strictest(rules, m, from, commands)
}

func denials(file string) ([]string, error) {
	var settings struct {
		Permissions struct {
			Deny []string `json:"deny"`
		} `json:"permissions"`
	}
	data, err := files.ReadSettings(file)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings, protocol.LenientText, jsontext.AllowDuplicateNames(true))
	}
	return settings.Permissions.Deny, err
}

// ruleMatches reads Shell(PROGRAM), Shell(PROGRAM:ARGUMENTS), Read(GLOB) and Write(GLOB).
func ruleMatches(rule string, paths objection.Patterns, s *objection.Survey) bool {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rule), ")"), "(")
	if tool == "Shell" {
		program, args, _ := strings.Cut(pattern, ":")
		start := strings.TrimSuffix(strings.TrimSpace(program+" "+args), " *")
		return slices.ContainsFunc(s.Texts, func(text string) bool {
			return objection.NamesCommand(start+" *", text) || objection.NamesCommand(pattern+" *", text)
		})
	}
	if strings.HasPrefix(pattern, "/") {
		pattern = "/" + pattern // here one slash starts at the root
	}
	touched := map[string][]string{"Read": s.Reads, "Write": s.Writes}[tool]
	return slices.ContainsFunc(touched, func(path string) bool { return paths.NamesPath(pattern, "", path) })
}
