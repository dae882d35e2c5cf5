package action

import (
	"path/filepath"
	"slices"
	"strings"
)

// hookSettings are the files through which an agent could switch its hooks off.
var hookSettings = places{
	".claude/settings.json", ".claude/settings.local.json",
	".codex/hooks.json", ".codex/config.toml", ".codex/*.config.toml",
	".gemini/settings.json", ".gemini/trustedfolders.json", ".gemini/.env",
	".copilot/hooks", ".copilot/config.json", ".copilot/settings.json",
	".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
	".cursor/hooks.json",
	".opencode/plugin", ".opencode/plugins", ".config/opencode/plugin", ".config/opencode/plugins",
}

// runsLater are the files that something other than the agent will run or obey.
var runsLater = places{
	// Git, and the tools that manage its hooks.
	".git", ".gitconfig", ".config/git", ".gitmodules", ".githooks", ".husky",
	".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml", "lefthook-local.yml", "lefthook-local.yaml",
	// Writ, agents and their MCP servers.
	".writ", ".mcp.json", ".claude.json", ".claude/agents", ".claude/commands", ".claude/hooks",
	".claude/plugins", ".claude/shell-snapshots", ".claude/skills", ".codex/rules", ".codex/shell_snapshots",
	".cursor/mcp.json", ".cursor/cli.json", ".cursor/sandbox.json", ".cursor/hooks", "opencode.json", "opencode.jsonc",
	".gemini/agents", ".gemini/commands", ".gemini/extensions", ".gemini/hooks", ".gemini/policies", ".gemini/skills",
	".github/agents", ".github/extensions", ".github/skills", ".github/mcp.json", ".github/lsp.json", ".copilot/mcp-config.json",
	".opencode/tool", ".opencode/tools", ".opencode/agent", ".opencode/agents", ".opencode/command", ".opencode/commands", ".opencode/package.json", ".opencode/node_modules",
	".opencode/mode", ".opencode/modes", "tui.json", "tui.jsonc", // OpenCode's terminal UI loads the plugins that these two list
	// Continuous integration.
	".github/workflows", ".github/actions", ".gitlab-ci.yml", ".circleci", ".buildkite", "jenkinsfile",
	// Editors.
	".vscode/tasks.json", ".vscode/settings.json", ".vscode/launch.json", ".vscode/mcp.json", ".devcontainer",
	// Shells, logins and schedulers.
	".envrc", ".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases",
	".zshrc", ".zshenv", ".zprofile", ".zlogin", ".config/fish", ".ripgreprc",
	".config/autostart", ".config/systemd", "library/launchagents",
}

// ProtectedPlaces lists what later runs outside the box, as runs of lower-case
// path names that mean the same in any folder. A last name may start with "*".
// Policy and the box both go by it.
func ProtectedPlaces() []string { return slices.Concat(hookSettings, runsLater) }

// ProtectedPath reports whether a path is one of those places, or lies below one.
func ProtectedPath(path string) bool { return switchesHooks(path) || runsLater.cover(path) }

// SettingsFolder reports whether a folder is one, like .claude, that hook settings lie in.
func SettingsFolder(path string) bool { return hookSettings.below(path) != nil }

// managedSettings are where an administrator overrules every user's hooks.
var managedSettings = []string{
	"/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/github-copilot", "/etc/opencode", "/etc/cursor", "/Library/Application Support/ClaudeCode",
}

func switchesHooks(path string) bool {
	return hookSettings.cover(path) || anyHolds(managedSettings, path)
}

// RebuiltFolders are the names of build and dependency folders. One that git
// also ignores is left out of snapshots, as its tools can make it again.
var RebuiltFolders = []string{
	"node_modules", "bower_components", "vendor", ".venv", "venv", ".tox", ".nox", "__pycache__", ".pytest_cache", ".mypy_cache",
	".ruff_cache", "target", "build", "dist", "_build", ".build", ".gradle", ".next", ".nuxt", ".svelte-kit", ".turbo",
	".parcel-cache", ".dart_tool", ".zig-cache", "Pods",
}

// DependencyFolders hold others' packages, which ship editors' and agents'
// settings by accident. An install would fail if the box refused those.
var DependencyFolders = []string{"node_modules", "bower_components", "vendor", "site-packages", "Pods"}

var (
	tempFolders = []string{"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/private/var/folders"}
	homeParents = []string{"/home", "/Users"}

	systemFolders = []string{
		"/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib64", "/media", "/mnt", "/opt", "/root", "/sbin", "/srv",
		"/usr", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local", "/usr/sbin", "/usr/share", "/var", "/var/lib",
		"/Applications", "/Library", "/System", "/Users", "/Volumes", "/private", "/private/etc", "/private/var",
	}
	diskDevices = []string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "md", "dm-", "mapper/", "disk", "rdisk", "root"}

	streamNames       = map[string]string{"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}
	descriptorFolders = []string{"/dev/fd/", "/proc/self/fd/", "/proc/thread-self/fd/"}
)

// places are runs of lower-case path names that mean the same in any folder.
type places []string

// cover reports whether path is one of the places, or lies below one.
func (ps places) cover(path string) bool {
	path = fold(path)
	return slices.ContainsFunc(ps, func(place string) bool {
		if folder, ending, wild := strings.Cut(place, "*"); wild {
			return strings.HasSuffix(path, ending) && strings.HasSuffix("/"+path[:strings.LastIndex(path, "/")+1], "/"+folder)
		}
		for from := 0; ; {
			i := strings.Index(path[from:], place)
			if i < 0 {
				return false
			}
			start, end := from+i, from+i+len(place)
			if (start == 0 || path[start-1] == '/') && (end == len(path) || path[end] == '/') {
				return true
			}
			from = start + 1
		}
	})
}

// below returns the places that path is the beginning of, as paths under it.
func (ps places) below(path string) []string {
	var found []string
	folded := fold(path)
	for _, place := range ps {
		for i, c := range place {
			if c == '/' && strings.HasSuffix(folded, "/"+place[:i]) {
				found = append(found, filepath.Join(path, place[i:]))
			}
		}
	}
	return found
}

// fold gives the spelling that tables use. Case is dropped everywhere, because
// some file systems drop it.
func fold(path string) string { return strings.ToLower(strings.ToUpper(filepath.ToSlash(path))) }
