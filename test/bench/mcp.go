//go:build linux

package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/writtest"
)

// burst is how many calls a route makes in a row. A result is recorded after the client has it, so the first
// is not timed, and each of the others shares the machine with the record of the one before.
const burst = 6

// A route is a client with a way to the server.
type route struct {
	trial
	session *sdk.ClientSession
}

// mcp times a tool call through the proxy, and through two bare pass-throughs on the same SDK.
func (l *lab) mcp() {
	check(writtest.Build(l.bin, "./test/bench/mcppeer"))
	u, peer := l.user(setting{0, smallRepository, "strict", 0}), filepath.Join(l.bin, "mcppeer")
	rule := filepath.Join(u.dirs.Policy(), "mcp.cedar")
	check(durable.WriteFile(rule, []byte(`permit (principal, action == Action::"execute", resource is Tool) when { resource.name like "ruled-*" };`), 0o600))
	defer os.Remove(rule)
	data := must(os.MkdirTemp(l.dir, "data"))
	filesystem := must(filepath.Abs(filepath.Join(*peers, "@modelcontextprotocol/server-filesystem/dist/index.js")))

	header("Server", "Result", "Client and Server", "Raw relay", "Floor", "Writ, trusted read", "Floor, synced", "Writ, allowed by a rule")
	for _, server := range [][]string{{"Go", peer, "serve"}, {"server-filesystem", must(exec.LookPath("node")), filesystem, data}} {
		name, argv := server[0], server[1:]
		forward, relay := u.route("mcppeer", argv, "forward"), u.route("mcppeer", argv, "relay")
		kept, synced := u.route("mcppeer", argv, "kept", filepath.Join(data, "kept")), u.route("mcppeer", argv, "synced", filepath.Join(data, "synced"))
		trusted, ruled := u.route("writ", argv, "mcp", "--name", name, "--"), u.route("writ", argv, "mcp", "--name", "ruled-"+name, "--")
		routes := []*route{forward, relay, kept, synced, trusted, ruled}
		check(u.command("writ", "mcp", "trust", name, "--yes").Run())
		for _, size := range []struct {
			name          string
			bytes, rounds int
		}{{"1 KB", 1 << 10, *rounds}, {"1 MB", 1 << 20, max(*rounds/30, 2)}} {
			path, text := filepath.Join(data, "result"), strings.Repeat("A line of a file, with a \"quote\n", size.bytes/32)
			check(os.WriteFile(path, []byte(text), 0o600))
			raceRoutes(size.rounds, path, text, routes...)
			both := func(r *route) string {
				return fmt.Sprintf("%s and %.2fx", r.against(&forward.trial), float64(r.median())/float64(relay.median()))
			}
			row(name, size.name, ms(forward.median()), ms(relay.median()), both(kept), both(trusted), both(synced), both(ruled))
		}
		for _, r := range routes {
			check(r.session.Close())
		}
	}
	calls := 2 * 2 * burst * (*rounds + max(*rounds/30, 2) + 2*warmUp)
	for run := range u.proxyRuns() {
		u.expectRecords(calls/2, "--run", run, "--type", "decision,result")
	}
}

// proxyRuns are the runs in the ledger that are the proxy's.
func (u *user) proxyRuns() map[string]bool {
	runs := map[string]bool{}
	for _, rest := range strings.Split(string(must(u.command("writ", "log", "--json", "--type", "run").Output())), `"run":"mcp-`)[1:] {
		id, _, _ := strings.Cut(rest, `"`)
		runs["mcp-"+id] = true
	}
	if len(runs) != 4 {
		log.Panicf("the ledger has %d runs of the proxy, want 4", len(runs))
	}
	return runs
}

func (u *user) route(program string, server []string, args ...string) *route {
	client := sdk.NewClient(&sdk.Implementation{Name: "bench", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	transport := &sdk.CommandTransport{Command: u.command(program, append(args, server...)...)}
	session := must(client.Connect(context.Background(), transport, &sdk.ClientSessionOptions{ProtocolVersion: "2025-11-25"}))
	must(session.ListTools(context.Background(), nil))
	return &route{session: session}
}

func raceRoutes(rounds int, path, want string, routes ...*route) {
	for round := -warmUp; round < rounds; round++ {
		rand.Shuffle(len(routes), func(i, j int) { routes[i], routes[j] = routes[j], routes[i] })
		for _, r := range routes {
			if round == 0 {
				r.times = nil
			}
			for i := range burst {
				start := time.Now()
				result := must(r.session.CallTool(context.Background(), &sdk.CallToolParams{Name: "read_text_file", Arguments: map[string]string{"path": path}}))
				if took := time.Since(start); i > 0 {
					r.times = append(r.times, took)
				}
				if got := result.Content[0].(*sdk.TextContent).Text; got != want {
					log.Panicf("the result is %.500q", got)
				}
			}
		}
	}
}
