// Package files finds and reads an agent's own files, and resolves paths as the agents do.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

const maxSettings = 4 << 20

// Open will not wait on a named pipe that stands in a file's place.
func Open(path string) (file *os.File, size int64, err error) {
	if file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

var errNotRegular = errors.New("not a regular file")

// ReadSettings returns nothing for a file that is not there.
func ReadSettings(path string) ([]byte, error) {
	file, size, err := Open(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, errNotRegular) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > maxSettings {
		return nil, fmt.Errorf("it is over %d MB", maxSettings>>20)
	}
	data := make([]byte, size)
	_, err = io.ReadFull(file, data)
	return bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))), err
}

// DecodeSettings lays a file, which may have comments, over what into holds. A missing one changes nothing.
func DecodeSettings(path string, into any) error {
	data, err := ReadSettings(path)
	if err != nil || len(data) == 0 {
		return err
	}
	if data, err = hujson.Standardize(append(data, '\n')); err != nil {
		return err
	}
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// In lists what a folder holds with a name that ends so. The folder need not exist.
func In(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// ProjectFolders lists where a run's project may keep settings: the folder in
// which it began, and those above it in the same repository.
func ProjectFolders(origin string) (folders []string) {
	for dir := origin; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return folders
		}
	}
	return []string{origin}
}
