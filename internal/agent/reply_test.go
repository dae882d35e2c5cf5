//go:build unix

package agent

import (
	"testing"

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
	pre, silence := Message{Event: Pre}, reply{}
	sentBack := reply{stdout: `{"decision":"block","reason":"why"}` + "\n"}

	for name, test := range map[string]struct {
		to            Message
		answer        Answer
		claude, codex reply
	}{
		"refuse":       {pre, Answer{Decision: Refuse, Text: "why"}, refusal("why"), refusal("why")},
		"no answer":    {pre, Answer{}, refusal("Writ refused this call."), refusal("Writ refused this call.")},
		"bad text":     {pre, Answer{Decision: Refuse, Text: "a\xff"}, refusal("a\uFFFD"), refusal("a\uFFFD")},
		"bad decision": {pre, Answer{Decision: 99, Text: "why"}, refusal("why"), refusal("why")},
		"abstain":      {pre, Answer{Decision: Abstain, Text: "why"}, silence, silence},
		"permit":       {pre, Answer{Decision: Permit, Text: "why"}, reply{stdout: decision("allow", "why")}, silence},
		"permit inert": {Message{Event: Pre, Action: action.Action{Op: action.Inert{}}}, Answer{Decision: Permit, Text: "why"}, silence, silence},
		"ask":          {pre, Answer{Decision: Ask, Text: "why"}, reply{stdout: decision("ask", "why")}, refusal("why")},
		"start":        {Message{Event: Start}, Answer{Text: "why"}, context("SessionStart"), context("SessionStart")},
		"quiet post":   {Message{Event: Post}, Answer{}, silence, silence},
		"failed post":  {Message{Event: Post, Result: Result{Status: "failed"}}, Answer{Text: "why"}, context("PostToolUseFailure"), context("PostToolUse")},
		"stop":         {Message{Event: Stop}, Answer{}, silence, silence},
		"sent back":    {Message{Event: Stop}, Answer{Text: "why"}, sentBack, sentBack},
	} {
		for client, want := range map[Client]reply{claude{}: test.claude, codex{}: test.codex} {
			r := client.Reply(test.to, test.answer)
			if got := (reply{string(r.Stdout), string(r.Stderr), r.Exit}); got != want {
				t.Errorf("%s, %s:\ngot  %+v\nwant %+v", client.Name(), name, got, want)
			}
		}
	}
}

func TestReplyRewritesOnlyTheCommand(t *testing.T) {
	to := Message{Event: Pre, input: []byte(`{"timeout":5,"command":"ls"}`)}
	const start, end = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`, `"updatedInput":{"command":"edge 'ls'","timeout":5}}}` + "\n"
	for _, test := range []struct {
		client   Client
		decision Decision
		want     string
	}{
		{claude{}, Permit, `"permissionDecision":"allow","permissionDecisionReason":"why",`},
		{claude{}, Ask, `"permissionDecision":"ask","permissionDecisionReason":"why",`},
		{claude{}, Abstain, ``},
		{codex{}, Permit, `"permissionDecision":"allow",`},
		{codex{}, Abstain, `"permissionDecision":"allow",`},
	} {
		answer := Answer{Decision: test.decision, Text: "why", Command: "edge 'ls'"}
		if got := test.client.Reply(to, answer); string(got.Stdout) != start+test.want+end {
			t.Errorf("%s, %v: got %s", test.client.Name(), test.decision, got.Stdout)
		}
		if got := test.client.Reply(Message{Event: Pre}, answer); got.Exit != exitBlock {
			t.Errorf("%s did not refuse a call that it could not rewrite", test.client.Name())
		}
	}
	if got := (codex{}).Reply(to, Answer{Decision: Ask, Command: "edge 'ls'"}); got.Exit != exitBlock {
		t.Errorf("Codex cannot ask, yet got %s", got.Stdout)
	}
}

func TestAWaiverAnswersOnePromptOfOneRun(t *testing.T) {
	var waivers Waivers
	waived := func(run, tool, command string) bool {
		payload := `{"hook_event_name":"PermissionRequest","cwd":"/app","session_id":"` + run + `","tool_name":"` + tool + `","tool_input":{"command":"` + command + `"}}`
		m, err := claude{}.Parse(Prompt, []byte(payload), Process{})
		if err != nil {
			t.Fatal(err)
		}
		return claude{}.Reply(m, waivers.Answer(m)).Stdout != nil
	}
	waivers.Add("run", "edge ls")
	waivers.Add("ended", "edge ls")
	waivers.Forget("ended")
	if waived("ended", "Bash", "edge ls") || waived("run", "Bash", "edge ls; id") || waived("run", "Write", "edge ls") {
		t.Error("another prompt was answered")
	}
	if !waived("run", "Bash", "edge ls") || waived("run", "Bash", "edge ls") {
		t.Error("want the prompt answered once")
	}
}
