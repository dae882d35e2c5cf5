// Package git is the one place where Writ runs git. A repository is the agent's
// to write, so nothing here lets one name a program for git to start.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const timeLimit = 5 * time.Second

// Root returns the top of the work tree that holds dir, if there is one.
func Root(dir string) (string, bool) {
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
	inert := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(inert, args...)...)
	cmd.Dir = dir
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	// A partial clone would otherwise fetch what it lacks, by a command of its choosing.
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// fields splits the output of a command that was given -z.
func fields(output string) []string {
	all := strings.Split(output, "\x00")
	return all[:len(all)-1]
}
