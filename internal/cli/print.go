package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"github.com/writ/writ/internal/host/terminal"
)

// A printer writes to standard output. Every argument that it formats is taken
// for an agent's text and made safe, unless it is [styled].
type printer struct {
	w                *bufio.Writer
	colour, terminal bool
}

func newPrinter(file *os.File) *printer {
	colour := isTerminal(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &printer{w: bufio.NewWriterSize(file, 64<<10), colour: colour, terminal: isTerminal(file)}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A style is the parameters of a terminal's "select graphic rendition".
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// styled is text that is already safe to print.
type styled string

func (p *printer) paint(s style, text string) styled {
	text = terminal.Block(strings.ReplaceAll(text, "\n", "␊"))
	if !p.colour || s == plain {
		return styled(text)
	}
	return styled("\x1b[" + string(s) + "m" + text + "\x1b[0m")
}

// linef prints one line.
func (p *printer) linef(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case styled, int, int64, uint64, float64:
			safe[i] = arg
		default:
			safe[i] = terminal.Line(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p.w, format+"\n", safe...)
	if p.terminal {
		_ = p.flush() // a person sees each step as it ends; the writer keeps any error
	}
}

// json prints one value on one line.
func (p *printer) json(value any) error {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err == nil {
		p.raw(data)
	}
	return err
}

// raw prints a line as it is, but for what a terminal would obey. The writer keeps any error for flush.
func (p *printer) raw(line []byte) {
	if p.terminal {
		line = []byte(terminal.Block(string(line)))
	}
	_, _ = p.w.Write(line)
	_ = p.w.WriteByte('\n')
}

func (p *printer) flush() error { return p.w.Flush() }

// confirm asks a yes-or-no question. Without a terminal it is an error.
func (a *app) confirm(question string) (bool, error) {
	if !isTerminal(os.Stdin) || a.json {
		return false, withHint(fmt.Errorf("cannot ask %q without a terminal", question), "Add --yes to go ahead.")
	}
	fmt.Fprintf(a.out.w, "%s [y/N] ", question)
	if err := a.out.flush(); err != nil {
		return false, err
	}
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}
