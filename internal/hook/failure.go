package hook

import (
	"errors"
	"strings"
)

// Failure is the response for a call that Writ could not decide. Before a tool
// runs it refuses in every way at once, since each alone has been seen to fail
// open. At any other event it only complains, or the agent could never stop.
func Failure(agent, event string, cause error) Response {
	if event == "start" || event == "prompt" || event == "post" || event == "stop" {
		return Response{Signal: Answered, Exit: 1, Stderr: []byte("Writ could not record this event: " + printable(cause.Error()) + "\n")}
	}
	reason := "Writ refused this call because it could not decide it: " + printable(cause.Error()) + "."
	if !errors.Is(cause, ErrTooLarge) {
		reason += " Tell the user. `writ doctor` shows what is wrong, `writ stop` restarts the daemon, and `writ uninstall` takes the hooks out."
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(reason)
	return Response{
		Signal: Answered,
		Exit:   2,
		Stdout: []byte(strings.ReplaceAll(refusal(agent), "REASON", quoted) + "\n"),
		Stderr: []byte(reason + "\n"),
	}
}

// refusal is an agent's own word for no. Some let a call run on any other JSON, whatever the exit status.
func refusal(agent string) string {
	switch agent {
	case "gemini":
		return `{"decision":"deny","reason":"REASON"}`
	case "copilot":
		return `{"permissionDecision":"deny","permissionDecisionReason":"REASON"}`
	case "cursor":
		return `{"permission":"deny","user_message":"REASON","agent_message":"REASON"}`
	case "opencode", "generic":
		return `{"decision":"deny","message":"REASON"}`
	}
	return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"REASON"}}`
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || 0x7f <= r && r < 0xa0 {
			return ' '
		}
		return r
	}, text)
}
