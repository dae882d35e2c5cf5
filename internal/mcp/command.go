package mcp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// grace is how long a server has to end once its input is closed, and again once it is told to.
const grace = 2 * time.Second

// A Command is a server that speaks on its standard streams.
type Command struct {
	Argv []string
	Log  io.Writer
}

// Source implements [Upstream].
func (c Command) Source() string { return strings.Trim(fmt.Sprintf("%q", c.Argv), "[]") }

// launchers are the words of a command line that say how a server starts, and not which it is.
var launchers = strings.Fields(`npx bunx pnpm pnpx yarn dlx npm exec node bun deno tsx uv uvx pipx python python3 go cargo docker podman
	java dotnet env sh bash cmd c run tool index main server cli app dist build src bin lib`)

// namePart drops a version, a tag and a file's ending.
var namePart = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}`)

// Name implements [Upstream].
func (c Command) Name() string {
	for i, word := range c.Argv {
		if strings.HasPrefix(word, "-") || strings.Contains(word, "=") || i > 0 && slices.Contains([]string{"-e", "-v", "--env", "--volume"}, c.Argv[i-1]) {
			continue
		}
		for _, part := range slices.Backward(strings.Split(filepath.ToSlash(word), "/")) {
			if name := namePart.FindString(part); name != "" && !slices.Contains(launchers, name) {
				return name
			}
		}
	}
	return "server"
}

// Connect implements [sdk.Transport].
func (c Command) Connect(ctx context.Context) (sdk.Connection, error) {
	life, end := context.WithCancel(context.Background())
	cmd := exec.CommandContext(life, c.Argv[0], c.Argv[1:]...)
	cmd.Stderr, cmd.WaitDelay = c.Log, grace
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
		if (bytes.HasPrefix(line, []byte("{")) || bytes.HasPrefix(line, []byte("[{"))) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			m.rest = append(slices.Clip(line), '\n')
		} else if len(line) > 0 {
			fmt.Fprintf(m.log, "%s\n", line)
		}
	}
	n := copy(into, m.rest)
	m.rest = m.rest[n:]
	return n, nil
}
