package hook

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"
)

// MaxPayload is the largest hook payload that Writ reads.
const MaxPayload = 16 << 20

const (
	protocol = "writ/1"
	maxFrame = MaxPayload + 1<<20
)

// A Request is one call of the hook, as the daemon gets it.
type Request struct {
	Program      string // the writ that this hook would start as the daemon
	Agent, Event string
	Dir          string
	Env          map[string]string
	Payload      []byte
}

// A Signal says what kind of response the daemon sent.
type Signal string

// The signals.
const (
	Answered Signal = "answered"
	Waiting  Signal = "waiting"  // a person has been asked, and another response follows
	Retiring Signal = "retiring" // nothing was decided: start another daemon and ask again
	Adopted  Signal = "adopted"  // the request was a call, and packets follow
)

// A Response is what the hook prints, and its exit status.
type Response struct {
	Signal         Signal
	Exit           int
	Stdout, Stderr []byte
}

// ErrProtocol is the error for a frame from another version of Writ.
var ErrProtocol = errors.New("the hook and the daemon are different versions of Writ")

// Send writes the request as one frame.
func (r Request) Send(w io.Writer) error {
	var env []byte
	for name, value := range r.Env {
		env = append(env, name+"="+value+"\x00"...)
	}
	return writeFrame(w, []byte(protocol), []byte(r.Program), []byte(r.Agent), []byte(r.Event), []byte(r.Dir), env, r.Payload)
}

// ReadRequest reads what Send wrote. With [ErrProtocol], only Program is set.
func ReadRequest(r io.Reader) (Request, error) {
	f, err := readFrame(r)
	if err != nil {
		return Request{}, err
	}
	if len(f) < 2 {
		return Request{}, ErrProtocol
	}
	if string(f[0]) != protocol || len(f) != 7 {
		return Request{Program: string(f[1])}, ErrProtocol
	}
	env := map[string]string{}
	for variable := range strings.SplitSeq(string(f[5]), "\x00") {
		if name, value, ok := strings.Cut(variable, "="); ok {
			env[name] = value
		}
	}
	return Request{Program: string(f[1]), Agent: string(f[2]), Event: string(f[3]), Dir: string(f[4]), Env: env, Payload: f[6]}, nil
}

// Send writes the response as one frame.
func (r Response) Send(w io.Writer) error {
	return writeFrame(w, []byte(r.Signal), []byte(strconv.Itoa(r.Exit)), r.Stdout, r.Stderr)
}

// ReadResponse reads what Send wrote.
func ReadResponse(r io.Reader) (Response, error) {
	f, err := readFrame(r)
	if err != nil {
		return Response{}, err
	}
	if len(f) != 4 {
		return Response{}, ErrProtocol
	}
	exit, err := strconv.Atoi(string(f[1]))
	return Response{Signal: Signal(f[0]), Exit: exit, Stdout: f[2], Stderr: f[3]}, err
}

func writeFrame(w io.Writer, fields ...[]byte) error {
	_, err := w.Write(frame(fields...))
	return err
}

// A frame is its length and then its fields, each of which is its length and
// then its bytes. Lengths are four bytes, most significant first.
func frame(fields ...[]byte) []byte {
	size := 0
	for _, field := range fields {
		size += 4 + len(field)
	}
	data := binary.BigEndian.AppendUint32(make([]byte, 0, 4+size), uint32(size))
	for _, field := range fields {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(field))), field...)
	}
	return data
}

func readFrame(r io.Reader) (fields [][]byte, err error) {
	var head [4]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(head[:])
	if size > maxFrame {
		return nil, ErrProtocol
	}
	rest := make([]byte, size)
	if _, err := io.ReadFull(r, rest); err != nil {
		return nil, err
	}
	for len(rest) > 0 {
		if len(rest) < 4 || len(fields) == 64 || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-4) {
			return nil, ErrProtocol
		}
		end := 4 + binary.BigEndian.Uint32(rest)
		fields, rest = append(fields, rest[4:end]), rest[end:]
	}
	return fields, nil
}
