// Package git is the one place where Writ runs git. A repository is the agent's
// to write, so nothing here lets one name a program for git to start.
package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const timeLimit = 5 * time.Second

// TopLevel returns the top of the work tree that holds dir, if there is one.
func TopLevel(dir string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Init makes dir a repository, with its present content as the first commit.
func Init(dir string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{"add", "--all"},
		{"-c", "user.name=Writ", "-c", "user.email=writ@example.com", "-c", "commit.gpgSign=false",
			"commit", "--quiet", "--allow-empty", "--message=Start"},
	} {
		if _, err := run(dir, "", args...); err != nil {
			return err
		}
	}
	return nil
}

func run(dir, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	return runner{dir: dir}.run(ctx, input, args...)
}

// fields splits the output of a command that was given -z.
func fields(output string) []string {
	all := strings.Split(output, "\x00")
	return all[:len(all)-1]
}
