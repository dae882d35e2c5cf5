package agent

import (
	"path/filepath"
	"runtime"
	"slices"

	"github.com/writ/writ/internal/agent/internal/files"
)

// A Layout says where one agent keeps the settings that decide its hooks. It is zero for an agent that has none.
type Layout struct {
	Folder   string              // the user's settings, under the home folder
	Variable string              // the variable that moves that folder
	Below    string              // where the folder lies under what that variable names, if not there itself
	Hooks    string              // the file in it that takes Writ's hooks
	Switches []string            // what in that folder can add, change or silence a hook
	Beside   []string            // the same, directly in the home folder
	Managed  map[string][]string // an administrator's settings, by operating system; Writ's hooks go in the first

	ManagedHooks string // the file there that takes them
}

// SettingsFolder returns the folder of the user's own settings for an agent.
func SettingsFolder(client Client, home string, env map[string]string) string {
	return client.About().Layout.UserFolder(home, env)
}

// HooksFile returns the file of the user's that takes Writ's hooks, or "" if the agent has none.
func HooksFile(client Client, home string, env map[string]string) string {
	if l := client.About().Layout; l.Hooks != "" {
		return filepath.Join(l.UserFolder(home, env), l.Hooks)
	}
	return ""
}

// ManagedSettings returns the folders of an administrator's settings for an agent.
func ManagedSettings(client Client) []string {
	return slices.Clone(client.About().Layout.Managed[runtime.GOOS])
}

// ManagedHooksFile returns the administrator's file that takes Writ's hooks, or "" if the agent has none on this system.
func ManagedHooksFile(client Client) string {
	if folders := ManagedSettings(client); len(folders) > 0 {
		return filepath.Join(folders[0], client.About().Layout.ManagedHooks)
	}
	return ""
}

// UserFolder returns the folder of the user's settings, wherever a variable has moved it.
func (l Layout) UserFolder(home string, env map[string]string) string {
	if moved := env[l.Variable]; moved != "" {
		return filepath.Join(files.Resolve(home, moved), l.Below)
	}
	return filepath.Join(home, l.Folder)
}
