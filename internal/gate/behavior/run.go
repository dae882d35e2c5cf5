package behavior

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/box"
)

// A Setting is where checks run.
type Setting struct {
	Workspace string   // with its links resolved
	Copy      string   // holds exactly the tree; a check may write in it
	Installed []string // from the top of the workspace; also submodules' folders
	Env       []string // the operator's at approval, never the agent's
	Needs     config.Needs

	Uncontained bool // there is no box, and the operator has approved of that
}

// A Runner runs checks. It is safe for concurrent use, on different copies.
type Runner struct{ Boxes *box.Pool }

// A Result is how a check went.
type Result struct {
	ExitCode        int // 128 more than a signal that ended it, and -1 if it timed out
	TimedOut, Boxed bool
	Duration        time.Duration
	Output          string // the end of both streams, less secrets
}

// CanContain says why checks cannot be run in a box here.
func (r Runner) CanContain() error {
	if r.Boxes == nil {
		return errors.New("there is no box")
	}
	return r.Boxes.CanTry()
}

// Environment keeps of an operator's variables what a box would pass on, so that no secret is stored.
func Environment(all []string) []string { return box.Passed(all) }

// Run runs a shell command on the copy, and ends all that it started. An error
// means that it could not run, or that ctx ended first.
func (r Runner) Run(ctx context.Context, s Setting, command string, limit time.Duration) (_ Result, err error) {
	if limit <= 0 || !filepath.IsAbs(s.Workspace) || !filepath.IsAbs(s.Copy) {
		return Result{}, errors.New("a check needs a time limit, and the absolute paths of a workspace and its copy")
	}
	if info, err := os.Stat(s.Copy); err != nil || !info.IsDir() || filepath.Clean(s.Copy) == filepath.Clean(s.Workspace) {
		return Result{}, fmt.Errorf("%s is not a copy of the workspace", s.Copy)
	}
	if s.Installed, err = reachable(s.Workspace, s.Installed); err != nil {
		return Result{}, err
	}
	shell, err := findShell()
	if err != nil {
		return Result{}, err
	}
	s.Env = withoutCachedTests(Environment(s.Env))
	execute := r.contained
	if s.Uncontained {
		execute = uncontained
	}
	output, err := newCapture()
	if err != nil {
		return Result{}, err
	}

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began := time.Now()
	code, err := execute(limited, s, []string{shell, "-c", command}, output.writer)
	run := Result{ExitCode: code, Boxed: !s.Uncontained, Duration: time.Since(began), Output: presentable(output.finish(), s)}
	if err != nil {
		run.ExitCode = -1
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		run.TimedOut, err = true, nil
	}
	return run, err
}

func (r Runner) contained(ctx context.Context, s Setting, argv []string, output *os.File) (int, error) {
	err := r.CanContain()
	if err != nil {
		return 0, err
	}
	trial := box.Trial{Workspace: s.Workspace, Copy: s.Copy, Argv: argv, Env: s.Env, Needs: s.Needs, Output: output}
	for _, name := range s.Installed {
		trial.Borrowed = append(trial.Borrowed, filepath.Join(s.Workspace, name))
	}
	if trial.Omitted, trial.Secrets, err = findLeftOut(trial.Borrowed); err != nil {
		return 0, err
	}
	exit, err := r.Boxes.Try(ctx, trial)
	if exit.Signal != 0 {
		return 128 + exit.Signal, err
	}
	return exit.Code, err
}

// withoutCachedTests makes Go run every test. A result in the user's own cache
// may be stale, as Go does not see what a test's child processes read. It files
// results under GODEBUG, whose unknown settings do nothing else.
func withoutCachedTests(env []string) []string {
	unique := "writcheck=" + rand.Text()
	for i, entry := range slices.Backward(env) {
		if strings.HasPrefix(entry, "GODEBUG=") {
			env[i] += "," + unique
			return env
		}
	}
	return append(env, "GODEBUG="+unique)
}
