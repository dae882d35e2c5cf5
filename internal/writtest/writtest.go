// Package writtest runs the built programs as a user would, in a throw-away home.
package writtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const module = "github.com/writ/writ"

// Bin is the folder of the built programs, once Main has begun.
var Bin string

// Main builds the programs, runs a package's tests and exits. Call it from TestMain.
func Main(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (_ int, err error) {
	if Bin, err = os.MkdirTemp("", "writ-bin-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(Bin)
	if err := Build(Bin, module+"/cmd/..."); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// Build compiles programs into dir, as `go install` would.
func Build(dir string, packages ...string) error {
	build := exec.Command("go", append([]string{"build", "-o", dir + string(filepath.Separator)}, packages...)...)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// Need returns the path of an outside program. Without it, the test is skipped
// on a user's machine and fails in CI.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, err.Error())
	}
	return path
}

// Missing ends a test that lacks something from outside, as Need does.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI must provide this: " + why)
	}
	t.Skip(why)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
