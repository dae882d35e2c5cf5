//go:build !linux

package hook

func mayWrite() bool { return false }
