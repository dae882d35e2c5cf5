package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/objection"
)

// maxAncestors is how far above the hook Copilot is sought.
const maxAncestors = 6

// An ancestor is a process above the hook.
type ancestor struct {
	args     []string
	parent   int
	terminal bool // it reads from one
}

// A invocation is how Copilot was started.
type invocation struct {
	flags    map[string][]string // each with the words after it
	terminal bool
}

// invocationOf finds Copilot above the hook: by its name, or else as the first process that is not a shell.
func invocationOf(from agent.Process) (invocation, error) {
	pid, err := strconv.Atoi(from.Env["parent.pid"])
	if err != nil {
		return invocation{}, nil //nolint:nilerr // no hook carried this payload
	}
	var found *ancestor
	for range maxAncestors {
		process, err := inspect(pid)
		if err != nil && found == nil {
			return invocation{}, err
		} else if err != nil {
			break
		}
		program := filepath.Base(process.args[0])
		if strings.HasPrefix(program, "copilot") {
			found = &process
			break
		}
		if found == nil && !slices.Contains(objection.Shells, program) {
			found = &process
		}
		pid = process.parent
	}
	if found == nil {
		return invocation{}, os.ErrNotExist
	}
	return invocation{parseFlags(found.args[1:]), found.terminal}, nil
}

func parseFlags(args []string) map[string][]string {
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

func (inv invocation) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return inv.flags[flag] != nil })
}

// attended reports whether Copilot shows its prompts on a terminal, and not to a program or to nobody.
func (inv invocation) attended() bool {
	return inv.terminal && !inv.has("-p", "--prompt", "--acp", "--server", "--headless", "--stdio", "--ahp-host", "--environment-host")
}
