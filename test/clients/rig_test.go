//go:build unix

package clients

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/test/clients/mockmodel"
)

func TestMain(m *testing.M) {
	writtest.LongSuite()
	writtest.Main(m)
}

const patience = 90 * time.Second

// A rig is a user who has one real agent, whose model follows a script.
type rig struct {
	*writtest.User
	agent   realAgent
	program string
	model   *mockmodel.Model
	temp    string
}

// forEachAgent runs a test under each real agent, after `writ init`.
func forEachAgent(t *testing.T, test func(*testing.T, *rig)) {
	for _, agent := range []realAgent{claude, codex} {
		t.Run(agent.name, func(t *testing.T) { test(t, governed(t, agent)) })
	}
}

func governed(t *testing.T, agent realAgent) *rig {
	r := ungoverned(t, agent)
	r.Writ("init", "--yes", "--profile", "strict", "--agent", agent.name)
	return r
}

func ungoverned(t *testing.T, agent realAgent) *rig {
	pattern, err := filepath.Abs(filepath.Join("node_modules", agent.program))
	writtest.Must(t, err)
	installed, _ := filepath.Glob(pattern)
	if len(installed) == 0 {
		writtest.Missing(t, agent.name+" is not installed: npm install --ignore-scripts --prefix test/clients")
	}
	temp, err := os.MkdirTemp("", "agent-") //nolint:usetesting // a test's own is too long for the sockets of Claude Code's sandbox
	writtest.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(temp) })
	r := &rig{agent: agent, program: installed[0], model: mockmodel.Start(t), temp: temp, User: writtest.NewUser(t)}
	r.Env = append(r.Env, "TERM=xterm", "TMPDIR="+r.temp, "PATH="+r.Bin+":"+filepath.Dir(r.program)+":/usr/bin:/bin")
	r.Env = append(r.Env, agent.prepare(r)...)
	return r
}

func (r *rig) writeHome(name, text string) {
	guardtest.WriteFile(r.T, filepath.Join(r.Home, name), text)
}

// file returns the content of a file in the project, or "" if there is none.
func (r *rig) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Project, name))
	return string(data)
}

func (r *rig) expectFile(name, want string) {
	r.T.Helper()
	if got := r.file(name); got != want {
		r.T.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

// start runs a process that ends, with its children, no later than the test.
// It returns a function that waits for it.
func (r *rig) start(cmd *exec.Cmd) (wait func() error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = time.Second
	writtest.Must(r.T, cmd.Start())
	ended := make(chan struct{})
	var err error
	go func() {
		err = cmd.Wait()
		close(ended)
	}()
	r.T.Cleanup(func() {
		select {
		case <-ended:
		default:
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			<-ended
		}
	})
	return func() error {
		select {
		case <-ended:
			return err
		case <-time.After(patience):
			r.T.Fatalf("%s is still running", cmd)
			return nil
		}
	}
}

// begin starts a headless run in which the model makes some calls. It returns a
// function that waits for the end, and gives what the model heard of each.
func (r *rig) begin(steps ...mockmodel.Step) (finish func() []string) {
	r.model.Script(steps...)
	var output bytes.Buffer
	cmd := r.Command(r.program, r.agent.headless...)
	cmd.Stdout, cmd.Stderr = &output, &output
	wait := r.start(cmd)
	return func() []string {
		r.T.Helper()
		err, results := wait(), r.model.Results()
		calls := slices.DeleteFunc(slices.Clone(steps), func(step mockmodel.Step) bool { return step.Tool == "" })
		if err != nil || len(results) != len(calls) {
			r.T.Fatalf("%s ended with %v, and the model heard %q\n%s", r.agent.name, err, results, &output)
		}
		return results
	}
}

// try makes a whole run of one call, and checks what the model then hears.
func (r *rig) try(step mockmodel.Step, want string) (heard string) {
	r.T.Helper()
	if heard = r.begin(step)()[0]; !strings.Contains(heard, want) {
		r.T.Fatalf("the model heard %q, want %q", heard, want)
	}
	return heard
}

// hold tries a call that must be put to a person, and returns the request's id.
func (r *rig) hold(step mockmodel.Step) string {
	r.T.Helper()
	heard := r.try(step, "writ approve ")
	id := r.onlyRequest()
	if !strings.Contains(heard, "writ approve "+id) {
		r.T.Fatalf("the model heard %q, but the request is %s", heard, id)
	}
	return id
}

func (r *rig) onlyRequest() string {
	r.T.Helper()
	pending := r.List("pending")
	if len(pending) != 1 {
		r.T.Fatalf("want one request, got %v", pending)
	}
	return pending[0]["id"].(string)
}

// story tells the ledger's records of calls and answers, a few words each.
func (r *rig) story() (story []string) {
	r.T.Helper()
	for _, record := range r.List("log", "--type", "decision,request,answer,use,result") {
		var words []string
		for _, key := range []string{"type", "verdict", "route", "answer", "by"} {
			if value, ok := record[key]; ok {
				words = append(words, fmt.Sprint(value))
			}
		}
		if record["run"] != setup.ProbeRun {
			story = append(story, strings.Join(words, " "))
		}
	}
	return story
}

func (r *rig) expectStory(want ...string) {
	r.T.Helper()
	if got := r.story(); !slices.Equal(got, want) {
		r.T.Errorf("the ledger tells\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
