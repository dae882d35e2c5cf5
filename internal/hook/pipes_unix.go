//go:build unix

package hook

import (
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/writ/writ/internal/host/home"
)

type pipePair struct{ down, up *os.File }

// knock asks the daemon for a ticket's pair of pipes, and waits for them.
func knock(ticket string) (line, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	pipes := PipesIn(dirs)
	door, err := openPipe(pipes.Door(), syscall.O_WRONLY)
	if err == nil {
		_, err = door.WriteString("\n" + ticket + "\n")
		_ = door.Close()
	}
	if err != nil {
		return nil, errors.New("this sandbox refuses the daemon's socket, and no daemon answers at " + pipes.Door() + " (" + err.Error() + ")")
	}
	for pause := 100 * time.Microsecond; pause < patience/2; pause += pause / 2 {
		time.Sleep(pause)
		if up, err := openPipe(pipes.Up(ticket), syscall.O_WRONLY); err == nil {
			down, err := openPipe(pipes.Down(ticket), syscall.O_RDONLY)
			return pipePair{down, up}, err
		}
	}
	return nil, errSilent
}

// openPipe does not wait for the other end.
func openPipe(path string, mode int) (*os.File, error) {
	fd, err := syscall.Open(path, mode|syscall.O_NONBLOCK|syscall.O_NOFOLLOW|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	err = syscall.SetNonblock(fd, false)
	return os.NewFile(uintptr(fd), path), err
}

func (p pipePair) Read(data []byte) (int, error)  { return p.down.Read(data) }
func (p pipePair) Write(data []byte) (int, error) { return p.up.Write(data) }
func (p pipePair) Close() error                   { return errors.Join(p.up.Close(), p.down.Close()) }

// limitSilence need do nothing: the daemon has just shown life by making the pipes.
func (pipePair) limitSilence(time.Duration) error { return nil }
