package lab

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Command prepares a program to run in the workspace, as the site's user. Writ's three go by their names.
func (s *Site) Command(program string, args ...string) *exec.Cmd {
	if slices.Contains(programNames, program) {
		program = s.Programs.Path(program)
	}
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Workspace, s.Env, time.Second
	return cmd
}

// Output is what a program left. Exit is -1 if a signal ended it.
type Output struct {
	Stdout, Stderr string
	Exit           int
}

// Says reports whether either stream has some text.
func (o Output) Says(text string) bool { return strings.Contains(o.Stdout+o.Stderr, text) }

// Run runs a program to its end, whatever that is.
func (s *Site) Run(input, program string, args ...string) Output {
	var stdout, stderr bytes.Buffer
	cmd := s.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || s.ctx.Err() != nil {
		Stop("%s: %v", program, err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (s *Site) succeed(program string, args ...string) string {
	out := s.Run("", program, args...)
	if out.Exit != 0 {
		Stop("`%s %s` exited with %d: %s%s", program, strings.Join(args, " "), out.Exit, out.Stderr, out.Stdout)
	}
	return out.Stdout
}

// Try is a writ command of the operator's that may be refused.
func (s *Site) Try(args ...string) Output { return s.Run("", "writ", args...) }

// Writ is a writ command of the operator's that must succeed. It returns what that printed.
func (s *Site) Writ(args ...string) string { return s.succeed("writ", args...) }

// Sh is a shell command of the operator's that must succeed, unseen by Writ. The arguments are its $1 and so on.
func (s *Site) Sh(script string, args ...string) string {
	return s.succeed("sh", append([]string{"-c", script, "sh"}, args...)...)
}

// An Object is one of JSON.
type Object = map[string]any

// Objects reads JSON Lines.
func Objects(text string) (objects []Object) {
	for line := range strings.Lines(text) {
		var object Object
		Check(json.Unmarshal([]byte(line), &object))
		objects = append(objects, object)
	}
	return objects
}

// List is [Site.Writ] with --json.
func (s *Site) List(args ...string) []Object { return Objects(s.Writ(append(args, "--json")...)) }
