package setup

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/host/durable"
)

// A receipt holds what cannot be told from a file once the hooks are in it:
// whether it existed, and whether an empty list was the user's or Writ's.
type receipt struct {
	MadeFolder bool `json:"made_folder"`
	MadeFile   bool `json:"made_file"`

	// Taking the hooks out gives Stripped, where Original is wanted. Settings
	// may hold secrets, so both are kept only in the rare case that they differ.
	Stripped []byte `json:"stripped"`
	Original []byte `json:"original"`
}

func (t Target) receiptFor(install Edit, hook Hook) receipt {
	r := receipt{MadeFolder: !exists(filepath.Dir(t.File)), MadeFile: install.Before == nil}
	if stripped, _ := t.withoutHooks(install.After, hook); !bytes.Equal(stripped, install.Before) {
		r.Stripped, r.Original = stripped, install.Before
	}
	return r
}

// restore returns what a file should hold, given its content without hooks.
func (r receipt) restore(path string, stripped []byte) []byte {
	if !bytes.Equal(stripped, r.Stripped) {
		return stripped
	}
	// A file that has since become a link is the user's now.
	if _, err := os.Readlink(path); r.MadeFile && err != nil {
		return nil
	}
	if r.MadeFile {
		return stripped
	}
	return append([]byte{}, r.Original...)
}

// receiptPath depends on the file, since one agent may have several settings folders.
func (t Target) receiptPath() string {
	digest := sha256.Sum256([]byte(t.File))
	return filepath.Join(t.machine.State, "installed", fmt.Sprintf("%s-%x.json", t.Agent, digest[:6]))
}

// receipt is empty if none can be read. That costs at most an empty list or file.
func (t Target) receipt() receipt {
	var r receipt
	if data, err := os.ReadFile(t.receiptPath()); err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}
	}
	return r
}

func (t Target) keep(r receipt) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return durable.WriteFile(t.receiptPath(), data, 0o600)
}

func (t Target) discard(r receipt) error {
	if folder := filepath.Dir(t.File); r.MadeFolder && isRealFolder(folder) {
		_ = os.Remove(folder) // fails, rightly, once the agent has put something there
	}
	if err := os.Remove(t.receiptPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
