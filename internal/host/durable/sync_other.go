//go:build !linux

package durable

import "os"

// SyncData makes a file's content durable.
func SyncData(file *os.File) error { return file.Sync() }
