package edge

import (
	"errors"
	"fmt"
	"os"

	"github.com/writ/writ/internal/hook"
)

// Windows has no edge: its pipes take no deadline, so a job left in the
// background would hold its call open.
func supported() error { return fmt.Errorf("the execution edge on Windows: %w", errors.ErrUnsupported) }

const ownUmask = 0

func makePipe(string) error { return supported() }

func readBuffered(*os.File, []byte) int { return 0 }

type terminal struct {
	master   *os.File
	inCharge bool
}

func newTerminal(hook.Manner) (*terminal, *os.File, error) { return nil, nil, supported() }

func (*terminal) resize(hook.Window, func(os.Signal)) {}

func (*terminal) press([]byte, func(os.Signal)) error { return supported() }
