//go:build linux

package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

// maxFiles is the most descriptors that Linux passes in one message.
const maxFiles = 253

// A Conn carries values, each with descriptors. They go as gob, since arguments
// and paths need not be UTF-8. Many may send at once; one may receive.
type Conn struct {
	socket *net.UnixConn

	sending  sync.Mutex
	outgoing bytes.Buffer
	encoder  *gob.Encoder

	incoming bytes.Buffer
	decoder  *gob.Decoder
}

// Pair returns a connection, and its other end for another process to Open.
func Pair() (*Conn, *os.File, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	far := os.NewFile(uintptr(fds[1]), "box")
	conn, err := Open(os.NewFile(uintptr(fds[0]), "box"))
	if err != nil {
		far.Close()
		return nil, nil, err
	}
	return conn, far, nil
}

// Open takes over one end of a Pair.
func Open(file *os.File) (*Conn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(unix.ENOTSOCK, conn.Close())
	}
	c := &Conn{socket: socket}
	c.encoder, c.decoder = gob.NewEncoder(&c.outgoing), gob.NewDecoder(&c.incoming)
	return c, nil
}

// Send sends a value and copies of the files.
func (c *Conn) Send(value any, files ...*os.File) error {
	defer runtime.KeepAlive(files)
	rights, err := rightsOf(files)
	if err != nil {
		return err
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	if err := c.encoder.Encode(value); err != nil {
		return err
	}
	length := binary.BigEndian.AppendUint32(nil, uint32(c.outgoing.Len()))
	if _, _, err := c.socket.WriteMsgUnix(length, rights, nil); err != nil {
		return err
	}
	_, err = c.outgoing.WriteTo(c.socket)
	return err
}

// Receive reads the next value, and returns the files that came with it.
func (c *Conn) Receive(value any) ([]*os.File, error) {
	length, rights := make([]byte, 4), make([]byte, unix.CmsgSpace(4*maxFiles))
	n, rightsLen, flags, _, err := c.socket.ReadMsgUnix(length, rights)
	if err != nil {
		return nil, err
	}
	files := filesOf(rights[:rightsLen])
	if n < len(length) || flags&unix.MSG_CTRUNC != 0 {
		err = io.ErrUnexpectedEOF
	} else if _, err = io.CopyN(&c.incoming, c.socket, int64(binary.BigEndian.Uint32(length))); err == nil {
		err = c.decoder.Decode(value)
	}
	if err != nil {
		CloseAll(files)
		return nil, err
	}
	return files, nil
}

// Close closes the connection.
func (c *Conn) Close() error { return c.socket.Close() }

// CloseAll closes received files.
func CloseAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

func rightsOf(files []*os.File) ([]byte, error) {
	if len(files) == 0 {
		return nil, nil
	}
	if len(files) > maxFiles {
		return nil, unix.EMFILE
	}
	fds := make([]int, len(files))
	for i, file := range files {
		fds[i] = int(file.Fd())
	}
	return unix.UnixRights(fds...), nil
}

func filesOf(rights []byte) (files []*os.File) {
	messages, _ := unix.ParseSocketControlMessage(rights) // the kernel wrote them
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			files = append(files, os.NewFile(uintptr(fd), "passed"))
		}
	}
	return files
}
