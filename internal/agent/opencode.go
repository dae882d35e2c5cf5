package agent

import "errors"

// opencode is the adapter for OpenCode.
type opencode struct{}

func (opencode) Name() string { return "opencode" }

func (opencode) Parse(Event, []byte, Process) (Message, error) {
	return Message{}, errors.ErrUnsupported
}

func (opencode) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }

func (opencode) Reply(_ Message, answer Answer) Reply { return refuse(answer.Text) }
