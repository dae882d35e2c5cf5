//go:build !linux

package sandbox

import (
	"errors"
)

func startEngine(Spec) (engine, error) {
	return nil, &UnavailableError{Cause: errors.New("no box on this system")}
}

// InitIfAsked becomes a box's first process, and never returns, if args begin
// with InitCommand. Call it first in main or TestMain, with os.Args[1:].
func InitIfAsked([]string) {}
