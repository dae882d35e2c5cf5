package setup

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent/gemini"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/environ"
	"github.com/writ/writ/internal/host/fspath"
)

func geminiObstacles(_ context.Context, t Target, hook Hook) (obstacles []Obstacle) {
	env := environ.Map(t.machine.Env)
	managed, _ := t.Managed()
	const systemFile = "GEMINI_CLI_SYSTEM_SETTINGS_PATH"
	if env[systemFile] = cmp.Or(env[systemFile], managed.File); t.managed && env[systemFile] != t.File {
		obstacles = append(obstacles, Obstacle{Problem: systemFile + " has Gemini CLI read another file in place of " + t.File + ".", Fix: "Unset that variable."})
	}

	// The last file to speak has its way, but the lists of disabled hooks add up.
	var offIn string
	checksTrust := true
	for _, file := range gemini.SettingsFiles(t.machine.Dir, t.machine.Home, env) {
		var settings struct {
			Hooks struct {
				Enabled  *bool    `json:"enabled"`
				Disabled []string `json:"disabled"`
			} `json:"hooksConfig"`
			Security struct {
				Trust struct {
					Enabled *bool `json:"enabled"`
				} `json:"folderTrust"`
			} `json:"security"`
		}
		_ = files.DecodeSettings(file, &settings) // Gemini CLI reports a broken file itself
		if enabled := settings.Hooks.Enabled; enabled != nil {
			offIn = map[bool]string{false: file}[*enabled]
		}
		if enabled := settings.Security.Trust.Enabled; enabled != nil {
			checksTrust = *enabled
		}
		if slices.ContainsFunc(settings.Hooks.Disabled, func(command string) bool { return hook.owns(command, t.Agent) }) {
			obstacles = append(obstacles, Obstacle{Problem: file + ` lists a hook of Writ's under "hooksConfig": {"disabled": [...]}.`, Fix: "Take it off that list."})
		}
	}
	if offIn != "" {
		obstacles = append(obstacles, switchedOff(offIn, `"hooksConfig": {"enabled": false}`))
	}
	return append(obstacles, geminiDistrust(t, env, checksTrust)...)
}

var geminiDistrusts = regexp.MustCompile(`(?m)^\s*(?:export\s+)?(GEMINI_RESTRICTED_MODE\s*=\s*["']?true["']?|GEMINI_CLI_TRUST_WORKSPACE\s*=\s*["']?false["']?)`)

// geminiDistrust says why Gemini CLI would not trust the current folder, and so
// run no hook in it. About a folder that no rule covers it asks, and runs nothing first.
func geminiDistrust(t Target, env map[string]string, checksTrust bool) []Obstacle {
	sources := [][2]string{{"The environment", strings.Join(t.machine.Env, "\n")}}
	for _, folder := range []string{filepath.Join(t.machine.Dir, ".gemini"), t.machine.Dir, t.folder} {
		file := filepath.Join(folder, ".env")
		sources = append(sources, [2]string{file, string(readOrNothing(file))})
	}
	for _, source := range sources {
		if found := geminiDistrusts.FindStringSubmatch(source[1]); found != nil {
			return []Obstacle{switchedOff(source[0], found[1])}
		}
	}
	if !checksTrust || env["GEMINI_CLI_TRUST_WORKSPACE"] == "true" {
		return nil
	}
	file := cmp.Or(env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"], filepath.Join(t.folder, "trustedFolders.json"))
	var levels map[string]string
	_ = files.DecodeSettings(file, &levels)
	var longest string
	for path, level := range levels {
		folder := path
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if fspath.Within(action.OnDisk(folder), action.OnDisk(t.machine.Dir)) && len(path) > len(longest) {
			longest = path
		}
	}
	if levels[longest] != "DO_NOT_TRUST" {
		return nil
	}
	return []Obstacle{{Problem: file + " marks " + longest + " as not trusted, and Gemini CLI runs no hooks there.", Fix: "Trust the folder with /permissions in Gemini CLI."}}
}
