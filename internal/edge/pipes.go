package edge

import (
	"errors"
	"os"
	"time"
)

// A pipePair is the daemon's end of a connection made of two named pipes.
type pipePair struct {
	down, up *os.File
	made     time.Time
	// standIns hold the client's ends until it has come, or else the pipes would
	// look as they do once it has gone.
	standIns []*os.File
}

func newPipePair(down, up string) (p *pipePair, err error) {
	p = &pipePair{made: time.Now()}
	if p.down, err = p.open(down, os.O_WRONLY); err == nil {
		p.up, err = p.open(up, os.O_RDONLY)
	}
	if err != nil {
		p.seal()
		_ = p.Close()
		return nil, err
	}
	return p, nil
}

func (p *pipePair) open(path string, mode int) (*os.File, error) {
	standIn, err := newPipe(path)
	if err != nil {
		return nil, err
	}
	p.standIns = append(p.standIns, standIn)
	return os.OpenFile(path, mode, 0)
}

// seal takes the names away, so that only whoever has opened the pipes has them.
func (p *pipePair) seal() {
	for _, standIn := range p.standIns {
		_ = os.Remove(standIn.Name())
		_ = standIn.Close()
	}
	p.standIns = nil
}

func (p *pipePair) Read(data []byte) (int, error)  { return p.up.Read(data) }
func (p *pipePair) Write(data []byte) (int, error) { return p.down.Write(data) }
func (p *pipePair) Close() error                   { return errors.Join(p.down.Close(), p.up.Close()) }

// newPipe makes a named pipe and opens both its ends at once, which never waits.
func newPipe(path string) (*os.File, error) {
	if err := makePipe(path); err != nil {
		return nil, &os.PathError{Op: "mkfifo", Path: path, Err: err}
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}
