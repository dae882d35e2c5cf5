//go:build !linux

package sandbox

import (
	"errors"
	"os"
)

// Only Linux can run a program by descriptor.

func newSealable(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func seal(*os.File) error { return errors.ErrUnsupported }
