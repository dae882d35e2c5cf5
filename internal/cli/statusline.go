package cli

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/writ/writ/internal/host/terminal"
)

// logPace is how often progress goes to a file or a pipe, where lines pile up.
const logPace = 10 * time.Second

// A statusLine shows how long work stands, each report in place of the last.
type statusLine struct {
	file *os.File
	live bool
	last time.Time
}

func newStatusLine(file *os.File) *statusLine {
	return &statusLine{file: file, live: isTerminal(file) && os.Getenv("TERM") != "dumb", last: time.Now()}
}

func (s *statusLine) show(text string) {
	if text = terminal.Line(text); s.live {
		// A line that wrapped could not be taken back.
		if width, _, _ := term.GetSize(int(s.file.Fd())); width > 1 {
			text = fmt.Sprintf("%.*s", width-1, text)
		}
		fmt.Fprint(s.file, "\r\x1b[K", text)
	} else if time.Since(s.last) >= logPace {
		s.last = time.Now()
		fmt.Fprintln(s.file, "writ:", text)
	}
}

func (s *statusLine) clear() {
	if s.live {
		fmt.Fprint(s.file, "\r\x1b[K")
	}
}

// A meter shows how much has been written to it, each time that is another megabyte.
type meter struct {
	status  *statusLine
	written int
}

func (m *meter) Write(data []byte) (int, error) {
	const megabyte = 1e6
	before := m.written / megabyte
	if m.written += len(data); m.written/megabyte > before {
		m.status.show(fmt.Sprintf("%d MB written", m.written/megabyte))
	}
	return len(data), nil
}
