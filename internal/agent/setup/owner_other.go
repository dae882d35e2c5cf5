//go:build !unix

package setup

import "os"

// Modes say nothing here, and access lists are not read.

func othersCanChange(os.FileInfo) bool { return false }

func lacks(os.FileInfo, os.FileMode) bool { return false }
