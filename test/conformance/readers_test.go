//go:build unix

package conformance

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/writtest"
)

// A fate is what a client does with a call.
type fate string

// Writ must never bring about the last three.
const (
	runs      fate = "runs"
	blocked   fate = "is blocked"
	prompts   fate = "is put to the user"
	hangs     fate = "hangs"
	overrides fate = "runs in spite of the user's own rules"
	failsOpen fate = "runs, unless a failed hook is set to block"
)

type outcome struct {
	fate    fate
	text    string // what the model or the user is told
	command string // what runs in place of the proposed command
}

// An object is a reply's JSON. It is nil if there is anything else in the output.
type object map[string]any

func objectIn(output string) (o object) {
	if json.Unmarshal([]byte(output), &o) != nil {
		return nil
	}
	return o
}

func (o object) at(name string) object {
	inner, _ := o[name].(map[string]any)
	return inner
}

func (o object) text(name string) string {
	text, _ := o[name].(string)
	return text
}

func (o object) hasOnly(names ...string) bool {
	for name := range o {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return true
}

func claudeVerdict(out writtest.Output) outcome {
	reply := objectIn(out.Stdout)
	answer := reply.at("hookSpecificOutput")
	reason, command := answer.text("permissionDecisionReason"), answer.at("updatedInput").text("command")
	switch decision := answer.text("permissionDecision"); {
	case decision == "deny" || out.Exit == 2:
		return outcome{fate: blocked, text: cmp.Or(reason, out.Stderr)}
	case out.Exit != 0, out.Stdout != "" && reply == nil, !slices.Contains([]string{"", "allow", "ask"}, decision):
		return outcome{fate: failsOpen}
	case decision == "ask":
		return outcome{prompts, reason, command}
	}
	return outcome{fate: runs, command: command}
}

// codexVerdict is strict: whatever is not exactly one of its answers is a failed hook.
func codexVerdict(out writtest.Output) outcome {
	reply := objectIn(out.Stdout)
	answer := reply.at("hookSpecificOutput")
	reason, command := answer.text("permissionDecisionReason"), answer.at("updatedInput").text("command")
	switch decision := answer.text("permissionDecision"); {
	case out.Exit == 2 && strings.TrimSpace(out.Stderr) != "":
		return outcome{fate: blocked, text: out.Stderr}
	case out.Exit != 0, out.Stdout != "" && reply == nil, !reply.hasOnly("hookSpecificOutput"),
		!answer.hasOnly("hookEventName", "permissionDecision", "permissionDecisionReason", "updatedInput"):
	case decision == "deny" && reason != "":
		return outcome{fate: blocked, text: reason}
	case decision == "allow" && command != "", decision == "" && command == "":
		return outcome{fate: runs, command: command}
	}
	return outcome{fate: failsOpen}
}

// geminiVerdict lets JSON decide whatever the exit status, and nothing in its payload shows a terminal to ask at.
func geminiVerdict(out writtest.Output) outcome {
	text := strings.TrimSpace(cmp.Or(out.Stdout, out.Stderr))
	reply := objectIn(text)
	switch decision := reply.text("decision"); {
	case decision == "deny" || decision == "block":
		return outcome{fate: blocked, text: reply.text("reason")}
	case decision == "ask":
		return outcome{fate: hangs}
	case reply == nil && text != "" && out.Exit >= 2:
		return outcome{fate: blocked, text: text}
	case out.Exit != 0, reply == nil && text != "", decision != "" && decision != "allow":
		return outcome{fate: failsOpen}
	}
	return outcome{fate: runs, command: reply.at("hookSpecificOutput").at("tool_input").text("command")}
}

// copilotVerdict reads only the flat answer, which holds in both of its formats. Error output never reaches the model.
func copilotVerdict(out writtest.Output) outcome {
	reply := objectIn(out.Stdout)
	reason, command := reply.text("permissionDecisionReason"), reply.at("modifiedArgs").text("command")
	switch decision := reply.text("permissionDecision"); {
	case decision == "deny" || out.Exit != 0:
		return outcome{fate: blocked, text: reason}
	case decision == "ask":
		return outcome{prompts, reason, command}
	case decision == "allow" && command == "": // no rule would match a rewrite anyway
		return outcome{fate: overrides}
	case out.Stdout != "" && reply == nil, reply["hookSpecificOutput"] != nil, decision != "" && decision != "allow":
		return outcome{fate: failsOpen}
	}
	return outcome{fate: runs, command: command}
}

// cursorVerdict counts silence as a failure, and "ask" as no answer.
func cursorVerdict(out writtest.Output) outcome {
	reply := objectIn(out.Stdout)
	switch permission := reply.text("permission"); {
	case out.Exit == 2, out.Exit == 0 && permission == "deny":
		return outcome{fate: blocked, text: reply.text("user_message")}
	case out.Exit == 0 && permission == "allow":
		return outcome{fate: runs, command: reply.at("updated_input").text("command")}
	}
	return outcome{fate: failsOpen}
}

func genericVerdict(out writtest.Output) outcome {
	reply := objectIn(out.Stdout)
	if out.Exit == 0 && reply.text("decision") == "allow" {
		return outcome{fate: runs}
	} else if out.Exit == 0 && reply.text("decision") == "replace" {
		return outcome{fate: runs, command: reply.text("command")}
	}
	return outcome{fate: blocked, text: reply.text("message")}
}

func member(name string) func(writtest.Output) string {
	return func(out writtest.Output) string { return objectIn(out.Stdout).text(name) }
}

func nestedContext(out writtest.Output) string {
	return objectIn(out.Stdout).at("hookSpecificOutput").text("additionalContext")
}

func blockOnly(out writtest.Output) string {
	if reply := objectIn(out.Stdout); reply.text("decision") == "block" || reply.text("decision") == "deny" {
		return cmp.Or(reply.text("reason"), "no reason")
	}
	return ""
}

func blockOrExit2(out writtest.Output) string {
	if out.Exit == 2 {
		return cmp.Or(out.Stderr, "no reason")
	}
	return blockOnly(out)
}

func genericSendback(out writtest.Output) string {
	if reply := objectIn(out.Stdout); reply.text("decision") == "continue" {
		return cmp.Or(reply.text("message"), "no reason")
	}
	return ""
}

// A reader that blocked too readily would let an adapter pass that the real client runs straight through.
func TestTheReadersFailOpenWhereTheClientsWereSeenTo(t *testing.T) {
	const nested = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"No."}}`
	denials := map[string]string{
		"claude": nested, "codex": nested, "gemini": `{"decision":"deny","reason":"No."}`,
		"copilot": `{"permissionDecision":"deny","permissionDecisionReason":"No."}`,
	}
	for name, deny := range denials {
		for blocks, outputs := range map[string][]writtest.Output{
			"": {
				{}, {Stdout: "No."}, {Stdout: "Welcome\n" + deny}, {Stdout: deny[:len(deny)-1]}, {Stdout: strings.Replace(deny, "deny", "never", 1)},
			},
			"claude codex gemini copilot": {
				{Stdout: deny}, {Stderr: "No.", Exit: 2}, {Stdout: deny, Stderr: "No.", Exit: 2}, {Stdout: "Welcome\n" + deny, Stderr: "No.", Exit: 2},
			},
			"claude gemini copilot": {{Stdout: deny, Exit: 1}, {Stdout: strings.Replace(deny, "No.", "", 1)}, {Stdout: `{"extra":1,` + deny[1:]}},
			"claude copilot":        {{Exit: 2}},
			"gemini copilot":        {{Stderr: "No.", Exit: 3}},
			"copilot":               {{Stderr: "No.", Exit: 1}, {Exit: -1}},
		} {
			for _, out := range outputs {
				if got := clients[name].verdict(out).fate; (got == blocked) != strings.Contains(blocks, name) {
					t.Errorf("%s, %+v: the call %s", name, out, got)
				}
			}
		}
	}
}
