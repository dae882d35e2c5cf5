package agent

import (
	"path/filepath"
	"runtime"
	"slices"
)

// A layout says where one agent keeps the settings that decide its hooks.
type layout struct {
	folder   string              // the user's settings, under the home folder
	variable string              // the variable that moves that folder
	switches []string            // what in that folder can add, change or silence a hook
	beside   []string            // the same, directly in the home folder
	managed  map[string][]string // an administrator's settings, by operating system
}

var layouts = map[string]layout{
	"claude": {
		folder:   ".claude",
		variable: "CLAUDE_CONFIG_DIR",
		switches: []string{"settings.json", "settings.local.json", "remote-settings.json", ".claude.json", "plugins"},
		beside:   []string{".claude.json"},
		managed: map[string][]string{
			"linux":   {"/etc/claude-code"},
			"darwin":  {"/Library/Application Support/ClaudeCode", "/Library/Managed Preferences"},
			"windows": {`C:\Program Files\ClaudeCode`},
		},
	},
	"codex": {
		folder:   ".codex",
		variable: "CODEX_HOME",
		switches: []string{"hooks.json", "config.toml", "managed_config.toml", ".env", "plugins"},
		managed: map[string][]string{
			"linux":   {"/etc/codex"},
			"darwin":  {"/etc/codex"},
			"windows": {`C:\ProgramData\OpenAI\Codex`},
		},
	},
}

// SettingsFolder returns the folder of the user's own settings for an agent.
func SettingsFolder(client Client, home string, env map[string]string) string {
	return layouts[client.Name()].userFolder(home, env)
}

// ManagedSettings returns the folders of an administrator's settings for an agent.
func ManagedSettings(client Client) []string {
	return slices.Clone(layouts[client.Name()].managed[runtime.GOOS])
}

func (l layout) userFolder(home string, env map[string]string) string {
	if moved := env[l.variable]; moved != "" {
		return resolve(home, moved)
	}
	return filepath.Join(home, l.folder)
}

// SettingsPaths lists the user's and the administrator's files and folders
// through which any agent's hooks could be switched off. They need not exist.
// A moved settings folder does not excuse the usual one, which a later run may use.
func SettingsPaths(home string, env map[string]string) []string {
	var paths []string
	for _, l := range layouts {
		for _, name := range l.switches {
			paths = append(paths, filepath.Join(home, l.folder, name), filepath.Join(l.userFolder(home, env), name))
		}
		for _, name := range l.beside {
			paths = append(paths, filepath.Join(home, name))
		}
		paths = append(paths, l.managed[runtime.GOOS]...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
