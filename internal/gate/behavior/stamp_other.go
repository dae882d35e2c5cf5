//go:build !linux && !darwin

package behavior

import "io/fs"

// stampOf has only times that any program can set, so every file is read.
func stampOf(fs.FileInfo) stamp { return stamp{} }
