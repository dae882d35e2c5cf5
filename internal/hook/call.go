package hook

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
)

// Exec stands where a request names its agent, when its payload is a [Call].
const Exec = "exec"

// A Call is a command that a client asks the daemon to run.
type Call struct {
	Ticket  string   // the daemon's name for a tool call that it has decided
	Command string   // shell text, with a Ticket
	Argv    []string // from `writ run`, with no Ticket
	Dir     string
	Env     []string
	Manner

	// Placeholders may be files that exist only for as long as the client's own sandbox does.
	Placeholders []string
}

// A Manner is what a command would inherit from the client, had that run it.
type Manner struct {
	Umask    uint16
	Streams  [3]Stream
	Window   Window
	MayWrite bool // the client's own sandbox, if any, lets it write in its folder
	KeepsDir bool // the caller's shell will follow the command to its last folder
}

// A Stream is the kind of thing that a standard stream of the client is.
type Stream uint8

// The kinds of stream.
const (
	Plain    Stream = iota
	Null            // input that is the null device, which programs such as rg tell from an empty pipe
	Terminal        // all the streams of this kind share one
	Merged          // error output that goes where the output goes
)

// A Window is the size of a terminal.
type Window struct{ Rows, Columns uint16 }

// Encode returns the call as a request's payload.
func (c Call) Encode() []byte {
	manner := binary.BigEndian.AppendUint16(c.Window.Encode(), c.Umask)
	manner = append(manner, byte(c.Streams[0]), byte(c.Streams[1]), byte(c.Streams[2]), 0)
	if c.KeepsDir {
		manner[9] |= 1
	}
	if c.MayWrite {
		manner[9] |= 2
	}
	return frame([]byte(c.Ticket), []byte(c.Command), joinList(c.Argv), []byte(c.Dir), joinList(c.Env), manner, joinList(c.Placeholders))
}

// DecodeCall reads what Encode returned.
func DecodeCall(payload []byte) (Call, error) {
	f, err := readFrame(bytes.NewReader(payload))
	if err != nil || len(f) != 7 || len(f[5]) != 10 {
		return Call{}, ErrProtocol
	}
	manner := f[5]
	return Call{
		Ticket: string(f[0]), Command: string(f[1]), Argv: splitList(f[2]), Dir: string(f[3]), Env: splitList(f[4]),
		Manner: Manner{
			Window:   DecodeWindow(manner[:4]),
			Umask:    binary.BigEndian.Uint16(manner[4:]) & 0o777,
			Streams:  [3]Stream{Stream(manner[6]), Stream(manner[7]), Stream(manner[8])},
			KeepsDir: manner[9]&1 != 0,
			MayWrite: manner[9]&2 != 0,
		},
		Placeholders: splitList(f[6]),
	}, nil
}

// Encode returns the size as a packet's data.
func (w Window) Encode() []byte {
	return binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(nil, w.Rows), w.Columns)
}

// DecodeWindow reads what Encode returned, and takes anything else for no size.
func DecodeWindow(data []byte) Window {
	if len(data) != 4 {
		return Window{}
	}
	return Window{Rows: binary.BigEndian.Uint16(data), Columns: binary.BigEndian.Uint16(data[2:])}
}

func joinList(items []string) (list []byte) {
	for _, item := range items {
		list = append(append(list, item...), 0)
	}
	return list
}

func splitList(list []byte) []string {
	if len(list) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(list), "\x00"), "\x00")
}

// A Packet is one message about a call that the daemon has [Adopted].
type Packet struct {
	Kind Kind
	Data []byte
}

// A Kind says what a packet means.
type Kind string

// What the daemon sends.
const (
	Started   Kind = "started" // the client sends nothing before this
	Output    Kind = "output"
	Errors    Kind = "errors"
	WantInput Kind = "want-input" // one Input may follow, so unread input never holds up a signal
	LastDir   Kind = "last-dir"
	Exited    Kind = "exited" // one byte, the status
	Killed    Kind = "killed" // one byte, the signal
)

// What the client sends.
const (
	Input     Kind = "input"     // empty at the end of the input
	Signalled Kind = "signalled" // one byte, the signal
	Resized   Kind = "resized"   // a Window
)

// Send writes the packet as one frame.
func (p Packet) Send(w io.Writer) error { return writeFrame(w, []byte(p.Kind), p.Data) }

// ReadPacket reads what Send wrote.
func ReadPacket(r io.Reader) (Packet, error) {
	f, err := readFrame(r)
	if err != nil {
		return Packet{}, err
	}
	if len(f) != 2 {
		return Packet{}, ErrProtocol
	}
	p := Packet{Kind: Kind(f[0]), Data: f[1]}
	if (p.Kind == Exited || p.Kind == Killed || p.Kind == Signalled) && len(p.Data) != 1 {
		return Packet{}, ErrProtocol
	}
	return p, nil
}
