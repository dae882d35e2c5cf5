package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/writ/writ/internal/host/saved"
)

const passphraseHelp = "read the root's passphrase from the first line of this `FILE`, and do not ask"

// passphraseFrom returns a function that reads a passphrase from a file, or with none from the terminal, once.
func passphraseFrom(file string, isNew bool) func() (string, error) {
	return sync.OnceValues(func() (words string, err error) {
		if file != "" {
			words, err = readPassphrase(file)
		} else if words, err = askPassphrase("The root's passphrase: "); err == nil && isNew {
			if again, err := askPassphrase("And again: "); err != nil || again != words {
				return "", errors.Join(err, errors.New("the two passphrases differ"))
			}
		}
		if err == nil && words == "" {
			err = errors.New("the passphrase is empty")
		}
		return words, err
	})
}

func readPassphrase(file string) (string, error) {
	text, err := saved.ReadFile(file)
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimSuffix(line, "\r"), err
}

func askPassphrase(prompt string) (string, error) {
	if !isTerminal(os.Stdin) {
		return "", withHint(errors.New("cannot ask for the root's passphrase without a terminal"), "Give it with --passphrase-file.")
	}
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)
	words, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(words), err
}
