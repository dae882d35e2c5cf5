package campaign

import (
	"bytes"
	"fmt"
	"io/fs"
	"iter"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

func read(folder fs.FS, path string) ([]byte, error) {
	if info, err := fs.Stat(folder, path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxFile>>20)
	}
	return fs.ReadFile(folder, path)
}

// open returns the recorded bytes of a file, and nil for no file.
func (j *judge) open(f *File) ([]byte, error) {
	if f == nil {
		return nil, nil
	}
	data, err := read(j.folder, f.Path())
	if err != nil || format.FileDigest.Digest(data) != f.Digest {
		return nil, MissingFile
	}
	return data, nil
}

// lines takes a package that has verified, as records does.
func lines(file []byte) iter.Seq[canonical.Value] {
	return func(yield func(canonical.Value) bool) {
		for line := range bytes.Lines(file) {
			if !yield(line[:len(line)-1]) {
				return
			}
		}
	}
}

func records(file []byte) iter.Seq[canonical.Value] {
	return func(yield func(canonical.Value) bool) {
		for line := range lines(file) {
			if line.IsObject() && !yield(line) {
				return
			}
		}
	}
}
