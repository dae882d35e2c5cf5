//go:build !linux

package sandbox

// InitIfAsked does nothing here: only on Linux has a box a first process.
func InitIfAsked([]string) {}
