//go:build !linux && !darwin

package sandbox

import "errors"

func startEngine(Spec) (engine, error) {
	return nil, &UnavailableError{Cause: errors.New("no box on this system")}
}
