package hook

import (
	"errors"
	"strings"
)

// Failure is the response for a call that Writ could not decide. Before a tool
// runs it refuses in every way at once, since each alone has been seen to fail
// open. At any other event it only complains, or the agent could never stop.
func Failure(event string, cause error) Response {
	if event == "start" || event == "prompt" || event == "post" || event == "stop" {
		return Response{Signal: Answered, Exit: 1, Stderr: []byte("Writ could not record this event: " + printable(cause.Error()) + "\n")}
	}
	reason := "Writ refused this call because it could not decide it: " + printable(cause.Error()) + "."
	if !errors.Is(cause, ErrTooLarge) {
		reason += " Tell the user. `writ status` shows what is wrong, `writ stop` restarts the daemon, and `writ uninstall` takes the hooks out."
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(reason)
	return Response{
		Signal: Answered,
		Exit:   2,
		Stdout: []byte(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"` + quoted + "\"}}\n"),
		Stderr: []byte(reason + "\n"),
	}
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || 0x7f <= r && r < 0xa0 {
			return ' '
		}
		return r
	}, text)
}
