package cursor

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

const folderNote = "Under Writ, cd does not last from one shell command to the next. " +
	"A command starts in the workspace root unless you give its working directory, as an absolute path."

type hookOutput struct {
	Permission string `json:"permission,omitempty"`
	// The documentation sends the second to the model, and users report that only the first gets there.
	UserMessage  string `json:"user_message,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	Context      string `json:"additional_context,omitempty"`
	FollowUp     string `json:"followup_message,omitempty"`

	Input map[string]jsontext.Value `json:"updated_input,omitempty"`
}

// Reply always prints an object, since under failClosed silence is a failure.
// It never says "ask", on which Cursor runs the call.
func (Client) Reply(to agent.Message, answer agent.Answer) agent.Reply {
	switch to.Event {
	case agent.Pre:
		return decide(to, answer)
	case agent.Start:
		return protocol.Print(hookOutput{Context: strings.TrimSpace(folderNote + "\n\n" + answer.Text)})
	case agent.Post:
		return protocol.Print(hookOutput{Context: answer.Text})
	case agent.Stop:
		return protocol.Print(hookOutput{FollowUp: answer.Text})
	default:
		return protocol.Print(hookOutput{})
	}
}

func decide(to agent.Message, answer agent.Answer) agent.Reply {
	output := hookOutput{Permission: "allow"}
	switch {
	case answer.Decision != agent.Abstain && answer.Decision != agent.Permit:
		return refusal(answer.Text)
	case to.Raw == nil && answer.Command == "":
		return protocol.Print(output)
	case json.Unmarshal(to.Raw, &output.Input, protocol.LenientText) != nil:
		return refusal(protocol.NotACommand)
	case answer.Command != "":
		output.Input["command"], _ = json.Marshal(answer.Command, protocol.LenientText)
	}
	// Cursor's shell stays where the last command left it, and the payload does
	// not say where that is. So the command is sent to the folder in which it was judged.
	output.Input["cwd"], _ = json.Marshal(to.Action.Dir, protocol.LenientText)
	if _, documented := output.Input["working_directory"]; documented {
		output.Input["working_directory"] = output.Input["cwd"]
	}
	return protocol.Print(output)
}

func refusal(reason string) agent.Reply {
	reply := protocol.Refuse(reason)
	reason = strings.TrimSpace(string(reply.Stderr))
	reply.Stdout = protocol.Print(hookOutput{Permission: "deny", UserMessage: reason, AgentMessage: reason}).Stdout
	return reply
}
