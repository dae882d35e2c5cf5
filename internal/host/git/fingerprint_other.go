//go:build !linux && !darwin

package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const noFollow = 0

// fingerprints has no change time to give here, so nothing counts as unchanged.
func fingerprints(dir string, names []string) ([]fingerprint, error) {
	prints := make([]fingerprint, len(names))
	for i, name := range names {
		info, err := os.Lstat(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		prints[i] = fingerprint{Size: info.Size(), Mode: info.Mode()}
	}
	return prints, nil
}
