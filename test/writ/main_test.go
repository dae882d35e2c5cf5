// Package writ_test uses the built programs as an operator and an agent would.
package writ_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) { writtest.Main(m) }

func TestTranscripts(t *testing.T) {
	params := testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATH", writtest.Bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Cd = filepath.Join(env.WorkDir, "project")
			u := &writtest.User{T: t, Project: env.Cd, Bin: writtest.Bin, Env: env.Vars}
			env.Values["user"] = u
			u.Home = env.WorkDir
			env.Defer(u.Finish)
			return os.MkdirAll(env.Cd, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// propose COMMAND puts a command to the hook, and sets $ID if it is held.
			"propose": func(ts *testscript.TestScript, held bool, args []string) {
				out := userOf(ts).Propose("run-1", "call", args[0])
				_, _ = ts.Stderr().Write([]byte(out.Stderr))
				ts.Setenv("ID", requestID(out))
				if held != (out.Exit == 2) {
					ts.Fatalf("the hook exits %d", out.Exit)
				}
			},
			// capture NAME PATTERN sets a variable to the pattern's group in the last output.
			"capture": func(ts *testscript.TestScript, _ bool, args []string) {
				match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
				if match == nil {
					ts.Fatalf("nothing matches %s", args[1])
				}
				ts.Setenv(args[0], match[1])
			},
			// exits STATUS ARGS... runs writ.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				out := userOf(ts).Run("", "writ", args[1:]...)
				_, _ = ts.Stdout().Write([]byte(out.Stdout))
				_, _ = ts.Stderr().Write([]byte(out.Stderr))
				if args[0] != string(rune('0'+out.Exit)) {
					ts.Fatalf("writ exits %d", out.Exit)
				}
			},
		},
	}
	maps.Copy(params.Cmds, gateCommands)
	testscript.Run(t, params)
}

// strictUser has the profile that behaves the same with a box and without.
func strictUser(t *testing.T) *writtest.User { return writtest.NewUser(t).Choose("strict") }

// requestID returns the id that the hook told the model to ask about, if any.
func requestID(out writtest.Output) string {
	_, rest, _ := strings.Cut(out.Stderr, "`writ approve ")
	id, _, _ := strings.Cut(rest, "`")
	return id
}
