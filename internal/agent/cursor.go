package agent

import "errors"

// cursor is the adapter for Cursor.
type cursor struct{}

func (cursor) Name() string { return "cursor" }

func (cursor) Parse(Event, []byte, Process) (Message, error) { return Message{}, errors.ErrUnsupported }

func (cursor) Objects(Message, Process, []string) (Decision, string) { return Abstain, "" }

func (cursor) Reply(_ Message, answer Answer) Reply { return refuse(answer.Text) }
