package edge

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/writ/writ/internal/hook"
)

// tailSize holds the lines in which a failing program says why, and any path.
const tailSize = 8 << 10

// A Session is one call, with the streams and signals of its client.
type Session struct {
	Call

	// Give these to the command, then call Started. They are pipes, the null
	// device or a new terminal, and so lead to nothing of the client's.
	Stdio [3]*os.File
	Extra []*os.File // from descriptor 3

	// Signals are for the command's process group. SIGKILL comes if the client
	// dies. The channel is never closed.
	Signals <-chan os.Signal

	signals chan os.Signal
	conn    io.ReadWriter
	sending sync.Mutex

	input    *os.File // nil if the command has none
	inputs   chan []byte
	terminal *terminal // nil likewise
	outputs  []*output
	tail     tail
	lastDir  tail

	started  bool
	finished atomic.Bool
}

func newSession(conn io.ReadWriter, call Call) (*Session, error) {
	if err := supported(); err != nil {
		return nil, err
	}
	s := &Session{Call: call, conn: conn, signals: make(chan os.Signal, 16), inputs: make(chan []byte, 1)}
	s.Signals = s.signals
	if err := s.openStreams(); err != nil {
		s.closeCommandEnds()
		s.closeOwnEnds()
		return nil, err
	}
	return s, nil
}

// Started says that the command holds its streams, and starts to relay them.
func (s *Session) Started() {
	s.started = true
	s.closeCommandEnds()
	s.send(hook.Started, nil)
	for _, output := range s.outputs {
		go output.relay()
	}
}

// Say writes a line to the client's error output.
func (s *Session) Say(line string) {
	if s.started && s.terminal != nil && s.terminal.inCharge {
		line += "\r"
	}
	s.send(hook.Errors, []byte(line+"\n"))
}

// Tail returns the end of the output. Call it only once the command has ended:
// what is said afterwards then follows all that the command wrote.
func (s *Session) Tail() []byte {
	if !s.started {
		return nil
	}
	for _, output := range s.outputs {
		output.windUp()
	}
	for _, output := range s.outputs {
		<-output.relayed
	}
	return s.tail.bytes()
}

// Finish ends the client with an exit code, or by a signal if that is not zero.
// Jobs that the command left behind live on, and what they write is dropped.
func (s *Session) Finish(code, signal int) {
	s.Tail()
	if s.finished.Swap(true) {
		return
	}
	if !s.started {
		s.closeCommandEnds()
		s.closeOwnEnds()
	} else if s.input != nil && s.Streams[0] != hook.Terminal {
		_ = s.input.Close()
	}
	if dir := strings.TrimSuffix(string(s.lastDir.bytes()), "\n"); filepath.IsAbs(dir) {
		s.send(hook.LastDir, []byte(dir))
	}
	if signal != 0 {
		s.send(hook.Killed, []byte{byte(signal)})
	} else {
		s.send(hook.Exited, []byte{byte(code)})
	}
}

func (s *Session) send(kind hook.Kind, data []byte) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = hook.Packet{Kind: kind, Data: data}.Send(s.conn) // listen meets the same fault
}

// listen acts on what the client sends, until it goes away.
func (s *Session) listen(hungUp func()) {
	defer close(s.inputs)
	go s.feed()
	for {
		packet, err := hook.ReadPacket(s.conn)
		if s.finished.Load() {
			return
		}
		switch {
		case err != nil:
			s.signal(syscall.SIGKILL)
			hungUp()
			return
		case packet.Kind == hook.Signalled:
			s.signal(syscall.Signal(packet.Data[0]))
		case packet.Kind == hook.Resized && s.terminal != nil:
			s.terminal.resize(hook.DecodeWindow(packet.Data), s.signal)
		case packet.Kind == hook.Input:
			select {
			case s.inputs <- packet.Data:
			default: // it was not asked for
			}
		}
	}
}

// signal never waits. If nobody is reading, the oldest signal gives way.
func (s *Session) signal(signal os.Signal) {
	for {
		select {
		case s.signals <- signal:
			return
		default:
		}
		select {
		case <-s.signals:
		default:
		}
	}
}

// feed gives the command its input, asking for one chunk at a time.
func (s *Session) feed() {
	if s.input == nil {
		return
	}
	s.send(hook.WantInput, nil)
	for chunk := range s.inputs {
		var err error
		switch {
		case s.Streams[0] == hook.Terminal:
			err = s.terminal.press(chunk, s.signal)
		case len(chunk) == 0:
			err = s.input.Close()
		default:
			_, err = s.input.Write(chunk)
		}
		if err != nil || len(chunk) == 0 {
			return
		}
		s.send(hook.WantInput, nil)
	}
}
