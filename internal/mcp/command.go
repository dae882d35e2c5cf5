package mcp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// grace is how long a server has to end once its input is closed.
	grace = 2 * time.Second
	// lastGrace is how long once it is told to. Clients kill the proxy two seconds after they tell it.
	lastGrace = time.Second
)

// A Command is a server that speaks on its standard streams.
type Command struct {
	Argv []string
	Log  io.Writer
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Source implements [Upstream]. It quotes little, so that a secret is known by the option before it.
func (c Command) Source() string {
	words := slices.Clone(c.Argv)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}

// Connect implements [sdk.Transport].
func (c Command) Connect(ctx context.Context) (sdk.Connection, error) {
	life, end := context.WithCancel(ctx)
	cmd := exec.CommandContext(life, c.Argv[0], c.Argv[1:]...)
	cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr = c.Log, lastGrace, mortal()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	input, _ := cmd.StdinPipe() // Start fails too if these do
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		end()
		return nil, fmt.Errorf("cannot start the server: %w", err)
	}
	lines := bufio.NewScanner(output)
	lines.Buffer(make([]byte, 64<<10), maxMessage)
	transport := &sdk.IOTransport{Reader: io.NopCloser(&messages{lines: lines, log: c.Log}), Writer: process{input, cmd, end}, MaxLineLength: maxMessage}
	return transport.Connect(ctx)
}

// A process is a server's input. To close it is to end the server.
type process struct {
	io.WriteCloser
	cmd *exec.Cmd
	end context.CancelFunc
}

func (p process) Close() error {
	defer p.end()
	_ = p.WriteCloser.Close()
	defer time.AfterFunc(grace, p.end).Stop()
	return p.cmd.Wait()
}

// messages reads a server's output, less the banners and logs that many print there. Agents skip those, and the SDK would end.
type messages struct {
	lines *bufio.Scanner
	log   io.Writer
	rest  []byte
}

func (m *messages) Read(into []byte) (int, error) {
	for len(m.rest) == 0 {
		if !m.lines.Scan() {
			if err := m.lines.Err(); err != nil {
				return 0, fmt.Errorf("a message is over %d MB, or was cut off: %w", maxMessage>>20, err)
			}
			return 0, io.EOF
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(m.lines.Bytes(), []byte("\uFEFF")))
		if isMessage(line) {
			m.rest = append(slices.Clip(line), '\n')
		} else if len(line) > 0 {
			fmt.Fprintf(m.log, "%s\n", line)
		}
	}
	n := copy(into, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}

type envelope struct {
	Version string         `json:"jsonrpc"`
	Method  string         `json:"method"`
	ID      jsontext.Value `json:"id"`
}

// isMessage is false for a log line that quotes a message, and for an error that answers no request.
func isMessage(line []byte) bool {
	all := make([]envelope, 1)
	var into any = &all[0]
	if bytes.HasPrefix(line, []byte("[")) {
		into = &all
	}
	return json.Unmarshal(line, into, lenientText, jsontext.AllowDuplicateNames(true)) == nil && len(all) > 0 &&
		!slices.ContainsFunc(all, func(e envelope) bool {
			return e.Version != "2.0" || e.Method == "" && e.ID.Kind() != '"' && e.ID.Kind() != '0'
		})
}
