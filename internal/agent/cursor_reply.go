package agent

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const cursorFolderNote = "Under Writ, cd does not last from one shell command to the next. " +
	"A command starts in the workspace root unless you give its working directory, as an absolute path."

type cursorOutput struct {
	Permission string `json:"permission,omitempty"`
	// The documentation sends the second to the model, and users report that only the first gets there.
	UserMessage  string `json:"user_message,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	Context      string `json:"additional_context,omitempty"`
	FollowUp     string `json:"followup_message,omitempty"`

	Input map[string]jsontext.Value `json:"updated_input,omitempty"`
}

func (output cursorOutput) reply() Reply {
	// Marshalling cannot fail: these are strings and parsed values, and invalid text is tolerated.
	line, _ := json.Marshal(output, lenientText, json.Deterministic(true))
	return Reply{Stdout: append(line, '\n')}
}

// Reply always prints an object, since under failClosed silence is a failure.
// It never says "ask", on which Cursor runs the call.
func (cursor) Reply(to Message, answer Answer) Reply {
	switch to.Event {
	case Pre:
		return cursorVerdict(to, answer)
	case Start:
		return cursorOutput{Context: strings.TrimSpace(cursorFolderNote + "\n\n" + answer.Text)}.reply()
	case Post:
		return cursorOutput{Context: answer.Text}.reply()
	case Stop:
		return cursorOutput{FollowUp: answer.Text}.reply()
	default:
		return cursorOutput{}.reply()
	}
}

func cursorVerdict(to Message, answer Answer) Reply {
	output := cursorOutput{Permission: "allow"}
	switch {
	case answer.Decision != Abstain && answer.Decision != Permit:
		return cursorRefusal(answer.Text)
	case to.input == nil && answer.Command == "":
		return output.reply()
	case json.Unmarshal(to.input, &output.Input, lenientText) != nil:
		return cursorRefusal(notACommand)
	case answer.Command != "":
		output.Input["command"], _ = json.Marshal(answer.Command, lenientText)
	}
	// Cursor's shell stays where the last command left it, and the payload does
	// not say where that is. So the command is sent to the folder in which it was judged.
	output.Input["cwd"], _ = json.Marshal(to.Action.Dir, lenientText)
	if _, documented := output.Input["working_directory"]; documented {
		output.Input["working_directory"] = output.Input["cwd"]
	}
	return output.reply()
}

func cursorRefusal(reason string) Reply {
	reply := refuse(reason)
	reason = strings.TrimSpace(string(reply.Stderr))
	reply.Stdout = cursorOutput{Permission: "deny", UserMessage: reason, AgentMessage: reason}.reply().Stdout
	return reply
}
