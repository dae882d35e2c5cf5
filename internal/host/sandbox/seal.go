package sandbox

import (
	"io"
	"os"
)

// Seal copies a program to a file that nobody can change, for Command.Program.
// The very bytes that it copies are also written to digest. The copy is named
// path, which is the original's with links resolved.
func Seal(path string, program io.Reader, digest io.Writer) (*os.File, error) {
	file, err := newSealable(path)
	if err != nil {
		return nil, err
	}
	if _, err = io.Copy(io.MultiWriter(file, digest), program); err == nil {
		err = seal(file)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
