package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A runner starts git in one place, with none of the caller's GIT_ variables.
type runner struct {
	dir     string
	env     []string
	options []string
}

func (r runner) withEnv(variables ...string) runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

func (r runner) withConfig(settings ...string) runner {
	for _, setting := range settings {
		r.options = append(slices.Clip(r.options), "-c", setting)
	}
	return r
}

func (r runner) command(ctx context.Context, args ...string) *exec.Cmd {
	inert := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(inert, r.options, args)...)
	cmd.Dir, cmd.WaitDelay = r.dir, 5*time.Second
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	// A partial clone would otherwise fetch what it lacks, by a command of its choosing.
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C")
	cmd.Env = append(cmd.Env, r.env...)
	return cmd
}

func (r runner) stream(ctx context.Context, input io.Reader, output io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], cmp.Or(ctx.Err(), err), bytes.TrimSpace(stderr.Bytes()))
	}
	return nil
}

func (r runner) run(ctx context.Context, input string, args ...string) (string, error) {
	var stdout strings.Builder
	err := r.stream(ctx, strings.NewReader(input), &stdout, args...)
	return stdout.String(), err
}

// line runs a command that prints one line.
func (r runner) line(ctx context.Context, input string, args ...string) (string, error) {
	output, err := r.run(ctx, input, args...)
	return strings.TrimSuffix(output, "\n"), err
}

// answeredNo reports whether git ended with 1, which a query does when nothing matches.
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// terminated joins paths as input for a command that was given -z.
func terminated(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return strings.Join(paths, "\x00") + "\x00"
}
