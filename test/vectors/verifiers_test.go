package vectors

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/writtest"
)

// patience is how long one run of a verifier may take.
const patience = 2 * time.Minute

var buildGo = sync.OnceValue(func() error { return writtest.Build(folder, repository+"/cmd/writ-verify") })

// A verifier gives the output for some arguments.
type verifier func(t *testing.T, args ...string) writtest.Output

func goVerifier(t *testing.T) verifier { return goCommand(t).run }

func typeScriptVerifier(t *testing.T) verifier {
	return command(writtest.TypeScript(t, "batch.js")).runInBatch
}

func withEach(t *testing.T, check func(*testing.T, verifier)) {
	t.Helper()
	t.Run("go", func(t *testing.T) { check(t, goVerifier(t)) })
	t.Run("typescript", func(t *testing.T) { check(t, typeScriptVerifier(t)) })
}

// A command is the start of a command line.
type command []string

func goCommand(t *testing.T) command {
	t.Helper()
	writtest.Must(t, buildGo())
	return command{filepath.Join(folder, "writ-verify")}
}

func typeScriptCommand(t *testing.T) command { return writtest.TypeScript(t, "writ-verify.js") }

func (c command) process(ctx context.Context, args ...string) *exec.Cmd {
	process := exec.CommandContext(ctx, c[0], slices.Concat(c[1:], args)...)
	process.Dir = folder
	// Far from UTC, so that a verifier that reads the local zone fails the vectors about time.
	process.Env = append(os.Environ(), "TZ=Pacific/Chatham")
	return process
}

func (c command) run(t *testing.T, args ...string) writtest.Output { return c.feed(t, nil, args...) }

func (c command) feed(t *testing.T, input io.Reader, args ...string) writtest.Output {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	process := c.process(ctx, args...)
	var stdout, stderr bytes.Buffer
	process.Stdin, process.Stdout, process.Stderr = input, &stdout, &stderr
	if err := process.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return writtest.Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: process.ProcessState.ExitCode()}
}
