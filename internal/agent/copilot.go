package agent

import "errors"

// copilot is the adapter for Copilot CLI.
type copilot struct{}

func (copilot) Name() string { return "copilot" }

func (copilot) Parse(Event, []byte, Process) (Message, error) {
	return Message{}, errors.ErrUnsupported
}

func (copilot) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }

func (copilot) Reply(_ Message, answer Answer) Reply { return refuse(answer.Text) }
