package agent

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// exitBlock is the exit status with which a hook stops a tool call.
const exitBlock = 2

const notACommand = "Writ cannot run this call through its execution edge, as it is not a shell command."

// hookOutput is the answer that Claude Code and Codex both read. Codex takes a
// key that it does not know for a failed hook.
type hookOutput struct {
	EventName string `json:"hookEventName"`
	Decision  string `json:"permissionDecision,omitempty"`
	Reason    string `json:"permissionDecisionReason,omitempty"`
	Context   string `json:"additionalContext,omitempty"`

	Input map[string]jsontext.Value `json:"updatedInput,omitempty"`
}

func (output hookOutput) reply() Reply {
	// Marshalling cannot fail: these are strings and parsed values, and invalid text is tolerated.
	line, _ := json.Marshal(map[string]hookOutput{"hookSpecificOutput": output}, lenientText, json.Deterministic(true))
	return Reply{Stdout: append(line, '\n')}
}

func decide(decision, reason string) Reply {
	return hookOutput{EventName: "PreToolUse", Decision: decision, Reason: reason}.reply()
}

// rewrite replaces a shell tool's command, and keeps the rest of its input.
func rewrite(to Message, decision string, answer Answer) Reply {
	output := hookOutput{EventName: "PreToolUse", Decision: decision}
	if decision != "" {
		output.Reason = answer.Text
	}
	if json.Unmarshal(to.input, &output.Input, lenientText) != nil {
		return refuse(notACommand)
	}
	output.Input["command"], _ = json.Marshal(answer.Command, lenientText)
	return output.reply()
}

// refuse says no in both ways, so that it holds even if a shell's start-up file
// has written to standard output. Codex ignores a refusal that gives no reason.
func refuse(reason string) Reply {
	if strings.TrimSpace(reason) == "" {
		reason = "Writ refused this call."
	}
	reply := decide("deny", reason)
	reply.Stderr = []byte(strings.ToValidUTF8(reason, "\uFFFD") + "\n")
	reply.Exit = exitBlock
	return reply
}

// contextEvents names the events at which text can be passed on to the model.
var contextEvents = map[Event]string{Start: "SessionStart", Post: "PostToolUse"}

// tell passes text on at any event but Pre. At a stop the only way is to refuse the stop.
func tell(event Event, text string) Reply {
	if event != Stop || text == "" {
		return addContext(contextEvents[event], text)
	}
	line, _ := json.Marshal(map[string]string{"decision": "block", "reason": text}, lenientText, json.Deterministic(true))
	return Reply{Stdout: append(line, '\n')}
}

func addContext(eventName, text string) Reply {
	if eventName == "" || text == "" {
		return Reply{}
	}
	return hookOutput{EventName: eventName, Context: text}.reply()
}
