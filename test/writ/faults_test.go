package writ_test

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/writtest"
)

// refused checks for the one form that both agents obey, and for its cause.
func refused(t *testing.T, out writtest.Output, cause string) {
	t.Helper()
	var answer struct {
		Output map[string]string `json:"hookSpecificOutput"`
	}
	err := json.Unmarshal([]byte(out.Stdout), &answer, json.RejectUnknownMembers(true))
	if err != nil || out.Exit != 2 || len(answer.Output) != 3 || answer.Output["permissionDecision"] != "deny" ||
		!strings.Contains(answer.Output["permissionDecisionReason"], cause) || !strings.Contains(out.Stderr, cause) {
		t.Errorf("want a refusal for %q, got %+v (%v)", cause, out, err)
	}
}

// allowed accepts silence, or the rewrite that sends a command to the edge.
func allowed(t *testing.T, out writtest.Output) {
	t.Helper()
	if out != (writtest.Output{}) && (out.Exit != 0 || !strings.Contains(strings.ReplaceAll(out.Stdout, "'", ""), "writ-hook exec")) {
		t.Fatalf("want no objection, got %+v", out)
	}
}

func daemonID(u *writtest.User) int {
	return int(u.List("status")[0]["daemon"].(map[string]any)["pid"].(float64))
}

func TestBadInputIsRefused(t *testing.T) {
	u := writtest.NewUser(t)
	command := func(text string) string { return u.Payload("run", "call", "Bash", map[string]any{"command": text}) }
	for _, agent := range []string{"claude", "codex"} {
		for payload, cause := range map[string]string{
			"":                       "unreadable-call",
			"\x00\xff junk":          "unreadable-call",
			"null":                   "unreadable-call",
			command("ls")[:40]:       "unreadable-call",
			strings.Repeat("[", 1e6): "unreadable-call",
			strings.Replace(command("ls"), `"command"`, `"command":"rm x","command"`, 1): "unreadable-call",
			u.Payload("run", "call", "Bash", map[string]any{"command": 7}):               "unreadable-call",
			command(strings.Repeat("x", 17<<20)):                                         "limit of 16 MB",
			command(strings.Repeat("echo $(", 300) + strings.Repeat(")", 300)):           "200",
		} {
			refused(t, u.Run(payload, "writ-hook", agent, "pre"), cause)
		}
	}
	refused(t, u.Run(command("ls"), "writ-hook", "nobody", "pre"), "no adapter")
	refused(t, u.Run(command("ls"), "writ-hook", "claude", "per"), "per")
	// Exit status 2 would tell the agent that it may not stop.
	if out := u.Run("junk", "writ-hook", "codex", "stop"); out.Exit != 1 || out.Stdout != "" {
		t.Errorf("junk at a stop gives %+v", out)
	}
}

func TestTheHookRefusesWhenTheDaemonCannotStart(t *testing.T) {
	u := writtest.NewUser(t)
	guardtest.WriteFile(t, filepath.Join(u.State(), "ledger.db"), strings.Repeat("not a database", 100))
	refused(t, u.Propose("run", "call", "ls"), "ledger.db")

	alone := t.TempDir()
	writtest.Must(t, os.Link(filepath.Join(u.Bin, "writ-hook"), filepath.Join(alone, "writ-hook")))
	u.Bin = alone
	refused(t, u.Propose("run", "call", "ls"), "cannot start the daemon")
}

func TestTheHookRefusesWhenTheDaemonFails(t *testing.T) {
	writtest.Long(t)
	t.Parallel()
	for cause, serve := range map[string]func(net.Conn){
		"stopped before it answered": func(conn net.Conn) { _ = conn.Close() },
		"different versions":         func(conn net.Conn) { _, _ = conn.Write([]byte("nonsense")) },
		"did not answer in time":     func(net.Conn) {},
	} {
		u := writtest.NewUser(t)
		writtest.Must(t, os.MkdirAll(u.State(), 0o700))
		var listener net.Listener
		writtest.Must(t, home.WithAddress(filepath.Join(u.State(), "agent.sock"), func(address string) (err error) {
			listener, err = net.Listen("unix", address)
			return err
		}))
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				defer conn.Close()
				serve(conn)
			}
		}()
		refused(t, u.Propose("run", "call", "ls"), cause)
		writtest.Must(t, listener.Close())
	}
}

func TestRacingHooksStartOneDaemon(t *testing.T) {
	u := writtest.NewUser(t)
	// Longer than any socket's address can be.
	u.Env = append(u.Env, "WRIT_HOME="+filepath.Join(u.Home, strings.Repeat("long folder é ", 10)))
	outputs := make([]writtest.Output, 12)
	var hooks sync.WaitGroup
	for i := range outputs {
		hooks.Go(func() { outputs[i] = u.Propose("run", "call", "ls") })
	}
	hooks.Wait()
	for _, out := range outputs {
		allowed(t, out)
	}
	if runs, decisions := u.List("log", "--type", "run"), u.List("log", "--type", "decision"); len(runs) != 1 || len(decisions) != len(outputs) {
		t.Errorf("%d runs and %d decisions", len(runs), len(decisions))
	}
}

func TestANewerBuildReplacesTheDaemon(t *testing.T) {
	writtest.Long(t)
	u := writtest.NewUser(t)
	older, newer := u.Bin, t.TempDir()
	install := func() {
		for _, name := range []string{"writ", "writ-hook"} {
			program, err := os.ReadFile(filepath.Join(older, name))
			writtest.Must(t, err)
			writtest.Must(t, os.WriteFile(filepath.Join(newer, "next"), program, 0o700))
			writtest.Must(t, os.Rename(filepath.Join(newer, "next"), filepath.Join(newer, name)))
		}
	}
	// The older build asks, as it must never take over again.
	daemonAfterHook := func(bin string) int {
		u.Bin = bin
		allowed(t, u.Propose("run", "call", "ls"))
		u.Bin = older
		return daemonID(u)
	}
	first := daemonAfterHook(older)
	install()
	second, third := daemonAfterHook(newer), daemonAfterHook(older)
	install()
	if fourth := daemonAfterHook(newer); second == first || third != second || fourth == third {
		t.Errorf("the daemons were %d, %d, %d and %d", first, second, third, fourth)
	}
}

func TestARewordedRetryStillFitsItsGrant(t *testing.T) {
	u := strictUser(t)
	ask := func(input map[string]any) writtest.Output {
		return u.Run(u.Payload("run", "call", "Bash", input), "writ-hook", "claude", "pre")
	}
	u.Writ("approve", requestID(ask(map[string]any{"command": "cat .env", "description": "Look"})))
	refused(t, ask(map[string]any{"command": "cat .env", "run_in_background": true}), "holding")
	if out := ask(map[string]any{"description": "Look again", "timeout": 5, "run_in_background": false, "command": "cat .env"}); out.Exit != 0 {
		t.Errorf("got %+v", out)
	}
}

func TestTheOperatorsChannelNeedsTheCredential(t *testing.T) {
	u := writtest.NewUser(t)
	id := requestID(u.Propose("run", "call", "cat .env"))
	client := http.Client{Timeout: time.Minute, Transport: &http.Transport{DialContext: func(context.Context, string, string) (conn net.Conn, err error) {
		err = home.WithAddress(filepath.Join(u.State(), "operator.sock"), func(address string) (err error) {
			conn, err = net.Dial("unix", address)
			return err
		})
		return conn, err
	}}}
	response, err := client.Post("http://writ/answer", "application/json", strings.NewReader(`{"id":"`+id+`","choice":"once"}`))
	writtest.Must(t, err)
	writtest.Must(t, response.Body.Close())
	if response.StatusCode != http.StatusUnauthorized || len(u.List("pending")) != 1 {
		t.Errorf("got %s", response.Status)
	}
	refused(t, u.Propose("run", "call", "cat ~/.local/state/writ/operator.key"), "touch-guard")
}
