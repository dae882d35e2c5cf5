//go:build linux

package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == playScript {
		play(os.Args[2])
		return
	}
	writtest.LongSuite()
	writtest.Main(m)
}

const (
	withSession = "2025-11-25"
	sessionless = "2026-07-28"
	patience    = time.Minute
)

func inBothProtocols(t *testing.T, test func(r *rig, version string)) {
	t.Parallel()
	for _, version := range []string{withSession, sessionless} {
		t.Run(version, func(t *testing.T) { test(newRig(t), version) })
	}
}

type object = map[string]any

// A rig is a user with the strict profile, in a test that runs beside others.
type rig struct{ *writtest.User }

func newRig(t *testing.T) *rig {
	t.Parallel()
	return &rig{writtest.NewUser(t).Choose("strict")}
}

func (r *rig) must(err error) {
	r.T.Helper()
	writtest.Must(r.T, err)
}

func (r *rig) ctx() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	r.T.Cleanup(cancel)
	return ctx
}

// rule adds a rule about the tools whose names fit a pattern.
func (r *rig) rule(effect, pattern string) {
	guardtest.WriteFile(r.T, filepath.Join(r.Home, ".config/writ/policy", fmt.Sprintf("%x.cedar", effect+pattern)),
		fmt.Sprintf(`%s (principal, action == Action::"execute", resource is Tool) when { resource.name like %q };`, effect, pattern))
}

// node returns the command line of one of the pinned packages.
func (r *rig) node(name string, args ...string) []string {
	path, _ := filepath.Abs("../clients/node_modules/@modelcontextprotocol/" + name + "/dist/index.js")
	if _, err := os.Stat(path); err != nil {
		writtest.Missing(r.T, name+" is not installed: npm install --ignore-scripts --prefix test/clients")
	}
	return append([]string{writtest.Need(r.T, "node"), path}, args...)
}

func (r *rig) preloading(script string, argv []string) *exec.Cmd {
	path, _ := filepath.Abs(filepath.Join("testdata", script))
	return r.Command(argv[0], append([]string{"--require", path}, argv[1:]...)...)
}

// background runs a program until the test ends, and returns the first line of its output that has some text.
func (r *rig) background(cmd *exec.Cmd, text string) string {
	output, err := cmd.StdoutPipe()
	r.must(err)
	cmd.Stderr = cmd.Stdout
	r.must(cmd.Start())
	r.T.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), text) {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return lines.Text()
		}
	}
	r.T.Fatalf("%s never printed %q", cmd, text)
	return ""
}

func (r *rig) everythingOverHTTP() (address string) {
	return r.background(r.preloading("loopback.cjs", r.node("server-everything", "streamableHttp")), "http://127.0.0.1")
}

func (r *rig) onlyRequest() string {
	r.T.Helper()
	pending := r.List("pending")
	if len(pending) != 1 {
		r.T.Fatalf("want one request, got %v", pending)
	}
	return pending[0]["id"].(string)
}

// expectStory waits for records of some types to tell a story, a few words each. A result is recorded just after the client has it.
func (r *rig) expectStory(types string, want ...string) {
	r.T.Helper()
	var story []string
	for deadline := time.Now().Add(patience / 4); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		story = nil
		for _, record := range r.List("log", "--type", types) {
			var words []string
			for _, key := range []string{"type", "verdict", "route", "status"} {
				if value, ok := record[key]; ok {
					words = append(words, fmt.Sprint(value))
				}
			}
			story = append(story, strings.Join(words, " "))
		}
		if slices.Equal(story, want) {
			return
		}
	}
	r.T.Fatalf("the ledger tells %q, want %q", story, want)
}

func (r *rig) has(text string, wants ...string) {
	r.T.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			r.T.Fatalf("want %q in: %.2000s", want, text)
		}
	}
}

func (r *rig) lacks(text string, unwanted ...string) {
	r.T.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			r.T.Fatalf("want no %q in: %.2000s", part, text)
		}
	}
}

// A transcript collects text from other goroutines.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	return len(data), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

func (r *rig) await(t *transcript, text string) {
	r.T.Helper()
	writtest.Eventually(r.T, "there is "+text, func() bool { return strings.Contains(t.String(), text) })
}

func encode(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true))
	return string(data)
}
