package hook

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// Chunk is the most input or output that one packet carries.
const Chunk = 64 << 10

// A relay stands in for a command that runs elsewhere. It copies the streams
// and passes no descriptor, since whoever holds one can open its file afresh
// through /proc, in any mode, or read a terminal long after the command ends.
type relay struct {
	Manner
	conn    line
	sending sync.Mutex
	wanted  chan struct{}
	lastDir string
}

func newRelay(conn line, call Call) *relay {
	return &relay{Manner: call.Manner, conn: conn, wanted: make(chan struct{}, 1), lastDir: call.Dir}
}

// run relays until the command ends, and returns the packet that says how.
func (r *relay) run() (Packet, error) {
	defer r.conn.Close()
	for {
		packet, err := ReadPacket(r.conn)
		if err != nil {
			return Packet{}, err
		}
		switch packet.Kind {
		case Started:
			defer r.takeOver()()
		case Output:
			_, err = os.Stdout.Write(packet.Data)
		case Errors:
			_, _ = os.Stderr.Write(packet.Data)
		case WantInput:
			select {
			case r.wanted <- struct{}{}:
			default:
			}
		case LastDir:
			r.follow(string(packet.Data))
		case Exited, Killed:
			r.reportDir()
			return packet, nil
		}
		if err != nil {
			complain("writ: " + err.Error())
			return Packet{Kind: Exited, Data: []byte{1}}, nil
		}
	}
}

// takeOver starts to pass on signals and input, and returns what undoes its
// hold on the terminal. Until the command starts, Ctrl-C just ends the client.
func (r *relay) takeOver() (release func()) {
	signals := make(chan os.Signal, 16)
	for _, s := range forwardedSignals {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go r.forwardSignals(signals)

	keyboard := r.Streams[0] == Terminal
	if keyboard && inBackground() {
		return func() {} // a read would stop the job
	}
	release = func() {}
	if keyboard && r.Streams[1] == Terminal {
		release = makeRaw()
	}
	go r.forwardInput()
	return release
}

func (r *relay) forwardSignals(signals <-chan os.Signal) {
	for s := range signals {
		if s == resizeSignal {
			r.send(Resized, window(r.Streams).Encode())
		} else {
			r.send(Signalled, []byte{byte(s.(syscall.Signal))})
		}
	}
}

func (r *relay) forwardInput() {
	<-r.wanted
	chunk := make([]byte, Chunk)
	for {
		n, _ := io.ReadAtLeast(os.Stdin, chunk, 1)
		r.send(Input, chunk[:n])
		<-r.wanted
	}
}

func (r *relay) send(kind Kind, data []byte) {
	r.sending.Lock()
	defer r.sending.Unlock()
	_ = Packet{Kind: kind, Data: data}.Send(r.conn) // the next read meets the same fault
}

// follow notes where the command ended, unless that folder exists only in the box.
func (r *relay) follow(dir string) {
	if _, err := os.Stat(dir + "/."); err != nil {
		complain("Writ: the next command starts where this one did, as its last folder exists only in the box.")
		return
	}
	r.lastDir = dir
}

// reportDir ends the name with a dot, since a shell would strip a last new line.
func (r *relay) reportDir() {
	if r.KeepsDir {
		_, _ = os.NewFile(3, "last folder").WriteString(r.lastDir + "/.")
	}
}
