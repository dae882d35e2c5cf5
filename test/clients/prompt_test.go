//go:build unix

package clients

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/writ/writ/internal/writtest"
)

// A screen is all that a program has drawn on a pseudo-terminal.
type screen struct {
	mu    sync.Mutex
	drawn bytes.Buffer
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.drawn.Write(p)
}

// shows looks for one word, as the space between two may be a cursor movement.
func (s *screen) shows(word string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Contains(s.drawn.String(), word)
}

// onTerminal starts a program as a person would, and returns its screen and keyboard.
func (r *rig) onTerminal(program string, args ...string) (*screen, io.Writer) {
	keyboard, terminal, err := pty.Open()
	writtest.Must(r.T, err)
	defer terminal.Close()
	r.T.Cleanup(func() { keyboard.Close() })
	writtest.Must(r.T, pty.Setsize(keyboard, &pty.Winsize{Rows: 50, Cols: 200}))
	cmd := r.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	r.start(cmd)
	s := new(screen)
	go io.Copy(s, keyboard) //nolint:errcheck // it ends in an error, when the terminal closes
	return s, keyboard
}

// confirm keeps pressing Enter, as a prompt ignores a key that comes too soon.
func confirm(t *testing.T, keyboard io.Writer, taken func() bool) {
	t.Helper()
	writtest.Eventually(t, "the prompt takes a yes", func() bool {
		_, err := io.WriteString(keyboard, "\r")
		writtest.Must(t, err)
		time.Sleep(200 * time.Millisecond)
		return taken()
	})
}

func TestAYesInClaudesOwnPromptIsTheWeakerGrant(t *testing.T) {
	r := governed(t, claude)
	r.model.Script(claude.shell(mark))
	screen, keyboard := r.onTerminal(r.program, "--allowedTools", "Bash", "--permission-mode", "default", "go")
	writtest.Eventually(t, "Claude Code asks", func() bool { return screen.shows("Writ:") && screen.shows("proceed?") })
	r.expectFile("marker", "")

	confirm(t, keyboard, func() bool { return slices.Contains(r.story(), "result") })
	r.expectFile("marker", "ran\n")
	r.expectStory("decision review prompted", "request", "answer once agent-prompt", "use agent-prompt", "result")
}
