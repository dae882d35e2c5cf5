package setup

import (
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/agent"
)

// A Hook is the program that agents will call, with any arguments that come
// before the agent's name.
type Hook []string

// ErrTemporary reports a program that will be gone before an agent calls it.
var ErrTemporary = errors.New("this writ is a temporary build, so a hook that named it would soon block every tool call")

// The go command runs a program from a work folder, or from its build cache.
var temporaryBuild = regexp.MustCompile(`/go-build\d+/|/[0-9a-f]{2}/[0-9a-f]{64}-d/`)

// HookBeside returns the hook for the writ program at an absolute path: the
// thin writ-hook if that lies beside it, or else writ itself.
func HookBeside(writ string) Hook {
	if thin, err := exec.LookPath(filepath.Join(filepath.Dir(writ), "writ-hook")); err == nil {
		return Hook{thin}
	}
	return Hook{writ, "hook"}
}

// Lasting returns ErrTemporary for a program that `go run` built.
func (h Hook) Lasting() error {
	if temporaryBuild.MatchString(filepath.ToSlash(h[0])) {
		return ErrTemporary
	}
	return nil
}

// failClosed turns a hook that is missing or killed into a refusal, even for an
// agent too old to know onFailure. Status 2 is a refusal that has given its reason.
const failClosed = ` || { [ $? -eq 2 ] || echo 'The Writ hook did not run, so this call is blocked.` +
	` The user can repair it with "writ init".' >&2; exit 2; }`

// Command is the shell command that an agent runs for an event. Only Pre fails
// closed: at a stop, a refusal would keep the agent going for ever.
func (h Hook) Command(agentName string, event agent.Event) string {
	words := slices.Concat([]string{quote(filepath.ToSlash(h[0]))}, h[1:], []string{agentName, string(event)})
	if event == agent.Pre {
		return strings.Join(words, " ") + failClosed
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:@+-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// owns reports whether a command is Writ's hook for an agent, wherever the
// program lay when it was installed.
func (h Hook) owns(command, agentName string) bool {
	words := leadingCall(command)
	if len(words) < 3 || words[len(words)-2] != agentName {
		return false
	}
	program := strings.TrimSuffix(filepath.Base(words[0]), ".exe")
	if len(words) == 3 {
		return program == "writ-hook"
	}
	return len(words) == 4 && words[1] == "hook" && (program == "writ" || words[0] == filepath.ToSlash(h[0]))
}

// leadingCall returns the words of "CALL" or "CALL || ANYTHING", and nil for
// any other command.
func leadingCall(command string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	first := file.Stmts[0].Cmd
	if chain, ok := first.(*syntax.BinaryCmd); ok && chain.Op == syntax.OrStmt {
		first = chain.X.Cmd
	}
	call, ok := first.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	refuse := func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported }
	words, err := expand.Fields(&expand.Config{ProcSubst: refuse}, call.Args...)
	if err != nil {
		return nil
	}
	return words
}
