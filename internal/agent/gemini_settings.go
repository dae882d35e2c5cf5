package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// GeminiSettingsFiles lists Gemini CLI's settings for a run in dir. A later file overrules an earlier one.
func GeminiSettingsFiles(dir, home string, env map[string]string) []string {
	system := cmp.Or(env["GEMINI_CLI_SYSTEM_SETTINGS_PATH"], ManagedHooksFile(gemini{}))
	return []string{
		cmp.Or(env["GEMINI_CLI_SYSTEM_DEFAULTS_PATH"], filepath.Join(filepath.Dir(system), "system-defaults.json")),
		HooksFile(gemini{}, home, env),
		filepath.Join(dir, ".gemini", "settings.json"),
		system,
	}
}

// geminiSandboxesTools reports whether commands may run in Gemini CLI's own sandbox.
func geminiSandboxesTools(dir string, env map[string]string) bool {
	return slices.ContainsFunc(GeminiSettingsFiles(dir, env["HOME"], env), func(path string) bool {
		if data, err := readSettings(path); err == nil && !bytes.Contains(data, []byte("toolSandboxing")) {
			return false
		}
		var settings struct {
			Security struct {
				Sandboxes bool `json:"toolSandboxing"`
			} `json:"security"`
		}
		return DecodeSettings(path, &settings) != nil || settings.Security.Sandboxes
	})
}

// geminiRules gathers the rules about shell commands from settings and policy files.
type geminiRules struct {
	rules  []geminiRule
	faults []userRule
}

func findGeminiRules(origin string, env map[string]string) (found geminiRules) {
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
	user := SettingsFolder(gemini{}, home, env)
	// Every file's policies and exclusions count, so that a project cannot drop the user's.
	policies := func(tier int, paths ...string) {
		for _, path := range paths {
			if startsAtHome(path) {
				path = filepath.Join(filepath.Dir(user), path[1:])
			}
			found.policies(resolve(origin, path), tier)
		}
	}
	for _, path := range GeminiSettingsFiles(origin, home, env) {
		settings.Policies, settings.AdminPolicies, settings.Tools.Exclude = nil, nil, nil
		if err := DecodeSettings(path, &settings); err != nil {
			found.faults = append(found.faults, unreadable(path, err))
		}
		policies(geminiUserTier, settings.Policies...)
		policies(geminiAdminTier, settings.AdminPolicies...)
		if prefixes, _ := geminiShellEntries(settings.Tools.Exclude); len(prefixes) > 0 {
			found.deny(400, "tools.exclude in "+path, func(command, _ string) bool { return beginsWithAny(command, prefixes) })
		}
	}
	found.allowOnly(290, "tools.allowed", settings.Tools.Allowed)
	found.allowOnly(240, "tools.core", settings.Tools.Core)

	policies(geminiUserTier, filepath.Join(user, "policies"))
	policies(geminiProjectTier, filepath.Join(origin, ".gemini", "policies"))
	for _, managed := range ManagedSettings(gemini{}) {
		policies(geminiAdminTier, filepath.Join(managed, "policies"))
	}
	for _, extension := range filesIn(filepath.Join(user, "extensions"), "") {
		policies(geminiExtensionTier, filepath.Join(extension, "policies"))
	}
	return found
}

// policies reads a policy file, or a folder of them.
func (g *geminiRules) policies(path string, tier int) {
	files := filesIn(path, ".toml")
	if strings.HasSuffix(path, ".toml") {
		files = append(files, path)
	}
	for _, file := range files {
		var rules []geminiRule
		data, err := readSettings(file)
		if err == nil {
			rules, err = parseGeminiPolicy(data, file, tier)
		}
		if err != nil {
			g.faults = append(g.faults, unreadable(file, err))
		}
		g.rules = append(g.rules, rules...)
	}
}

func (g *geminiRules) deny(priority int, source string, fits func(command, call string) bool) {
	g.rules = append(g.rules, geminiRule{geminiUserTier + priority, Refuse, fmt.Sprintf("The user's %s denies this.", source), fits})
}

// allowOnly reads a list that, once it names some commands, denies all others.
func (g *geminiRules) allowOnly(priority int, source string, entries []string) {
	if prefixes, whole := geminiShellEntries(entries); len(prefixes) > 0 && !whole {
		g.deny(priority, source+" in Gemini CLI's settings", func(command, _ string) bool { return !beginsWithAny(command, prefixes) })
	}
}

// geminiShellEntries picks the prefixes from entries like run_shell_command(git), and says if one names the whole tool.
func geminiShellEntries(entries []string) (prefixes []string, whole bool) {
	for _, entry := range entries {
		tool, prefix, narrowed := strings.Cut(strings.TrimSuffix(entry, ")"), "(")
		if namesGeminiShell(tool) && narrowed {
			prefixes = append(prefixes, prefix)
		} else if namesGeminiShell(tool) {
			whole = true
		}
	}
	return prefixes, whole
}
