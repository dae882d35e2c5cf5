package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// maxAncestors is how far above the hook Copilot is sought.
const maxAncestors = 6

// An ancestor is a process above the hook.
type ancestor struct {
	args     []string
	parent   int
	terminal bool // it reads from one
}

// A copilotLaunch is how Copilot was started.
type copilotLaunch struct {
	flags    map[string][]string // each with the words after it
	terminal bool
}

// copilotLaunchOf finds Copilot above the hook: by its name, or else as the first process that is not a shell.
func copilotLaunchOf(from Process) (copilotLaunch, error) {
	pid, err := strconv.Atoi(from.Env["parent.pid"])
	if err != nil {
		return copilotLaunch{}, nil //nolint:nilerr // no hook carried this payload
	}
	var found *ancestor
	for range maxAncestors {
		process, err := inspect(pid)
		if err != nil && found == nil {
			return copilotLaunch{}, err
		} else if err != nil {
			break
		}
		program := filepath.Base(process.args[0])
		if strings.HasPrefix(program, "copilot") {
			found = &process
			break
		}
		if found == nil && !slices.Contains(shells, program) {
			found = &process
		}
		pid = process.parent
	}
	if found == nil {
		return copilotLaunch{}, os.ErrNotExist
	}
	return copilotLaunch{copilotFlags(found.args[1:]), found.terminal}, nil
}

func copilotFlags(args []string) map[string][]string {
	flags := map[string][]string{}
	var flag string
	for _, arg := range args {
		if strings.HasPrefix(arg, "--") {
			flag, arg, _ = strings.Cut(arg, "=")
		} else if len(arg) > 1 && arg[0] == '-' {
			flag, arg = arg[:2], arg[2:]
		}
		flags[flag] = append(flags[flag], arg)
	}
	return flags
}

func (l copilotLaunch) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return l.flags[flag] != nil })
}

// attended reports whether Copilot shows its prompts on a terminal, and not to a program or to nobody.
func (l copilotLaunch) attended() bool {
	return l.terminal && !l.has("-p", "--prompt", "--acp", "--server", "--headless", "--stdio", "--ahp-host", "--environment-host")
}
