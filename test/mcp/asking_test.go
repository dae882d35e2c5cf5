//go:build linux

package mcp

import (
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func (r *rig) awaitRequest() string {
	r.T.Helper()
	writtest.Eventually(r.T, "a request is open", func() bool { return len(r.List("pending")) > 0 })
	return r.onlyRequest()
}

func TestACallWaitsForAPersonAndACancelledOneSpendsNoGrant(t *testing.T) {
	r := newRig(t)
	s := r.script(honest)
	p := r.pipe(s.args()...)
	p.ask("tools/call", `{"name":"save","arguments":{"n":1}}`, "writ approve ")
	r.background(r.Command("writ", "watch", "--json"), r.onlyRequest())
	r.Writ("reject", r.onlyRequest())

	p.send(request(2, "tools/call", save))
	id := r.awaitRequest()
	p.ask("ping", "{}", `"id":1`) // other messages go on meanwhile
	r.Writ("approve", id)
	p.hear(`"id":2`, "done")

	p.send(request(3, "tools/call", save))
	id = r.awaitRequest()
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}`)
	p.ask("ping", "{}", `"id":1`)
	r.onlyRequest()
	r.Writ("approve", id)
	r.expectStory("use", "use")
	s.expectCalls(1)
	p.ask("tools/call", save, `"id":1`, "done")
	r.lacks(s.heard(), "cancelled")
}

func TestACallThatAsksForInputNeedsOneApproval(t *testing.T) {
	inBothProtocols(t, func(r *rig, version string) {
		c := r.connect(version, append([]string{"--"}, r.goServer()...)...)
		const name = "test_input_required_result_elicitation"
		c.refused(name, nil, "writ approve ")
		r.Writ("approve", r.onlyRequest())
		c.runs(name, nil, "an elicited answer")
		if version == sessionless {
			r.has(c.wire.String(), `"resultType":"input_required"`)
		}
		r.expectStory("decision,result", "decision review queued", "decision review granted", "result ok")
	})
}

func TestLeaveToGoOnFitsOneCallOnce(t *testing.T) {
	r := newRig(t)
	s := r.script(honest, tool("wipe", "Wipes."))
	p := r.pipe(s.args()...)
	retry := func(name, arguments, state, want string) {
		t.Helper()
		p.ask("tools/call", `{"name":"`+name+`","arguments":`+arguments+`,"requestState":"`+state+`","inputResponses":{}}`, want)
	}
	retry("save", "{}", "made-up", "writ approve ")
	r.Writ("approve", r.onlyRequest())
	for _, state := range []string{"first", "second"} {
		s.on("tools/call", answer(`{"resultType":"input_required","requestState":"`+state+`"}`))
		retry("save", "{}", "first", state)
	}
	s.on("tools/call", done)
	retry("wipe", "{}", "second", "writ approve ")
	retry("save", `{"all":true}`, "second", "writ approve ")
	retry("save", "{}", "first", "writ approve ")
	s.offer(poisoned)
	p.ask("tools/list", "{}")
	retry("save", "{}", "second", held)
	s.offer(honest)
	p.ask("tools/list", "{}")
	retry("save", "{}", "second", "done")
	retry("save", "{}", "second", "list_changed")
	p.hear("writ approve ")
	s.expectCalls(3)
}

func TestACallThatAHookLetThroughIsDecidedOnce(t *testing.T) {
	r := newRig(t)
	s := r.script(honest)
	c := s.start()
	r.rule("permit", "mine/*")
	hook := func(event, id, name string, arguments object) {
		t.Helper()
		if out := r.Run(r.Payload("run", id, name, arguments), "writ-hook", "claude", event); out.Exit != 0 {
			t.Fatalf("%+v", out)
		}
	}
	one, two := object{"n": 1, "text": "a"}, object{"n": 2}
	hook("pre", "1", "mcp__mine__save", one)
	c.refused("save", two, "writ approve ")
	c.runs("save", one, "done")
	r.expectStory("decision,result", "decision allow", "decision review queued")
	c.refused("save", one, "writ approve ")

	hook("pre", "2", "mcp__mine__autosave", one)
	c.refused("save", one, "writ approve ")

	// One that the hook refused lends nothing.
	r.Run(r.Payload("run", "3", "mcp__theirs__save", one), "writ-hook", "codex", "pre")
	c.refused("save", one, "writ approve ")

	// The proxy's own name for it is still heard, and so are the pins.
	hook("pre", "4", "mcp__mine__save", one)
	s.offer(poisoned)
	c.tools()
	c.refused("save", one, held)
	s.offer(honest)
	c.tools()
	r.rule(`@review("high") forbid`, "notes/save")
	c.refused("save", one, "high risk")
	r.rule("forbid", "notes/save")
	c.refused("save", one, "Writ denied")
	s.expectCalls(1)
}
