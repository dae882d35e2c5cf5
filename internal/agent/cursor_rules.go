package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Objects applies permissions.deny of Cursor's command-line client. The editor keeps its lists where Writ cannot read them.
func (c cursor) Objects(m Message, from Process, commands []string) (Decision, string) {
	home, projects := from.Env["HOME"], projectFolders(m.Origin)
	files := []string{filepath.Join(SettingsFolder(c, home, from.Env), "cli-config.json")}
	for _, moved := range [][2]string{{"CURSOR_CONFIG_DIR", ""}, {"XDG_CONFIG_HOME", "cursor"}} {
		if folder := from.Env[moved[0]]; folder != "" {
			files = append(files, filepath.Join(resolve(home, folder), moved[1], "cli-config.json"))
		}
	}
	for _, project := range projects {
		files = append(files, filepath.Join(project, ".cursor", "cli.json"))
	}
	paths := claudeRules{home: home, bases: projects}
	var rules []userRule
	for _, file := range files {
		denied, err := cursorDenials(file)
		if err != nil {
			rules = append(rules, unreadable(file, err))
		}
		for _, rule := range denied {
			why := fmt.Sprintf("The user's rule %s in %s denies this.", rule, file)
			rules = append(rules, userRule{Refuse, why, func(s *survey) bool { return cursorRuleMatches(rule, &paths, s) }})
		}
	}
	return objection(rules, m, from, commands)
}

func cursorDenials(file string) ([]string, error) {
	var settings struct {
		Permissions struct {
			Deny []string `json:"deny"`
		} `json:"permissions"`
	}
	data, err := readSettings(file)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings, lenientText, jsontext.AllowDuplicateNames(true))
	}
	return settings.Permissions.Deny, err
}

// cursorRuleMatches reads Shell(PROGRAM), Shell(PROGRAM:ARGUMENTS), Read(GLOB) and Write(GLOB).
func cursorRuleMatches(rule string, paths *claudeRules, s *survey) bool {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rule), ")"), "(")
	if tool == "Shell" {
		program, args, _ := strings.Cut(pattern, ":")
		start := strings.TrimSuffix(strings.TrimSpace(program+" "+args), " *")
		return slices.ContainsFunc(s.texts, func(text string) bool { return namesCommand(start+" *", text) || namesCommand(pattern+" *", text) })
	}
	if strings.HasPrefix(pattern, "/") {
		pattern = "/" + pattern // here one slash starts at the root
	}
	touched := map[string][]string{"Read": s.reads, "Write": s.writes}[tool]
	return slices.ContainsFunc(touched, func(path string) bool { return paths.namesPath(pattern, "", path) })
}
