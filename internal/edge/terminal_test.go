//go:build unix

package edge_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/writ/writ/internal/writtest"
)

// A console is the person's side of a terminal.
type console struct {
	*os.File
	t      *testing.T
	unread string
}

func onConsole(t *testing.T, cmd *exec.Cmd) *console {
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 30, Cols: 100})
	writtest.Must(t, err)
	t.Cleanup(func() { master.Close() })
	return &console{File: master, t: t}
}

// await reads up to and including a text, and returns what came before it.
func (c *console) await(text string) (before string) {
	c.t.Helper()
	for chunk := make([]byte, 4096); !strings.Contains(c.unread, text); {
		n, err := c.Read(chunk)
		if c.unread += string(chunk[:n]); err != nil {
			c.t.Fatalf("the screen ends with %q, and not %q", c.unread, text)
		}
	}
	before, c.unread, _ = strings.Cut(c.unread, text)
	return before
}

func (c *console) press(keys string) {
	_, err := c.WriteString(keys)
	writtest.Must(c.t, err)
}

func TestATerminalStaysATerminal(t *testing.T) {
	r := newRig(t)
	cmd := r.writRun("bash", "-c", `test -t 0 -a -t 1 -a -t 2 && stty size; read name
		trap 'echo "now $(stty size)"; exec sleep 60' WINCH; echo "hello $name"; while :; do sleep 0.01; done`)
	screen := onConsole(t, cmd)
	screen.await("30 100\r\n")
	screen.press("Anx\x7fn\r")
	if echoed := screen.await("hello Ann\r\n"); strings.Count(echoed, "Anx") != 1 {
		t.Errorf("the typing showed as %q", echoed)
	}
	writtest.Must(t, pty.Setsize(screen.File, &pty.Winsize{Rows: 40, Cols: 120}))
	screen.await("40 120")
	screen.press("\x03")
	if _ = cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGINT {
		t.Errorf("Ctrl-C led to %v", cmd.ProcessState)
	}
}

func TestTheTerminalIsLeftAsItWas(t *testing.T) {
	overEachTransport(t, func(t *testing.T, r *rig) {
		cmd := r.command("before=$(stty -g); " + r.offer("stty raw -echo; tty", false) + `; test $before = $(stty -g) && echo "same as $(tty)"`)
		screen := onConsole(t, cmd)
		if theirs := strings.TrimSpace(screen.await("same as ")); theirs == screen.await("\r\n") {
			t.Errorf("the command was handed the person's own terminal, %s", theirs)
		}
		writtest.Must(t, cmd.Wait())
	})
}

func TestATerminalInAPipeline(t *testing.T) {
	r := newRig(t)
	cmd := r.command(r.offer("test -t 0 -a ! -t 1 && echo ready >&2; cat", false) + " | tr a-z A-Z")
	screen := onConsole(t, cmd)
	screen.await("ready\r\n")
	screen.press("one\r\x04")
	if echoed := screen.await("ONE\r\n"); echoed != "one\r\n" {
		t.Errorf("the typing showed as %q", echoed)
	}
	writtest.Must(t, cmd.Wait())
}
