package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/writ/writ/internal/host/environ"
)

var proxyVariables = []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"}

// Needs returns the part of env that these seats use, so that nothing else of an operator's is kept.
func Needs(seats []Seat, env []string) []string {
	var names []string
	for _, s := range seats {
		names = slices.Concat(names, proxyVariables, variablesOf(s, env))
	}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return !environ.Sets(entry, names...) })
}

func variablesOf(s Seat, env []string) []string {
	switch s.Provider {
	case "claude-code":
		return slices.Concat(programVariables, claudeVariables(env))
	case "codex":
		return slices.Concat(programVariables, codexVariables(env))
	}
	return s.KeyEnvs()
}

// findKey returns an API seat's key, or "" for a server that is asked without one.
func findKey(s Seat, env []string) (string, error) {
	names := s.KeyEnvs()
	key := environ.Get(env, names...)
	if key == "" && len(names) > 0 {
		return "", fmt.Errorf("%w: %s is not set: export it, or name another variable in the seat's key_env", ErrNoKey, names[0])
	}
	if strings.ContainsFunc(key, unicode.IsControl) {
		return "", fmt.Errorf("%w: %s holds a line break or control character: set it again", ErrNoKey, strings.Join(names, " or "))
	}
	return key, nil
}

// secretsOf lists the values that no error may hold.
func secretsOf(s Seat, env []string) []string {
	secrets := []string{environ.Get(env, s.KeyEnvs()...)}
	for _, entry := range Needs([]Seat{s}, env) {
		if name, value, _ := strings.Cut(entry, "="); mentions(name, []string{"key", "token", "secret", "pass", "headers"}) {
			secrets = append(secrets, strings.TrimSpace(value))
		}
	}
	// Local servers are given keys such as "x", and hiding those would garble the message.
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < 4 })
}
