package protocol

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
)

// ExitBlock is the exit status with which a hook stops a tool call.
const ExitBlock = 2

// NotACommand is the reason for refusing a call that cannot be rewritten.
const NotACommand = "Writ cannot run this call through its execution edge, as it is not a shell command."

// hookOutput is the answer that Claude Code and Codex both read. Codex takes a
// key that it does not know for a failed hook.
type hookOutput struct {
	EventName string `json:"hookEventName"`
	Decision  string `json:"permissionDecision,omitempty"`
	Reason    string `json:"permissionDecisionReason,omitempty"`
	Context   string `json:"additionalContext,omitempty"`

	Input map[string]jsontext.Value `json:"updatedInput,omitempty"`
}

func (output hookOutput) reply() agent.Reply {
	return Print(map[string]hookOutput{"hookSpecificOutput": output})
}

// Print is the reply that is one line of JSON.
func Print(output any) agent.Reply {
	// Marshalling cannot fail: these are strings and parsed values, and invalid text is tolerated.
	line, _ := json.Marshal(output, LenientText, json.Deterministic(true))
	return agent.Reply{Stdout: append(line, '\n')}
}

// Decide answers a call with one of the words allow, ask and deny.
func Decide(decision, reason string) agent.Reply {
	return hookOutput{EventName: "PreToolUse", Decision: decision, Reason: reason}.reply()
}

// Rewrite replaces a shell tool's command, and keeps the rest of its input.
func Rewrite(to agent.Message, decision string, answer agent.Answer) agent.Reply {
	output := hookOutput{EventName: "PreToolUse", Decision: decision}
	if decision != "" {
		output.Reason = answer.Text
	}
	if json.Unmarshal(to.Raw, &output.Input, LenientText) != nil {
		return Refuse(NotACommand)
	}
	output.Input["command"], _ = json.Marshal(answer.Command, LenientText)
	return output.reply()
}

// Refuse says no in both ways, so that it holds even if a shell's start-up file
// has written to standard output. Codex ignores a refusal that gives no reason.
func Refuse(reason string) agent.Reply {
	if strings.TrimSpace(reason) == "" {
		reason = "Writ refused this call."
	}
	reply := Decide("deny", reason)
	reply.Stderr = []byte(strings.ToValidUTF8(reason, "\uFFFD") + "\n")
	reply.Exit = ExitBlock
	return reply
}

// contextEvents names the events at which text can be passed on to the model.
var contextEvents = map[agent.Event]string{agent.Start: "SessionStart", agent.Post: "PostToolUse"}

// Tell passes text on at any event but Pre. At a stop the only way is to refuse the stop.
func Tell(event agent.Event, text string) agent.Reply {
	if event != agent.Stop || text == "" {
		return AddContext(contextEvents[event], text)
	}
	return Print(map[string]string{"decision": "block", "reason": text})
}

// AddContext passes text on to the model, at the event that the agent calls eventName.
func AddContext(eventName, text string) agent.Reply {
	if eventName == "" || text == "" {
		return agent.Reply{}
	}
	return hookOutput{EventName: eventName, Context: text}.reply()
}
