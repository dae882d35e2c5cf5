//go:build !unix

package authority

import (
	"os"
	"strings"
)

// identify names a folder by its machine and path.
func identify(folder string) (string, error) {
	host, err := os.Hostname()
	return strings.ToLower(host + ":" + folder), err
}
