package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/value"
)

var (
	// groups are subcommands that say little until the next word.
	groups = words(`run run-script compose mod tool pip env db pr issue repo release workflow auth stash remote submodule
		worktree lfs image container volume network system s3 migrate`)
	// openEnded are commands whose later words can be any code.
	openEnded = []string{
		"git config", "git bisect", "git rebase", "git submodule foreach", "git filter-branch", "git difftool", "gh api", "gh alias",
		"docker run", "docker exec", "docker compose run", "docker compose exec", "docker container run", "docker container exec",
		"podman run", "podman exec", "kubectl exec", "kubectl run", "deno eval", "npm explore", "rails runner",
		"eval", "exec", "source", ".", "trap", "parallel", "man", "info", "open", "xdg-open",
	}
	// subcommanded are the programs with a rule of their own that are used by subcommand.
	subcommanded = words("git go bun deno systemctl")
)

// Prefix returns how many of a command's leading words say narrowly what it does.
// The words are the plain ones that it begins with. It is 0 if no prefix is narrow.
func Prefix(words []string) int {
	n := prefix(words)
	for i := 1; i <= n; i++ {
		if slices.Contains(openEnded, strings.Join(append([]string{baseName(words[0])}, words[1:i]...), " ")) {
			return 0
		}
	}
	return n
}

func prefix(words []string) int {
	if len(words) == 0 {
		return 0
	}
	name := baseName(words[0])
	m, _ := catalog.find(name)
	switch m := m.(type) {
	case nil:
		if !strings.Contains(words[0], "/") && len(words) > 1 && isSubcommand(words[1]) {
			return 2
		}
		return 1
	case shell:
		return operandAt(words, 1)
	case interpreter:
		if len(words) > 2 && words[1] == m.module {
			return modulePrefix(words)
		}
		return operandAt(words, 1)
	case tool:
		return m.prefix(words)
	}
	if slices.Contains(subcommanded, name) {
		return tool{}.prefix(words)
	}
	// The rest act on whatever paths, hosts or commands they are given.
	return 0
}

func (t tool) prefix(words []string) int {
	operands := make([]value.Value, len(words)-1)
	for i, word := range words[1:] {
		operands[i] = value.Of(word)
	}
	if does, length := t.deeds(operands); does&runsRest != 0 {
		return extend(1+length, words)
	}
	n := operandAt(words, 1)
	for n > 0 && n < maxPrefix && slices.Contains(groups, words[n-1]) {
		n = operandAt(words, n)
	}
	return n
}

const maxPrefix = 4

// codeModules run whatever their arguments say.
var codeModules = words("timeit pdb code runpy cProfile profile trace")

func modulePrefix(words []string) int {
	if slices.Contains(codeModules, words[2]) {
		return 0
	}
	if _, isTool := catalog[words[2]].(tool); isTool {
		return extend(2, words)
	}
	return operandAt(words, 2)
}

// extend adds the prefix of the command that starts after n words.
func extend(n int, words []string) int {
	if operandAt(words, n) == 0 {
		return 0
	}
	if inner := Prefix(words[n:]); inner > 0 {
		return n + inner
	}
	return 0
}

// operandAt returns the length of the prefix that ends with word i, or 0 if that is a flag or a stream.
func operandAt(words []string, i int) int {
	if i >= len(words) || strings.IndexAny(words[i], "-+") == 0 || strings.HasPrefix(words[i], "/dev/") || strings.Contains(words[i], "=") {
		return 0
	}
	return i + 1
}

func isSubcommand(word string) bool {
	return word[0] != '-' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-:") == ""
}
