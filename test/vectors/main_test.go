package vectors

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/writtest"
)

const repository = "../.."

// folder holds the vectors and the Go command. The verifiers run in it.
var folder string

func TestMain(m *testing.M) {
	folder = must(os.MkdirTemp("", "writ-vectors"))
	defer os.RemoveAll(folder)
	m.Run()
}

var (
	written = sync.OnceValues(func() ([]Vector, error) { return Write(folder) })
	buildGo = sync.OnceValue(func() error { return writtest.Build(folder, repository+"/cmd/writ-verify") })

	buildTypeScript = sync.OnceValue(func() error {
		if output, err := exec.Command("npm", "run", "--prefix", repository+"/verify/ts", "build").CombinedOutput(); err != nil {
			return fmt.Errorf("npm run build: %w\n%s", err, output)
		}
		return nil
	})
)

func allVectors(t *testing.T) []Vector {
	t.Helper()
	all, err := written()
	writtest.Must(t, err)
	return all
}

// A verifier is the start of a command line.
type verifier []string

func goVerifier(t *testing.T) verifier {
	t.Helper()
	writtest.Must(t, buildGo())
	return verifier{filepath.Join(folder, "writ-verify")}
}

func typeScriptVerifier(t *testing.T) verifier {
	t.Helper()
	node := writtest.Need(t, "node")
	writtest.Need(t, "npm")
	if _, err := os.Stat(repository + "/verify/ts/node_modules"); err != nil {
		writtest.Missing(t, "run npm install --prefix verify/ts")
	}
	writtest.Must(t, buildTypeScript())
	return verifier{node, must(filepath.Abs(repository + "/verify/ts/dist/writ-verify.js"))}
}

// withEach runs a check on both verifiers, and expects the same bytes from both.
func withEach(t *testing.T, check func(*testing.T, verifier) string) {
	t.Helper()
	var outputs []string
	t.Run("go", func(t *testing.T) { outputs = append(outputs, check(t, goVerifier(t))) })
	t.Run("typescript", func(t *testing.T) { outputs = append(outputs, check(t, typeScriptVerifier(t))) })
	if len(outputs) == 2 && outputs[0] != outputs[1] && !t.Failed() {
		t.Errorf("the verifiers differ\n        Go: %s\nTypeScript: %s", outputs[0], outputs[1])
	}
}

func (v verifier) run(t *testing.T, input string, args ...string) writtest.Output {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, v[0], slices.Concat(v[1:], args)...)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stdout, command.Stderr = folder, strings.NewReader(input), &stdout, &stderr
	// Far from UTC, so that a verifier that reads the local zone fails the vectors about time.
	command.Env = append(os.Environ(), "TZ=Pacific/Chatham")
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return writtest.Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: command.ProcessState.ExitCode()}
}
