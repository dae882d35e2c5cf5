package mcp

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/pin"
)

func TestDefaultNames(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "weather")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	expect := func(server Upstream, want string) {
		t.Helper()
		if got := server.Name(); got != want || pin.CheckName(got) != nil {
			t.Errorf("%s is called %q, want %q", server.Source(), got, want)
		}
	}
	for line, want := range map[string]string{
		"npx -y @modelcontextprotocol/server-filesystem .":         "server-filesystem",
		"npx @playwright/mcp@latest":                               "playwright",
		"npx -y @example/mcp-server@1.2.3 --token abc":             "example",
		"npx mcp-remote https://mcp.example.com/sse?key=abc":       "mcp.example.com",
		"cmd /c npx -y notes-mcp":                                  "notes-mcp",
		"uvx mcp-server-git --repository .":                        "mcp-server-git",
		"uvx --from git+https://example.com/a/b notes":             "notes",
		"uv --directory /srv/notes run main.py":                    "notes",
		"python3.12 -m mcp_server_time":                            "mcp_server_time",
		"/srv/notes/.venv/bin/python /srv/notes/server.py":         "notes",
		"/usr/bin/node /srv/notes/dist/index.js /data":             "notes",
		"python server.py a-secret":                                "weather",
		"go run .":                                                 "weather",
		"env TOKEN=abc /opt/notes-server stdio":                    "notes-server",
		"docker run -i --rm -e TOKEN --network host mcp/notes:1.2": "notes",
		"java -jar /opt/notes-1.jar":                               "notes-1",
		"node":                                                     "server",
	} {
		expect(Command{Argv: strings.Fields(line)}, want)
	}
	expect(Command{Argv: []string{"sh", "-c", "TOKEN=abc exec npx -y notes"}}, "notes")
	expect(Remote{URL: &url.URL{Host: "mcp.example.com:8443"}}, "mcp.example.com")
	expect(Remote{URL: &url.URL{Host: "[::1]:3000"}}, "1")
}

func TestNoTwoCommandsHaveOneSource(t *testing.T) {
	seen := map[string]bool{}
	for _, argv := range [][]string{{"a", "b"}, {"a b"}, {`"a b"`}, {`"a`, `b"`}, {"a", "", "b"}, {"a", `""`, "b"}, {"a\nb"}} {
		source := Command{Argv: argv}.Source()
		if seen[source] {
			t.Errorf("%q is %s too", argv, source)
		}
		seen[source] = true
	}
}
