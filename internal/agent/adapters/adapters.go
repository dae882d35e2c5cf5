// Package adapters lists the adapter of every agent that Writ can govern, and finds the one that sent a payload.
package adapters

import (
	"errors"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/claude"
	"github.com/writ/writ/internal/agent/codex"
	"github.com/writ/writ/internal/agent/copilot"
	"github.com/writ/writ/internal/agent/cursor"
	"github.com/writ/writ/internal/agent/gemini"
	"github.com/writ/writ/internal/agent/generic"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/opencode"
)

var all = []agent.Client{claude.Client{}, codex.Client{}, gemini.Client{}, copilot.Client{}, opencode.Client{}, cursor.Client{}, generic.Client{}}

// All returns the adapter of every agent that Writ can govern.
func All() []agent.Client { return slices.Clone(all) }

// Named returns the adapter that the hook's command line calls name.
func Named(name string) (agent.Client, bool) {
	for _, client := range all {
		if client.Name() == name {
			return client, true
		}
	}
	return nil, false
}

// Makers says, by an agent's name, who trained the models that it usually runs.
func Makers() map[string]string {
	makers := map[string]string{}
	for _, client := range all {
		makers[client.Name()] = client.About().Maker
	}
	return makers
}

// ErrHasOwnHook is the error for a call that another of Writ's hooks decides, as one call is decided once.
var ErrHasOwnHook = errors.New("the agent that sent this has a hook of its own")

// Read parses a payload that came to a client's hook, and returns the client that sent it.
func Read(called agent.Client, event agent.Event, payload []byte, from agent.Process) (sender agent.Client, m agent.Message, err error) {
	if m, err = called.Parse(event, payload, from); err == nil || called != (claude.Client{}) {
		return called, m, err
	}
	sender, borrowed := borrower(payload, from)
	if !borrowed {
		return called, m, err
	} else if HasOwnHook(sender, from) {
		return sender, agent.Message{}, ErrHasOwnHook
	}
	m, err = sender.Parse(event, payload, from)
	return sender, m, err
}

// borrower returns the agent that sent a payload to Claude Code's hook, as some run the hooks in its settings.
func borrower(payload []byte, from agent.Process) (agent.Client, bool) {
	for _, client := range all {
		if borrows := client.About().Borrows; borrows != nil && borrows(payload, from) {
			return client, true
		}
	}
	return nil, false
}

// HasOwnHook reports whether the user's or the administrator's settings for an agent call Writ under that agent's name.
// A hook that the agent may skip does not count: to decide a call twice is better than not at all.
func HasOwnHook(client agent.Client, from agent.Process) bool {
	about := client.About()
	var paths []string
	if own := agent.HooksFile(client, from.Env["HOME"], from.Env); about.MaySkip == nil || !about.MaySkip(own, from) {
		paths = append(paths, own)
	}
	for _, folder := range agent.ManagedSettings(client) {
		paths = append(paths, filepath.Join(folder, about.Layout.ManagedHooks))
	}
	call := regexp.MustCompile(`hook(\.exe)?('|\\")? ` + client.Name() + ` pre\b`)
	return slices.ContainsFunc(paths, func(file string) bool {
		settings, _ := files.ReadSettings(file)
		return call.Match(settings)
	})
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
	for _, client := range all {
		l := &client.About().Layout
		usual := filepath.Join(home, l.Folder)
		add(usual, l.Switches)
		if env[l.Variable] != "" && l.UserFolder(home, env) != usual {
			add(l.UserFolder(home, env), l.Switches)
		}
		add(filepath.Clean(home), l.Beside)
		paths = append(paths, l.Managed[runtime.GOOS]...)
	}
	return paths
}
