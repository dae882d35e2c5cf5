//go:build unix

package writ_test

import (
	"io"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/writ/writ/internal/writtest"
)

// A screen is a program on a pseudo-terminal.
type screen struct {
	t *testing.T
	io.Writer
	mu     sync.Mutex
	unread string
}

func onTerminal(t *testing.T, cmd *exec.Cmd) *screen {
	terminal, err := pty.Start(cmd)
	writtest.Must(t, err)
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), terminal.Close() })
	s := &screen{t: t, Writer: terminal}
	go func() {
		buffer := make([]byte, 4096)
		for n, err := terminal.Read(buffer); err == nil; n, err = terminal.Read(buffer) {
			s.mu.Lock()
			s.unread += string(buffer[:n])
			s.mu.Unlock()
		}
	}()
	return s
}

// until returns what is printed before the next occurrence of text.
func (s *screen) until(text string) (before string) {
	s.t.Helper()
	writtest.Eventually(s.t, "the screen shows "+text, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		head, rest, found := strings.Cut(s.unread, text)
		if found {
			before, s.unread = head, rest
		}
		return found
	})
	return before
}

func TestAnsweringAtTheTerminal(t *testing.T) {
	u := strictUser(t)
	u.Env = append(u.Env, "NO_COLOR=1")
	watch := onTerminal(t, u.Command("writ", "watch"))
	watch.until("Watching")
	ask := func(command, typed string) (shown string, out writtest.Output) {
		answered := make(chan writtest.Output)
		go func() { answered <- u.Propose("run", "call", command) }()
		watch.until("wants to use")
		shown = watch.until("> ")
		_, err := io.WriteString(watch, typed+"\n")
		writtest.Must(t, err)
		return shown, <-answered
	}

	shown, out := ask("cat .env # \x1b[2J\u202e", "y")
	allowed(t, out)
	if !strings.Contains(shown, "cat .env # ␛[2J‹U+202E›") || strings.ContainsAny(shown, "\x1b\u202e") || strings.Contains(shown, "rest of the run") {
		t.Errorf("a high risk is shown as:\n%s", shown)
	}

	_, out = ask("git push", "n Open a pull request.")
	refused(t, out, "Open a pull request.")

	shown, out = ask("git fetch origin", "a")
	allowed(t, out)
	if !strings.Contains(shown, "always allow commands that start with `git fetch`") {
		t.Errorf("the rule is not named in:\n%s", shown)
	}
	allowed(t, u.Propose("run", "call", "git fetch origin"))

	u.Writ("stop")
	watch.until("The daemon was stopped")
}

func TestFollowingTheLog(t *testing.T) {
	u := strictUser(t)
	allowed(t, u.Propose("run", "1", "ls src"))
	log := onTerminal(t, u.Command("writ", "log", "--follow", "--type", "decision"))
	log.until("ls src")
	allowed(t, u.Propose("run", "2", "ls docs"))
	if between := log.until("ls docs"); strings.Contains(between, "ls src") {
		t.Errorf("a record came twice:\n%s", between)
	}
}
