package setup

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/fspath"
)

// A receipt holds what cannot be told from a file once the hooks are in it:
// whether it existed, and whether an empty list was the user's or Writ's.
// Settings may hold secrets, so it has no copy of them.
type receipt struct {
	MadeFolders []string `json:"made_folders"` // the deepest first
	MadeFile    bool     `json:"made_file"`
	Blank       *string  `json:"blank"`     // the file's content, if that was only space
	HadHooks    bool     `json:"had_hooks"` // and yet no version

	// Found has, by path, the space in each empty list or object that Writ filled.
	Found map[string]string `json:"found"`
	// Replaced has, by path, the former text of each setting; "" if there was none.
	Replaced map[string]string `json:"replaced"`
}

func (t Target) newReceipt(content []byte) receipt {
	r := receipt{MadeFolders: t.missingFolders(), MadeFile: content == nil}
	if isBlank(content) {
		r.Blank = new(string(content))
	}
	return r
}

// note keeps the first text that it is given for a path.
func note(notes *map[string]string, path []string, text string) {
	if *notes == nil {
		*notes = map[string]string{}
	}
	if _, noted := (*notes)[key(path)]; !noted {
		(*notes)[key(path)] = text
	}
}

func key(path []string) string { return "/" + strings.Join(path, "/") }

// restore returns what a file should hold, given its content without hooks.
func (r receipt) restore(path string, stripped []byte) []byte {
	bare := isBlank(stripped) || string(bytes.TrimPrefix(stripped, byteOrderMark)) == emptyDocument
	_, err := os.Readlink(path)
	switch linked := err == nil; {
	case !bare || r.Blank == nil || r.MadeFile && linked: // a file that has since become a link is the user's now
		return stripped
	case r.MadeFile:
		return nil
	default:
		return append([]byte{}, *r.Blank...)
	}
}

// receiptPath depends on the file, since one agent may have several settings folders.
// The administrator's lies beside the file: under sudo, the home folder may be a user's.
func (t Target) receiptPath() string {
	if t.managed {
		return filepath.Join(filepath.Dir(t.File), "."+filepath.Base(t.File)+".writ-receipt")
	}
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
	if !fspath.Exists(t.receiptPath()) {
		return nil
	}
	err := os.Remove(t.receiptPath())
	for _, folder := range r.MadeFolders {
		if isRealFolder(folder) {
			_ = os.Remove(folder) // fails, rightly, once the agent has put something there
		}
	}
	return err
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
