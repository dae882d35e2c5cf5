//go:build unix

package adapters

import (
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/claude"
	"github.com/writ/writ/internal/agent/codex"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/guard/action"
)

func TestReply(t *testing.T) {
	type reply struct {
		stdout, stderr string
		exit           int
	}
	decision := func(word, reason string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"` + word + `","permissionDecisionReason":"` + reason + `"}}` + "\n"
	}
	refusal := func(reason string) reply { return reply{decision("deny", reason), reason + "\n", 2} }
	context := func(event string) reply {
		return reply{stdout: `{"hookSpecificOutput":{"hookEventName":"` + event + `","additionalContext":"why"}}` + "\n"}
	}
	pre, silence := agent.Message{Event: agent.Pre}, reply{}
	sentBack := reply{stdout: `{"decision":"block","reason":"why"}` + "\n"}

	for name, test := range map[string]struct {
		to            agent.Message
		answer        agent.Answer
		claude, codex reply
	}{
		"refuse":       {pre, agent.Answer{Decision: agent.Refuse, Text: "why"}, refusal("why"), refusal("why")},
		"no answer":    {pre, agent.Answer{}, refusal("Writ refused this call."), refusal("Writ refused this call.")},
		"bad text":     {pre, agent.Answer{Decision: agent.Refuse, Text: "a\xff"}, refusal("a\uFFFD"), refusal("a\uFFFD")},
		"bad decision": {pre, agent.Answer{Decision: 99, Text: "why"}, refusal("why"), refusal("why")},
		"abstain":      {pre, agent.Answer{Decision: agent.Abstain, Text: "why"}, silence, silence},
		"permit":       {pre, agent.Answer{Decision: agent.Permit, Text: "why"}, reply{stdout: decision("allow", "why")}, silence},
		"permit inert": {agent.Message{Event: agent.Pre, Action: action.Action{Op: action.Inert{}}}, agent.Answer{Decision: agent.Permit, Text: "why"}, silence, silence},
		"ask":          {pre, agent.Answer{Decision: agent.Ask, Text: "why"}, reply{stdout: decision("ask", "why")}, refusal("why")},
		"start":        {agent.Message{Event: agent.Start}, agent.Answer{Text: "why"}, context("SessionStart"), context("SessionStart")},
		"quiet post":   {agent.Message{Event: agent.Post}, agent.Answer{}, silence, silence},
		"failed post":  {agent.Message{Event: agent.Post, Result: agent.Result{Status: "failed"}}, agent.Answer{Text: "why"}, context("PostToolUseFailure"), context("PostToolUse")},
		"stop":         {agent.Message{Event: agent.Stop}, agent.Answer{}, silence, silence},
		"sent back":    {agent.Message{Event: agent.Stop}, agent.Answer{Text: "why"}, sentBack, sentBack},
	} {
		for client, want := range map[agent.Client]reply{claude.Client{}: test.claude, codex.Client{}: test.codex} {
			r := client.Reply(test.to, test.answer)
			if got := (reply{string(r.Stdout), string(r.Stderr), r.Exit}); got != want {
				t.Errorf("%s, %s:\ngot  %+v\nwant %+v", client.Name(), name, got, want)
			}
		}
	}
}

func TestReplyRewritesOnlyTheCommand(t *testing.T) {
	to := agent.Message{Event: agent.Pre, Raw: []byte(`{"timeout":5,"command":"ls"}`)}
	const start, end = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`, `"updatedInput":{"command":"edge 'ls'","timeout":5}}}` + "\n"
	for _, test := range []struct {
		client   agent.Client
		decision agent.Decision
		want     string
	}{
		{claude.Client{}, agent.Permit, `"permissionDecision":"allow","permissionDecisionReason":"why",`},
		{claude.Client{}, agent.Ask, `"permissionDecision":"ask","permissionDecisionReason":"why",`},
		{claude.Client{}, agent.Abstain, ``},
		{codex.Client{}, agent.Permit, `"permissionDecision":"allow",`},
		{codex.Client{}, agent.Abstain, `"permissionDecision":"allow",`},
	} {
		answer := agent.Answer{Decision: test.decision, Text: "why", Command: "edge 'ls'"}
		if got := test.client.Reply(to, answer); string(got.Stdout) != start+test.want+end {
			t.Errorf("%s, %v: got %s", test.client.Name(), test.decision, got.Stdout)
		}
		if got := test.client.Reply(agent.Message{Event: agent.Pre}, answer); got.Exit != protocol.ExitBlock {
			t.Errorf("%s did not refuse a call that it could not rewrite", test.client.Name())
		}
	}
	if got := (codex.Client{}).Reply(to, agent.Answer{Decision: agent.Ask, Command: "edge 'ls'"}); got.Exit != protocol.ExitBlock {
		t.Errorf("Codex cannot ask, yet got %s", got.Stdout)
	}
}
