//go:build !unix

package lure

import (
	"errors"
	"os/exec"
)

func startGroup(*exec.Cmd) (end func(), err error) {
	return nil, errors.New("this system has no process groups, so a client could outlive its trial")
}
