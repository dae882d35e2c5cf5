//go:build unix

package writ_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/writtest"
)

const madeUpKey = "made-up-key-0000"

// A seatUser has no agent program of the real PATH, and a proxy that fails the test in place of any provider.
type seatUser struct {
	*writtest.User
	config, programs string
}

func newSeatUser(t *testing.T, keys ...string) seatUser {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was called", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(proxy.Close)
	u := seatUser{User: writtest.NewUser(t), programs: t.TempDir()}
	u.Env = append(u.Env, "PATH="+u.programs, "HTTPS_PROXY="+proxy.URL)
	for _, name := range keys {
		u.Env = append(u.Env, name+"="+madeUpKey)
	}
	u.config = strings.TrimSpace(u.Writ("config", "path"))
	return u
}

// install puts a program on the PATH that must never be run.
func (u seatUser) install(name string) {
	path := filepath.Join(u.programs, name)
	writtest.Must(u.T, os.WriteFile(path, []byte("#!/bin/sh\n: > \"$0.ran\"\n"), 0o700))
	u.T.Cleanup(func() {
		if _, err := os.Stat(path + ".ran"); err == nil {
			u.T.Errorf("%s was run", name)
		}
	})
}

// seats runs `writ seats`, whose output must match each pattern and hold no key.
func (u seatUser) seats(args string, exit int, patterns ...string) string {
	u.T.Helper()
	out := u.Run("", "writ", strings.Fields("seats "+args)...)
	text := out.Stdout + out.Stderr
	if out.Exit != exit || strings.Contains(text, madeUpKey) {
		u.T.Fatalf("writ seats %s: exit %d\n%s", args, out.Exit, text)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			u.T.Errorf("writ seats %s: no %q in\n%s", args, pattern, text)
		}
	}
	return text
}

func (u seatUser) names() (names string) {
	for _, row := range u.List("seats", "--no-test") {
		names += fmt.Sprint(row["name"], ":", row["status"], " ")
	}
	return names
}

func answering(t *testing.T, provider string, answer modeltest.Scripted) string {
	return modeltest.Serve(t, provider, func(modeltest.Received) modeltest.Scripted { return answer })
}

var working = modeltest.Scripted{Text: `{"ok":true}`}

func TestWithNoSeatsTheErrorSaysHowToAddOne(t *testing.T) {
	u := newSeatUser(t)
	u.seats("", 2, "`writ seats add`", "--base-url")
	u.seats("add --yes", 2, "found no key or program", "--base-url")
	u.seats("add anthropic --no-test", 2, "ANTHROPIC_API_KEY is not set")
	u.seats("add mine --no-test", 2, "needs a provider")
	u.seats("add --provider ollama --no-test", 2, `no provider "ollama"`)
	u.seats("add openai --base-url http://127.0.0.1:1 --no-test", 2, "needs a model")
	u.seats("add openai --no-test --key-env "+madeUpKey, 2, "name of an environment variable")
	u.seats("measure mine", 2, "`writ seats add`")
	u.seats("--json", 2, "^writ: no seat")
}

func TestDetectedSeatsAreOfferedAndNeverCalled(t *testing.T) {
	u := newSeatUser(t, "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_API_KEY")
	u.install("claude")
	u.install("codex")
	u.seats("", 2, "ANTHROPIC_API_KEY +writ seats add anthropic\n", "GOOGLE_API_KEY +writ seats add gemini\n", "/claude +writ seats add claude\n")
	u.seats("add", 2, "writ seats add codex", "--yes")

	// This takes the name that the key's seat would have had.
	u.seats("add openai --model m --base-url "+answering(t, "openai", working), 0, "self-checked")
	for _, row := range u.List("seats")[1:] {
		u.seats(strings.TrimPrefix(row["add"].(string), "writ seats")+" --no-test", 0, "Added "+row["name"].(string))
	}
	if got := u.names(); got != "openai:untested anthropic:untested openai-2:untested gemini:untested claude:untested codex:untested " {
		t.Errorf("after each offered command the seats are %s", got)
	}
	u.seats("remove gemini", 0)
	u.seats("remove claude --json", 0, `"removed"`)
	u.seats("add --yes --no-test", 0, "gemini +gemini +google +gemini-", `claude +claude-code +anthropic +\(default\)`)
	if saved, _ := os.ReadFile(u.config); strings.Contains(string(saved), madeUpKey) {
		t.Errorf("the key was saved:\n%s", saved)
	}
}

func TestEachDetectedSeatIsOfferedOnATerminal(t *testing.T) {
	u := newSeatUser(t, "ANTHROPIC_API_KEY", "GEMINI_API_KEY")
	s := onTerminal(t, u.Command("writ", "seats", "add", "--no-test"))
	for _, answer := range []string{"n\n", "y\n"} {
		s.until("[y/N]")
		_, err := io.WriteString(s, answer)
		writtest.Must(t, err)
	}
	s.until("Added gemini")
	if got := u.names(); got != "gemini:untested anthropic:detected " {
		t.Errorf("the seats are %s", got)
	}
}

func TestSeatsAreTestedTogether(t *testing.T) {
	u := newSeatUser(t)
	var asked sync.WaitGroup
	asked.Add(3)
	settings := []byte("seats:\n")
	for _, provider := range []string{"anthropic", "openai", "gemini"} {
		arrive := sync.OnceFunc(asked.Done)
		url := modeltest.Serve(t, provider, func(r modeltest.Received) modeltest.Scripted {
			arrive()
			asked.Wait() // none answers until all have been asked
			if r.Schema == nil {
				t.Errorf("%s was given no schema", provider)
			}
			return working
		})
		settings = fmt.Appendf(settings, "- {name: %s, provider: %[1]s, model: m, base_url: %q, timeout: 20s}\n", provider, url)
	}
	guardtest.WriteFile(t, u.config, string(settings))
	if text := u.seats("", 0, `(?s)(ok, \d+ ms, 11 tokens in, 7 out.*){3}`); strings.Contains(text, "self-checked") {
		t.Errorf("three makers are taken for one:\n%s", text)
	}
}

func TestAFailingSeatGivesItsCauseAndFix(t *testing.T) {
	u := newSeatUser(t, "MY_KEY")
	add := func(name, keyEnv string, answer modeltest.Scripted) string {
		return fmt.Sprintf("add %s --provider openai --model m --key-env %s --base-url %s", name, keyEnv, answering(t, "openai", answer))
	}
	u.seats(add("good", "MY_KEY", working), 0, "good +openai +openai +m +ok")
	u.seats(add("unset", "NO_KEY", working), 1, "NO_KEY is not set: export it", "stays configured")
	u.seats(add("rejected", "MY_KEY", modeltest.Scripted{Status: 401, Text: madeUpKey}), 1, "rejected the one in MY_KEY")
	u.seats(add("echo", "MY_KEY", modeltest.Scripted{Status: 404, Text: "\x1b[2J" + madeUpKey}), 1, `404: \[2J\[key\]`, "check the seat's model")
	u.seats(add("prose", "MY_KEY", modeltest.Scripted{Text: "Sure!"}), 1, "follow a schema")
	u.seats("--json", 1, `"name":"good".*"status":"ok","latency_ms":\d+,"input_tokens":11.*"self_checked":true`, `(.*"status":"failed".*"error":.*\n){4}`)
	u.seats("--no-test", 0, "prose .* untested")
}
