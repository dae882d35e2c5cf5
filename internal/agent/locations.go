package agent

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A layout says where one agent keeps the settings that decide its hooks. It is zero for an agent that has none.
type layout struct {
	folder   string              // the user's settings, under the home folder
	variable string              // the variable that moves that folder
	below    string              // where the folder lies under what that variable names, if not there itself
	hooks    string              // the file in it that takes Writ's hooks
	switches []string            // what in that folder can add, change or silence a hook
	beside   []string            // the same, directly in the home folder
	managed  map[string][]string // an administrator's settings, by operating system; Writ's hooks go in the first

	managedHooks string // the file there that takes them
}

// SettingsFolder returns the folder of the user's own settings for an agent.
func SettingsFolder(client Client, home string, env map[string]string) string {
	return client.About().layout.userFolder(home, env)
}

// HooksFile returns the file of the user's that takes Writ's hooks, or "" if the agent has none.
func HooksFile(client Client, home string, env map[string]string) string {
	if l := client.About().layout; l.hooks != "" {
		return filepath.Join(l.userFolder(home, env), l.hooks)
	}
	return ""
}

// ManagedSettings returns the folders of an administrator's settings for an agent.
func ManagedSettings(client Client) []string {
	return slices.Clone(client.About().layout.managed[runtime.GOOS])
}

// ManagedHooksFile returns the administrator's file that takes Writ's hooks, or "" if the agent has none on this system.
func ManagedHooksFile(client Client) string {
	if folders := ManagedSettings(client); len(folders) > 0 {
		return filepath.Join(folders[0], client.About().layout.managedHooks)
	}
	return ""
}

func (l layout) userFolder(home string, env map[string]string) string {
	if moved := env[l.variable]; moved != "" {
		return filepath.Join(resolve(home, moved), l.below)
	}
	return filepath.Join(home, l.folder)
}

// SettingsPaths lists the user's and the administrator's files and folders
// through which any agent's hooks could be switched off. They need not exist.
// A moved settings folder does not excuse the usual one, which a later run may use.
func SettingsPaths(home string, env map[string]string) []string {
	const separator = string(filepath.Separator)
	paths := make([]string, 0, 64) // this is asked for at every call, so each folder is cleaned once
	add := func(folder string, names []string) {
		for _, name := range names {
			paths = append(paths, strings.TrimSuffix(folder, separator)+separator+name)
		}
	}
	for _, client := range clients {
		l := &client.About().layout
		usual := filepath.Join(home, l.folder)
		add(usual, l.switches)
		if env[l.variable] != "" && l.userFolder(home, env) != usual {
			add(l.userFolder(home, env), l.switches)
		}
		add(filepath.Clean(home), l.beside)
		paths = append(paths, l.managed[runtime.GOOS]...)
	}
	return paths
}
