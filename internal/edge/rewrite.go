package edge

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/hook"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	// A ticket is a bare word to a shell, and a part of a file's name.
	validTicket = regexp.MustCompile(`^[\w-]{1,128}$`)
	bareWord    = regexp.MustCompile(`^[\w./-]+$`)
)

// stateVariables move Writ's state. An agent may give them to hooks and not to commands.
var stateVariables = []string{"WRIT_HOME", "XDG_STATE_HOME"}

// rewrite words the command that hands another to the edge.
func rewrite(client []string, ticket, command string, keepDir bool) (string, error) {
	if strings.ContainsRune(command, 0) {
		return "", errors.New("the command holds a NUL byte, which no shell can take")
	}
	var words []string
	for _, name := range stateVariables {
		if value := os.Getenv(name); value != "" {
			words = append(words, name+"="+word(value))
		}
	}
	for _, part := range client {
		words = append(words, word(part))
	}
	words = append(words, hook.Exec)
	if !keepDir || !mayChangeDir(command) {
		return strings.Join(append(words, ticket, quote(command)), " "), nil
	}
	// Contained code names the folder, so it is only ever a variable's value,
	// and -q keeps zsh from running the user's chpwd hooks on what is there.
	call := strings.Join(append(words, hook.KeepDirFlag, ticket, quote(command)), " ")
	return `{ writ_dir=$(` + call + ` 3>&1 >&4 4>&-); } 4>&1 && builtin cd ${ZSH_VERSION:+-q} -- "$writ_dir"`, nil
}

// Original returns the command that a rewritten one stands for, and any other as it is.
func Original(command string) string {
	if !strings.Contains(command, " "+hook.Exec+" ") {
		return command
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return command
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) >= 4 {
			refuse := func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported }
			words, _ := expand.Fields(&expand.Config{ProcSubst: refuse}, call.Args...)
			words = slices.DeleteFunc(words, func(word string) bool { return word == hook.KeepDirFlag })
			if last := len(words) - 1; last >= 3 && words[last-2] == hook.Exec && strings.HasSuffix(words[last-3], "hook") {
				return words[last]
			}
		}
	}
	return command
}

// mayChangeDir spares most commands the longer wording and its extra process.
func mayChangeDir(command string) bool {
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\n;&|(){}<>'\"\\", r) }
	for word := range strings.FieldsFuncSeq(command, isBreak) {
		switch word {
		case "cd", "chdir", "pushd", "popd", "source", ".", "eval":
			return true
		}
	}
	return false
}

func word(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return quote(text)
}

// quote picks the quotes under which the text stays as it is, if there are any.
func quote(text string) string {
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"$`\\!") {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func ownClient() []string {
	thin := hook.Sibling("writ-hook")
	if _, err := os.Stat(thin); err == nil {
		return []string{thin}
	}
	self, _ := os.Executable()
	return []string{self, "hook"}
}
