package edge

import (
	"os"
	"slices"

	"github.com/writ/writ/internal/hook"
)

// openStreams gives the command streams of the same kinds as the client's.
func (s *Session) openStreams() (err error) {
	if slices.Contains(s.Streams[:], hook.Terminal) {
		if err := s.openTerminal(); err != nil {
			return err
		}
	}
	switch s.Streams[0] {
	case hook.Terminal:
		s.input = s.terminal.master
	case hook.Null:
		s.Stdio[0], err = os.Open(os.DevNull)
	default:
		s.Stdio[0], s.input, err = os.Pipe()
	}
	if err == nil && s.Stdio[1] == nil {
		s.Stdio[1], err = s.openOutput(s.deliverAs(hook.Output))
	}
	if s.Streams[2] == hook.Merged {
		s.Stdio[2] = s.Stdio[1] // one pipe is what keeps the two in order
	} else if err == nil && s.Stdio[2] == nil {
		s.Stdio[2], err = s.openOutput(s.deliverAs(hook.Errors))
	}
	if err == nil && s.KeepsDir {
		s.Extra = make([]*os.File, 1)
		s.Extra[0], err = s.openOutput(s.lastDir.add)
	}
	for _, end := range slices.Concat(s.Stdio[:], s.Extra) {
		end.Fd() // makes it block, as programs expect
	}
	return err
}

func (s *Session) openTerminal() error {
	terminal, device, err := newTerminal(s.Manner)
	if err != nil {
		return err
	}
	for i, kind := range s.Streams {
		if kind == hook.Terminal {
			s.Stdio[i] = device
		}
	}
	screen := hook.Errors
	if s.Streams[1] == hook.Terminal {
		screen = hook.Output
	}
	s.terminal, s.outputs = terminal, append(s.outputs, newOutput(terminal.master, s.deliverAs(screen)))
	return nil
}

// openOutput returns the command's end of a new pipe.
func (s *Session) openOutput(deliver func([]byte)) (*os.File, error) {
	source, end, err := os.Pipe()
	if err == nil {
		s.outputs = append(s.outputs, newOutput(source, deliver))
	}
	return end, err
}

func (s *Session) deliverAs(kind hook.Kind) func([]byte) {
	return func(chunk []byte) {
		s.tail.add(chunk)
		s.send(kind, chunk)
	}
}

func (s *Session) closeCommandEnds() {
	for _, end := range slices.Concat(s.Stdio[:], s.Extra) {
		_ = end.Close() // some are nil, and some the same
	}
}

func (s *Session) closeOwnEnds() {
	_ = s.input.Close()
	for _, output := range s.outputs {
		_ = output.source.Close()
	}
}
