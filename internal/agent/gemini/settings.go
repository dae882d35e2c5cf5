package gemini

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/objection"
)

// SettingsFiles lists Gemini CLI's settings for a run in dir. A later file overrules an earlier one.
func SettingsFiles(dir, home string, env map[string]string) []string {
	system := cmp.Or(env["GEMINI_CLI_SYSTEM_SETTINGS_PATH"], agent.ManagedHooksFile(Client{}))
	return []string{
		cmp.Or(env["GEMINI_CLI_SYSTEM_DEFAULTS_PATH"], filepath.Join(filepath.Dir(system), "system-defaults.json")),
		agent.HooksFile(Client{}, home, env),
		filepath.Join(dir, ".gemini", "settings.json"),
		system,
	}
}

// sandboxesTools reports whether commands may run in Gemini CLI's own sandbox.
func sandboxesTools(dir string, env map[string]string) bool {
	return slices.ContainsFunc(SettingsFiles(dir, env["HOME"], env), func(path string) bool {
		if data, err := files.ReadSettings(path); err == nil && !bytes.Contains(data, []byte("toolSandboxing")) {
			return false
		}
		var settings struct {
			Security struct {
				Sandboxes bool `json:"toolSandboxing"`
			} `json:"security"`
		}
		return files.DecodeSettings(path, &settings) != nil || settings.Security.Sandboxes
	})
}

// ruleSet gathers the rules about shell commands from settings and policy files.
type ruleSet struct {
	rules  []engineRule
	faults []objection.Rule
}

func findRules(origin string, env map[string]string) (found ruleSet) {
	var settings struct {
		Policies      []string `json:"policyPaths"`
		AdminPolicies []string `json:"adminPolicyPaths"`
		Tools         struct {
			Exclude []string `json:"exclude"`
			Allowed []string `json:"allowed"`
			Core    []string `json:"core"`
		} `json:"tools"`
	}
	home := env["HOME"]
	user := agent.SettingsFolder(Client{}, home, env)
	// Every file's policies and exclusions count, so that a project cannot drop the user's.
	policies := func(tier int, paths ...string) {
		for _, path := range paths {
			if files.StartsAtHome(path) {
				path = filepath.Join(filepath.Dir(user), path[1:])
			}
			found.policies(files.Resolve(origin, path), tier)
		}
	}
	for _, path := range SettingsFiles(origin, home, env) {
		settings.Policies, settings.AdminPolicies, settings.Tools.Exclude = nil, nil, nil
		if err := files.DecodeSettings(path, &settings); err != nil {
			found.faults = append(found.faults, objection.Unreadable(path, err))
		}
		policies(userTier, settings.Policies...)
		policies(adminTier, settings.AdminPolicies...)
		if prefixes, _ := shellEntries(settings.Tools.Exclude); len(prefixes) > 0 {
			found.deny(400, "tools.exclude in "+path, func(command, _ string) bool { return beginsWithAny(command, prefixes) })
		}
	}
	found.allowOnly(290, "tools.allowed", settings.Tools.Allowed)
	found.allowOnly(240, "tools.core", settings.Tools.Core)

	policies(userTier, filepath.Join(user, "policies"))
	policies(projectTier, filepath.Join(origin, ".gemini", "policies"))
	for _, managed := range agent.ManagedSettings(Client{}) {
		policies(adminTier, filepath.Join(managed, "policies"))
	}
	for _, extension := range files.In(filepath.Join(user, "extensions"), "") {
		policies(extensionTier, filepath.Join(extension, "policies"))
	}
	return found
}

// policies reads a policy file, or a folder of them.
func (set *ruleSet) policies(path string, tier int) {
	paths := files.In(path, ".toml")
	if strings.HasSuffix(path, ".toml") {
		paths = append(paths, path)
	}
	for _, file := range paths {
		var rules []engineRule
		data, err := files.ReadSettings(file)
		if err == nil {
			rules, err = parsePolicy(data, file, tier)
		}
		if err != nil {
			set.faults = append(set.faults, objection.Unreadable(file, err))
		}
		set.rules = append(set.rules, rules...)
	}
}

func (set *ruleSet) deny(priority int, source string, fits func(command, call string) bool) {
	set.rules = append(set.rules, engineRule{userTier + priority, agent.Refuse, fmt.Sprintf("The user's %s denies this.", source), fits})
}

// allowOnly reads a list that, once it names some commands, denies all others.
func (set *ruleSet) allowOnly(priority int, source string, entries []string) {
	if prefixes, whole := shellEntries(entries); len(prefixes) > 0 && !whole {
		set.deny(priority, source+" in Gemini CLI's settings", func(command, _ string) bool { return !beginsWithAny(command, prefixes) })
	}
}

// shellEntries picks the prefixes from entries like run_shell_command(git), and says if one names the whole tool.
func shellEntries(entries []string) (prefixes []string, whole bool) {
	for _, entry := range entries {
		tool, prefix, narrowed := strings.Cut(strings.TrimSuffix(entry, ")"), "(")
		if namesShell(tool) && narrowed {
			prefixes = append(prefixes, prefix)
		} else if namesShell(tool) {
			whole = true
		}
	}
	return prefixes, whole
}
