package vectors

import (
	"fmt"
	"time"
)

// profile has a rule of each rank, in the manner of Writ's own.
const profile = `@id("wipe") @reason("It would wipe a home folder.")
forbid (principal, action, resource) when { context.vital };
@id("privileged") @review("high")
forbid (principal, action, resource) when { context.privileged };
@id("read-workspace")
permit (principal, action == Action::"read", resource in Zone::"workspace");
@id("known-program")
permit (principal, action == Action::"execute", resource) when { context.reader } unless { context.boxed };
@id("box-programs") @contain
permit (principal, action in [Action::"execute", Action::"unknown"], resource);
@id("change-workspace") @review("low")
permit (principal, action in [Action::"write", Action::"delete"], resource in Zone::"workspace");
@id("anything-else") @review("medium")
permit (principal, action, resource);
`

// The six ranks, as a decision records them.
var (
	allow   = object{"verdict": "allow", "risk": absent}
	contain = object{"verdict": "contain", "risk": absent}
	low     = object{"verdict": "review", "risk": "low"}
	medium  = object{"verdict": "review", "risk": "medium"}
	high    = object{"verdict": "review", "risk": "high"}
	deny    = object{"verdict": "deny", "risk": absent}
)

var (
	inShell = object{"tool": "Bash", "shell": true}
	inBox   = object{"tool": "Bash", "shell": true, "boxed": true}
)

// Calls, each with the verdict that the profile gives it.
var (
	reading   = merge(allow, does(file("read", "/home/ada/shop/main.go", "workspace")))
	listing   = merge(allow, inShell, does(effect("execute", "ls", "reader")))
	building  = merge(contain, inBox, does(effect("execute", "make")))
	editing   = merge(low, does(file("write", "/home/ada/shop/main.go", "workspace")))
	fetching  = merge(medium, inShell, does(effect("execute", "curl"), effect("network", "example.com")))
	elevating = merge(high, inShell, does(effect("execute", "sudo", "privileged")))
	wiping    = merge(deny, inShell, does(file("delete", "/home/ada", "home", "vital", "recursive")))
)

func does(effects ...object) object { return object{"effects": effects} }

func effect(kind, target string, traits ...string) object {
	e := object{"kind": kind, "target": target}
	if len(traits) > 0 {
		e["traits"] = traits
	}
	return e
}

func file(kind, target, zone string, traits ...string) object {
	return merge(effect(kind, target, traits...), object{"zone": zone})
}

// A call writes the records about one tool call.
type call struct {
	story   *story
	members object // of its decision
}

func (s *story) call(members ...object) call {
	s.calls++
	own := merge(nil, members...)
	return call{s, merge(object{
		"run": s.run, "call": fmt.Sprint("call-", s.calls), "agent": "claude", "tool": "Read", "workspace": s.workspace,
		"action_hash": hashOf(canonical(own)), "request": fmt.Sprint("request-", s.calls),
	}, members...)}
}

func (c call) with(changes ...object) call { return call{c.story, merge(c.members, changes...)} }

// again is the same action in a new call of the present run, as when an agent retries.
func (c call) again() call {
	fresh := c.story.call().members
	return c.with(object{"run": fresh["run"], "call": fresh["call"]})
}

// record adds a record that repeats the named members of the call.
func (c call) record(kind string, names []string, own object, changes []object) call {
	for _, name := range names {
		if value, has := c.members[name]; has {
			own[name] = value
		}
	}
	c.story.add(kind, append([]object{own}, changes...)...)
	return c
}

func (c call) decide(changes ...object) call {
	own := merge(object{"policy": c.story.policies[c.story.workspace]}, c.members)
	if own["verdict"] != "review" {
		delete(own, "request")
	}
	return c.record("decision", nil, own, changes)
}

func (c call) route(route string) call { return c.decide(object{"route": route}) }

var (
	ofRequest = []string{"run", "request", "action_hash"}
	ofUse     = []string{"run", "request", "action_hash", "call"}
	ofCall    = []string{"run", "call"}
)

func (c call) expiry() string { return stamp(c.story.clock.Add(10 * time.Minute)) }

func (c call) ask(changes ...object) call {
	return c.record("request", ofRequest, object{"expires": c.expiry()}, changes)
}

// queue is a review that opens a request.
func (c call) queue() call { return c.route("queued").ask() }

func (c call) answer(answer string, changes ...object) call {
	return c.record("answer", ofRequest, object{"answer": answer, "by": "operator", "expires": c.expiry()}, changes)
}

func (c call) use(changes ...object) call {
	return c.record("use", ofUse, object{"by": "operator"}, changes)
}

// grant is a review that passes on an operator's grant.
func (c call) grant() call { return c.route("granted").use() }

// reply is an answer at the agent's own prompt.
func (c call) reply(answer string) call {
	return c.record("answer", ofUse, object{"answer": answer, "by": "agent-prompt"}, nil)
}

// accept is a yes at that prompt, and its use.
func (c call) accept() call { return c.reply("once").use(object{"by": "agent-prompt"}) }

func (c call) close() call { return c.record("close", ofRequest, object{"why": "expired"}, nil) }

// continues is the second half of a call that the agent announces twice.
func (c call) continues(parent call) call {
	return c.decide(object{"route": "continued", "parent": parent.members["call"]})
}

func (c call) execute(changes ...object) call {
	return c.record("execution", []string{"run", "call", "action_hash", "boxed"}, object{"program": "/bin/sh"}, changes)
}

func (c call) exit() call { return c.record("exit", ofCall, object{"exit_code": 0}, nil) }

func (c call) result(changes ...object) call {
	return c.record("result", ofCall, object{"status": "ok"}, changes)
}

func (c call) finds(findings ...string) call {
	c.story.finds(findings...)
	return c
}
