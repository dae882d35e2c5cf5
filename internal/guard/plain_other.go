//go:build !unix

package guard

import (
	"errors"

	"github.com/writ/writ/internal/guard/box"
)

func startPlainly(box.Job, string) (process, error) {
	return nil, errors.New("this system has no execution edge")
}
