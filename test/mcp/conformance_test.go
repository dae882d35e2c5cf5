//go:build linux

package mcp

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

var buildGoServer = sync.OnceValue(func() error {
	return writtest.Build(writtest.Bin, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
})

// goServer is the Go SDK's server, which has the tools that the scenarios call.
func (r *rig) goServer() []string {
	r.must(buildGoServer())
	return []string{filepath.Join(r.Bin, "everything-server")}
}

func (r *rig) goServerOverHTTP(stateless bool) (address string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	host := free.Addr().String()
	cmd := r.Command(r.goServer()[0], "-http", host, fmt.Sprint("-stateless=", stateless))
	r.must(free.Close())
	r.background(cmd, "listening")
	writtest.Eventually(r.T, "the server listens", func() bool {
		conn, err := net.Dial("tcp", host)
		return err == nil && conn.Close() == nil
	})
	return "http://" + host + "/mcp"
}

// frontOnly are the scenarios that test an HTTP endpoint, and so the bridge. The proxy has none.
var frontOnly = []string{"dns-rebinding-protection", "server-sse-multiple-streams", "server-sse-polling"}

var passedLine = regexp.MustCompile(`(?m)^✓ (\S+): [1-9]\d* passed`)

func (r *rig) scenariosPassed(address string) (passed []string) {
	output, _ := r.preloading("glob.cjs", r.node("conformance", "server", "--suite", "all", "--url", address)).CombinedOutput()
	for _, found := range passedLine.FindAllSubmatch(output, -1) {
		if name := string(found[1]); !slices.Contains(frontOnly, name) {
			passed = append(passed, name)
		}
	}
	if passed == nil {
		r.T.Fatalf("no scenario passed:\n%s", output[max(len(output)-1000, 0):])
	}
	return passed
}

func (r *rig) bridged(shared bool, args ...string) (address string) {
	ctx, end := context.WithCancel(context.Background())
	b := &bridge{life: ctx, shared: shared, command: func() *exec.Cmd { return r.Command("writ", args...) }}
	front := httptest.NewServer(b)
	r.T.Cleanup(func() {
		end()
		front.Close()
		b.ending.Wait()
	})
	return front.URL
}

func TestTheProxyPassesTheScenariosThatTheBareServerDoes(t *testing.T) {
	t.Parallel()
	for name, server := range map[string]struct {
		atLeast int
		reach   func(*rig) (argv []string, address string)
	}{
		"go": {28, func(r *rig) ([]string, string) { return r.goServer(), r.goServerOverHTTP(false) }},
		"everything": {10, func(r *rig) ([]string, string) {
			return r.node("server-everything", "stdio"), r.everythingOverHTTP()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.rule("permit", "*")
			argv, address := server.reach(r)
			bare := r.scenariosPassed(address)
			if t.Logf("the bare server passes %d: %v", len(bare), bare); len(bare) < server.atLeast {
				t.Fatalf("want at least %d", server.atLeast)
			}
			for _, args := range [][]string{{"mcp", "--url", address}, append([]string{"mcp", "--"}, argv...)} {
				decided := len(r.List("log", "--type", "decision"))
				passed := r.scenariosPassed(r.bridged(name == "everything" && args[1] == "--", args...))
				if lost := slices.DeleteFunc(slices.Clone(bare), func(name string) bool { return slices.Contains(passed, name) }); len(lost) > 0 {
					t.Errorf("behind writ mcp %s it fails %v", args[1], lost)
				}
				if len(r.List("log", "--type", "decision")) == decided {
					t.Errorf("behind writ mcp %s no call was decided", args[1])
				}
			}
			if denied := r.List("log", "--verdict", "deny"); name == "go" && len(denied) > 0 {
				t.Errorf("a refusal may have passed for a result: %v", denied)
			}
		})
	}
}
