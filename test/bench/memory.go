//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
)

// memory returns a field of a process's status, in bytes. One that has ended gives 0 and an error.
func memory(pid int, field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024, err
}

func wholeMB(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }
