package agent

import "errors"

// generic is the adapter for a home-made agent.
type generic struct{}

func (generic) Name() string { return "generic" }

func (generic) Parse(Event, []byte, Process) (Message, error) {
	return Message{}, errors.ErrUnsupported
}

func (generic) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }

func (generic) Reply(_ Message, answer Answer) Reply { return refuse(answer.Text) }
