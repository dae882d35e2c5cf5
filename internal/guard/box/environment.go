package box

import (
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/home"
)

var (
	// hostVariables lead to sockets, helpers and settings that are not in the box.
	hostVariables = set(
		"GPG_AGENT_INFO", "GNUPGHOME", "SSH_AGENT_PID", "SSH_ASKPASS", "GIT_ASKPASS", "SUDO_ASKPASS", "DOCKER_HOST", "CONTAINER_HOST",
		"DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "TMUX", "STY",
		"VSCODE_IPC_HOOK_CLI", "VSCODE_GIT_IPC_HANDLE", "XDG_CONFIG_HOME", "GOENV", "TMP", "TEMP",
	)
	proxyVariables  = []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"}
	bypassVariables = []string{"NO_PROXY", "no_proxy"}
	networkSettings = set(slices.Concat(proxyVariables, bypassVariables, []string{"ALL_PROXY", "all_proxy"})...)
	// ownVariables are set afresh in each box.
	ownVariables = set("PATH", "TMPDIR", home.ChannelVariable)

	// A lone user name before the host is as often a token, on the web.
	urlWithPassword = regexp.MustCompile(`(?i)(https?://[^/@\s]+|://[^/@\s:]*:[^@\s]+)@|[?&;](password|pwd|token)=`)
)

func set(names ...string) map[string]bool {
	all := map[string]bool{}
	for _, name := range names {
		all[name] = true
	}
	return all
}

func holdsPassword(text string) bool {
	return strings.Contains(text, "://") && strings.ContainsAny(text, "@=") && urlWithPassword.MatchString(text)
}

// An environment is a list of variables, of which the last of a name counts.
type environment []variable

type variable struct{ name, value, entry string }

func parseEnvironment(entries []string) environment {
	env := make(environment, 0, len(entries))
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env = append(env, variable{name, value, entry})
		}
	}
	return env
}

func (env environment) get(name string) (value string) {
	for _, v := range env {
		if v.name == name {
			value = v.value
		}
	}
	return value
}

func (env environment) asMap() map[string]string {
	all := map[string]string{}
	for _, v := range env {
		all[v.name] = v.value
	}
	return all
}

func (v variable) secret() bool {
	return action.SecretVariable(strings.ToUpper(v.name)) || holdsPassword(v.value)
}

// withheld reports whether a command with this grant goes without the variable.
func (v variable) withheld(g grant) bool {
	switch {
	case ownVariables[v.name], networkSettings[v.name] && !g.network:
		return true
	case strings.HasPrefix(v.name, "GIT_CONFIG"):
		return true // these come as a set, and git fails if the secret part alone is missing
	case g.passes(v.name):
		return false
	case v.secret():
		return !g.everyVariable
	}
	return hostVariables[v.name]
}

// Passed returns the entries that an ordinary box makes use of. None is a secret.
func Passed(entries []string) []string {
	env := parseEnvironment(entries)
	passed := env.passed(grant{})
	if path := env.get("PATH"); path != "" {
		passed = append(passed, "PATH="+path)
	}
	return passed
}

// passed returns the entries that a command with this grant gets.
func (env environment) passed(g grant) []string {
	entries := make([]string, 0, len(env))
	for _, v := range env {
		switch {
		case v.withheld(g):
		case v.name == "SSH_AUTH_SOCK":
			entries = append(entries, v.name+"="+inside(sshAgentInside, v.value))
		default:
			entries = append(entries, v.entry)
		}
	}
	return entries
}
