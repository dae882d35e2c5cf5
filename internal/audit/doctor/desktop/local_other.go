//go:build !windows

package desktop

import "errors"

// Local returns this machine.
func Local() (Machine, error) {
	return nil, errors.New("a packaged desktop agent can be examined only on Windows")
}
