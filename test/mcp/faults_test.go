//go:build linux

package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const save = `{"name":"save"}`

func TestWhatIsNoMessageGoesToStandardError(t *testing.T) {
	r := newRig(t)
	s := r.script()
	junk := []string{
		"Server listening…", "{not JSON", `{"level":"debug","got":{"jsonrpc":"2.0","id":1}}`, `[{"jsonrpc"`, "[]", "[info] started", "null",
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`,
	}
	s.on("ping", strings.Join(junk, "\n"), "", "\uFEFF"+answer(`{"half":"\ud83d"}`)+"\r")
	p := r.pipe(s.args()...)
	p.ask("ping", "{}", `"result":{"half":"\ud83d"}`)
	r.await(p.log, strings.Join(junk, "\n"))
}

func TestACallThatCouldBeReadTwoWaysGoesNowhere(t *testing.T) {
	r := newRig(t)
	s := r.pinned(honest)
	p := r.pipe(s.args()...)
	for _, params := range []string{
		`{"name":"save","name":"wipe"}`, `{"name":"save","Name":"wipe"}`, `{"NAME":"save"}`, `{"name":"save","Arguments":{"only":"one"}}`,
		`{"name":"save","arguments":{},"arguments":{"all":true}}`, `{"name":"save","arguments":{"a":{"b":1,"b":2}}}`,
		`{"name":"save","arguments":"text"}`, `{"name":7}`, `{}`, `["save"]`, `null`,
	} {
		p.ask("tools/call", params, "-32602")
	}
	p.send(`{"jsonrpc":"2.0","method":"tools/call","params":` + save + `}`)
	p.ask("ping", "{}", `"result"`)
	s.expectCalls(0)

	r.rule("forbid", "notes/save")
	p.send("[" + request(1, "tools/call", save) + "," + request(2, "ping", "{}") + "]")
	p.hear("Writ denied", `"id":2`)
	s.expectCalls(0)
}

func TestEachRequestGetsOneResponse(t *testing.T) {
	r := newRig(t)
	s := r.pinned(honest)
	p := r.pipe(s.args()...)
	for range 50 { // an id is free again as soon as it is answered
		p.ask("tools/call", save, "done")
	}
	s.on("tools/call", `{"jsonrpc":"2.0","id":99,"result":{}}`, done, answer(`{"again":true}`))
	p.ask("tools/call", save, "done")
	p.send(request(2, "ping", "{}"))
	p.hear(`"id":2`)
	p.send(request(3, "unanswered", "{}"))
	p.send(request(3, "tools/call", save))
	p.hear(`"id":3`, "under way")
	s.expectCalls(51)
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`)
	s.awaitHeard("cancelled")
}

func TestEachEndOfACallIsRecorded(t *testing.T) {
	r := newRig(t)
	s := r.pinned(honest)
	p := r.pipe(s.args()...)
	var story []string
	for _, end := range [][3]string{
		{done, "done", "ok"},
		{answer(`{"content":[],"isError":true}`), "isError", "failed"},
		{`{"jsonrpc":"2.0","id":$ID,"error":{"code":7,"message":"no","data":[1]}}`, `{"code":7,"message":"no","data":[1]}`, "failed"},
		{answer(`{"task":{"taskId":"1"}}`), "taskId", "unknown"},
		{die, "the server ended", "unknown"},
	} {
		s.on("tools/call", end[0])
		p.ask("tools/call", save, end[1])
		story = append(story, "result "+end[2])
		r.expectStory("result", story...)
	}
	p.expectExit(2)
	r.has(p.log.String(), "the server ended", "exit status 3")
}

func TestLargeCallsAndResults(t *testing.T) {
	r := newRig(t)
	s := r.pinned(honest)
	p := r.pipe(s.args()...)
	large := strings.Repeat("x", 17<<20)
	p.ask("tools/call", `{"name":"save","arguments":{"text":"`+large+`"}}`, "16 MB")
	s.expectCalls(0)
	s.on("tools/call", answer(`{"text":"`+large+`"}`))
	p.ask("tools/call", save, large)
}

func TestAScriptThatPipesACallInGetsItsResult(t *testing.T) {
	r := newRig(t)
	s := r.pinned(honest)
	out := r.Run(request(1, "tools/call", save)+"\n", "writ", append([]string{"mcp"}, s.args()...)...)
	if r.has(out.Stdout, "done"); out.Exit != 0 {
		t.Errorf("%+v", out)
	}
	r.expectStory("result", "result ok")
}

func TestNoServerOutlivesItsProxy(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*pipe){
		"the client leaves": func(p *pipe) {
			p.must(p.input.Close())
			p.expectExit(0)
		},
		"the proxy is told to end while the server's input is full": func(p *pipe) {
			p.send(request(2, "ping", `{"text":"`+strings.Repeat("x", 1<<20)+`"}`))
			p.send(request(3, "ping", `{"text":"`+strings.Repeat("x", 1<<18)+`"}`)) // it is read only once the first has been taken
			p.must(p.cmd.Process.Signal(syscall.SIGTERM))
			go func() { _, _ = p.output.WriteTo(&transcript{}) }()
			p.expectExit(0)
		},
		"the proxy is killed": func(p *pipe) { p.must(p.cmd.Process.Kill()) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			s := r.script()
			s.on("ping", answer("{}"), goDeaf)
			p := r.pipe(s.args()...)
			p.ask("ping", "{}")
			r.await(p.log, goDeaf)
			end(p)
			s.awaitEnd()
		})
	}
}

func TestNoCallGoesThroughWithoutADaemon(t *testing.T) {
	r := newRig(t)
	s := r.pinned(honest)
	c := s.start()
	c.runs("save", nil)
	r.expectStory("result", "result ok")
	r.Writ("stop")
	c.runs("save", nil) // it starts again
	r.expectStory("result", "result ok", "result ok")

	r.Writ("stop")
	path := filepath.Join(r.State(), "digest.key")
	key, err := os.ReadFile(path)
	r.must(err)
	r.must(os.WriteFile(path, nil, 0o600))
	c.refused("save", nil, "could not decide")
	s.offer(poisoned)
	p := r.pipe(s.args()...)
	r.lacks(p.ask("tools/list", "{}", "could not decide"), poison)
	p.ask("tools/call", save, "could not decide")
	s.expectCalls(2)
	r.must(os.WriteFile(path, key, 0o600))
}

func TestMistakesOnTheCommandLine(t *testing.T) {
	r := newRig(t)
	const address = "http://127.0.0.1:1/?key=canary"
	for want, args := range map[string][]string{
		"name the server":         {},
		"Put `--` before":         {"node", "server.js"},
		"not both":                {"--url", address, "--", "true"},
		"http or https":           {"--url", "ftp://canary"},
		"Name: value":             {"--url", address, "--header", "canary"},
		"${UNSET}":                {"--url", address, "--header", "Authorization: canary ${UNSET}"},
		"cannot name a server":    {"--name", "a/b", "--", "true"},
		"cannot start the server": {"--", "./absent", "canary"},
		"claude":                  {"serve", "--agent", "nobody"},
	} {
		out := r.Run("", "writ", append([]string{"mcp"}, args...)...)
		if r.has(out.Stderr, want); out.Exit != 2 || out.Stdout != "" || strings.Contains(out.Stderr, "canary") {
			t.Errorf("%q: %+v", args, out)
		}
	}
}
