package agent

import "errors"

// gemini is the adapter for Gemini CLI.
type gemini struct{}

func (gemini) Name() string { return "gemini" }

func (gemini) Parse(Event, []byte, Process) (Message, error) { return Message{}, errors.ErrUnsupported }

func (gemini) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }

func (gemini) Reply(_ Message, answer Answer) Reply { return refuse(answer.Text) }
