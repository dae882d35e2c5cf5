//go:build unix

package setup

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
)

// fakeHook returns a script, in a folder whose name needs quoting.
func fakeHook(t *testing.T, script string) Hook {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Ann's $tools", "writ-hook")
	write(t, path, "#!/bin/sh\n"+script)
	return Hook{path}
}

func TestHookBeside(t *testing.T) {
	hook := fakeHook(t, "")
	if got := HookBeside(filepath.Join(filepath.Dir(hook[0]), "writ")); !slices.Equal(got, hook) {
		t.Errorf("got %q, want %q", got, hook)
	}
	alone := filepath.Join(t.TempDir(), "writ")
	if got := HookBeside(alone); !slices.Equal(got, Hook{alone, "hook"}) {
		t.Errorf("got %q", got)
	}
}

func TestLasting(t *testing.T) {
	for path, want := range map[string]error{
		"/tmp/go-build123/b001/exe/writ":                         ErrTemporary,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/writ":      ErrTemporary,
		"/home/ann/go/bin/writ":                                  nil,
		"/home/ann/go-builds/" + strings.Repeat("ab", 32) + "/w": nil,
	} {
		if got := (Hook{path, "hook"}).Lasting(); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}

func TestCommandFailsClosedOnlyBeforeATool(t *testing.T) {
	const blamed = "The Writ hook did not run"
	missing := Hook{filepath.Join(t.TempDir(), "writ-hook")}
	for name, test := range map[string]struct {
		hook   Hook
		event  agent.Event
		exit   int
		blamed bool
	}{
		"no objection":    {fakeHook(t, `[ "$*" = "claude pre" ]`), agent.Pre, 0, false},
		"a denial":        {fakeHook(t, "exit 2"), agent.Pre, 2, false},
		"a crash":         {fakeHook(t, "exit 1"), agent.Pre, 2, true},
		"killed":          {fakeHook(t, "kill -9 $$"), agent.Pre, 2, true},
		"missing":         {missing, agent.Pre, 2, true},
		"missing at stop": {missing, agent.Stop, 127, false},
	} {
		shell := exec.Command("sh", "-c", test.hook.Command("claude", test.event))
		output, _ := shell.CombinedOutput()
		if shell.ProcessState.ExitCode() != test.exit || strings.Contains(string(output), blamed) != test.blamed {
			t.Errorf("%s: %v: %s", name, shell.ProcessState, output)
		}
	}
}

func TestOwns(t *testing.T) {
	hook := Hook{"/opt/renamed", "hook"}
	for command, want := range map[string]bool{
		hook.Command("claude", agent.Pre):    true,
		`"$HOME/bin/writ" hook claude stop`:  true,
		"writ-hook codex pre":                false,
		"rewrit-hook claude pre":             false,
		"other hook claude pre":              false,
		"echo writ-hook claude pre":          false,
		"writ-hook claude pre && notify-me":  false,
		"$(which writ-hook) claude pre <(x)": false,
		"cat <(writ-hook) claude pre":        false,
	} {
		if got := hook.owns(command, "claude"); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}

func TestProbe(t *testing.T) {
	deny := func(reason string) string {
		reply := adapters.All()[0].Reply(agent.Message{Event: agent.Pre}, agent.Answer{Text: reason})
		return "printf %s " + quote(string(reply.Stdout)) + "; echo " + reason + " >&2; exit 2"
	}
	for script, complaint := range map[string]string{
		"grep -q 'rm .*settings.json' && " + deny("Writ denied rm -f"): "",
		"exit 0": "let through",
		"exit 1": "did not run",
		deny("Writ denied this: the disk is full"): "the disk is full",
		"echo hello; " + deny("Writ denied rm -f"): "did not answer with the policy's denial",
	} {
		target, hook := newTarget(t, "claude"), fakeHook(t, script)
		if err := target.Probe(t.Context(), hook); err == nil {
			t.Error("a hook that is not installed passed")
		}
		apply(t, target.Install, hook, Created)
		if err := target.Probe(t.Context(), hook); (err == nil) != (complaint == "") || err != nil && !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want %q", script, err, complaint)
		}
	}
}
