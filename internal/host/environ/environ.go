// Package environ reads a list of NAME=value entries that is not this process's own.
package environ

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Map returns the values by name. As in a process, a later entry wins.
func Map(env []string) map[string]string {
	values := make(map[string]string, len(env))
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	return values
}

// Sets reports whether an entry is for one of these variables. A name that ends in * stands for a family.
func Sets(entry string, names ...string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.ContainsFunc(names, func(wanted string) bool {
		if runtime.GOOS == "windows" {
			name, wanted = strings.ToUpper(name), strings.ToUpper(wanted)
		}
		prefix, family := strings.CutSuffix(wanted, "*")
		return name == wanted || family && strings.HasPrefix(name, prefix)
	})
}

// Get returns the value of the first of these variables that has one, with no space around it.
func Get(env []string, names ...string) string {
	for _, name := range names {
		found := ""
		for _, entry := range env {
			if _, value, _ := strings.Cut(entry, "="); Sets(entry, name) {
				found = strings.TrimSpace(value)
			}
		}
		if found != "" {
			return found
		}
	}
	return ""
}

// Program returns a program's path, or "". It skips the relative folders of PATH, which would run a repository's own file.
func Program(env []string, name string) string {
	for _, folder := range filepath.SplitList(Get(env, "PATH")) {
		if program, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return program
		}
	}
	return ""
}
