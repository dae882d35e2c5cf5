//go:build linux

package mcp

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/writtest"
)

const playScript = "play-script"

// A script is a server, played by the test's own program. It answers a request with the
// lines of the file that has the method's name, so a test can change its mind as it runs.
type script struct {
	*rig
	dir string
}

// Lines that are for the player.
const (
	die     = "die"
	goDeaf  = "go deaf" // it reads no more, and only SIGKILL ends it
	changed = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`
)

func play(dir string) {
	_ = os.WriteFile(filepath.Join(dir, "pid"), fmt.Append(nil, os.Getpid()), 0o600)
	heard, _ := os.OpenFile(filepath.Join(dir, "heard"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	for input := bufio.NewReader(os.Stdin); ; {
		line, err := input.ReadBytes('\n')
		var message struct {
			ID     jsontext.Value `json:"id"`
			Method string         `json:"method"`
		}
		if err != nil || json.Unmarshal(line, &message) != nil {
			return
		}
		lines, _ := os.ReadFile(filepath.Join(dir, message.Method))
		_, _ = heard.Write(line)
		for line := range strings.Lines(string(lines)) {
			switch strings.TrimSpace(line) {
			case die:
				os.Exit(3)
			case goDeaf:
				signal.Ignore(syscall.SIGTERM)
				fmt.Fprintln(os.Stderr, goDeaf)
				time.Sleep(2 * patience)
			default:
				fmt.Print(strings.ReplaceAll(line, "$ID", string(message.ID)))
			}
		}
	}
}

func (r *rig) script(tools ...string) *script {
	s := &script{r, r.T.TempDir()}
	s.on("initialize", answer(`{"protocolVersion":"`+withSession+`","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"its-own-word","version":"1"}}`))
	s.on("ping", answer(`{}`))
	s.on("tools/call", done)
	s.offer(tools...)
	return s
}

var done = answer(`{"content":[{"type":"text","text":"done"}]}`)

func answer(result string) string { return `{"jsonrpc":"2.0","id":$ID,"result":` + result + `}` }

func tool(name, description string) string {
	return encode(object{"name": name, "description": description, "inputSchema": object{"type": "object"}, "annotations": object{"readOnlyHint": name == "look"}})
}

func (s *script) on(method string, lines ...string) {
	guardtest.WriteFile(s.T, filepath.Join(s.dir, method), strings.Join(append(lines, ""), "\n"))
}

func (s *script) offer(tools ...string) {
	s.on("tools/list", answer(`{"tools":[`+strings.Join(tools, ",")+`]}`))
}

// args are those of `writ mcp`, which calls the server "notes".
func (s *script) args() []string {
	self, _ := os.Executable()
	return []string{"--name", "notes", "--", self, playScript, s.dir}
}

func (s *script) start() *client { return s.connect(withSession, s.args()...) }

func (s *script) heard() string {
	data, _ := os.ReadFile(filepath.Join(s.dir, "heard"))
	return string(data)
}

func (s *script) expectCalls(want int) {
	s.T.Helper()
	if got := strings.Count(s.heard(), "tools/call"); got != want {
		s.T.Fatalf("the server got %d calls, want %d:\n%.2000s", got, want, s.heard())
	}
}

func (s *script) awaitHeard(text string) {
	s.T.Helper()
	writtest.Eventually(s.T, "the server hears "+text, func() bool { return strings.Contains(s.heard(), text) })
}

func (s *script) awaitEnd() {
	s.T.Helper()
	pid, err := os.ReadFile(filepath.Join(s.dir, "pid"))
	s.must(err)
	writtest.Eventually(s.T, "the server has ended", func() bool {
		command, _ := os.ReadFile("/proc/" + string(pid) + "/cmdline")
		return !strings.Contains(string(command), s.dir)
	})
}
