package agent

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
)

var clients = []Client{claude{}, codex{}, gemini{}, copilot{}, opencode{}, cursor{}, generic{}}

// All returns the adapter of every agent that Writ can govern.
func All() []Client { return slices.Clone(clients) }

// Named returns the adapter that the hook's command line calls name.
func Named(name string) (Client, bool) {
	for _, client := range clients {
		if client.Name() == name {
			return client, true
		}
	}
	return nil, false
}

// Makers says, by an agent's name, who trained the models that it usually runs.
func Makers() map[string]string {
	makers := map[string]string{}
	for _, client := range clients {
		makers[client.Name()] = client.About().Maker
	}
	return makers
}

// ErrHasOwnHook is the error for a call that another of Writ's hooks decides, as one call is decided once.
var ErrHasOwnHook = errors.New("the agent that sent this has a hook of its own")

// Read parses a payload that came to a client's hook, and returns the client that sent it.
func Read(called Client, event Event, payload []byte, from Process) (sender Client, m Message, err error) {
	if m, err = called.Parse(event, payload, from); err == nil || called != (claude{}) {
		return called, m, err
	}
	sender, borrowed := Borrower(payload, from)
	if !borrowed {
		return called, m, err
	} else if HasOwnHook(sender, from) {
		return sender, Message{}, ErrHasOwnHook
	}
	m, err = sender.Parse(event, payload, from)
	return sender, m, err
}

// Borrower returns the agent that sent a payload to Claude Code's hook, as some run the hooks in its settings.
func Borrower(payload []byte, from Process) (Client, bool) {
	for _, client := range clients {
		if borrows := client.About().borrows; borrows != nil && borrows(payload, from) {
			return client, true
		}
	}
	return nil, false
}

// HasOwnHook reports whether the user's or the administrator's settings for an agent call Writ under that agent's name.
// A hook that the agent may skip does not count: to decide a call twice is better than not at all.
func HasOwnHook(client Client, from Process) bool {
	about := client.About()
	var files []string
	if own := HooksFile(client, from.Env["HOME"], from.Env); about.maySkip == nil || !about.maySkip(own, from) {
		files = append(files, own)
	}
	for _, folder := range ManagedSettings(client) {
		files = append(files, filepath.Join(folder, about.layout.managedHooks))
	}
	call := regexp.MustCompile(`hook(\.exe)?('|\\")? ` + client.Name() + ` pre\b`)
	return slices.ContainsFunc(files, func(file string) bool {
		settings, _ := readSettings(file)
		return call.Match(settings)
	})
}
