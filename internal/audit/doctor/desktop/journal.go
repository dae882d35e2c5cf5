package desktop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/writ/writ/internal/host/durable"
)

// A Journal is the account of one experiment. It is on disk before each change that it tells of.
type Journal struct {
	Check      string    `json:"check"`
	Package    string    `json:"package"`
	Began      time.Time `json:"began"`
	Saved      string    `json:"saved_acl"`
	Phases     []Phase   `json:"phases"`
	Conclusion           // Unknown until every phase is scored
	Left       string    `json:"left,omitzero"` // what the folder has at the end: LeftSaved or LeftGranted
	File       string    `json:"file"`
}

// What an experiment may leave on the folder.
const (
	LeftSaved   = "saved-acl"
	LeftGranted = "grant"
)

// A Lab runs experiments on a machine, one at a time.
type Lab struct {
	Machine Machine
	Folder  string       // of the journals
	Say     func(string) // tells the operator what is happening
}

// pending is the journal of an experiment that has not put its ACL back.
func (l Lab) pending() string { return filepath.Join(l.Folder, "pending.json") }

func (l Lab) folderOf(family string) string { return filepath.Join(l.Machine.Packages(), family) }

// lock keeps a second run from taking a live experiment for one that crashed.
func (l Lab) lock() (*flock.Flock, error) {
	if err := os.MkdirAll(l.Folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(l.Folder, "lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		err = errors.New("an experiment is running: wait for it to end")
	}
	return lock, err
}

func (j *Journal) write() error {
	data, err := json.Marshal(j, jsontext.Multiline(true))
	if err != nil {
		return err
	}
	return durable.WriteFile(j.File, data, 0o600)
}

// Recover puts back the ACL of an experiment that crashed. If none did, it touches nothing.
func (l Lab) Recover() error {
	if _, err := os.Stat(l.pending()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock, err := l.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	j, err := parseFile(l.pending(), func(text string) (j Journal, err error) {
		if err = json.Unmarshal([]byte(text), &j); err == nil && !chosen(j.Package, "") {
			err = errors.New("it names no desktop agent's package")
		}
		return j, err
	})
	if err != nil {
		return fmt.Errorf("%w; check the folder's ACL yourself, then delete that file", err)
	}
	if err := l.finish(&j, LeftSaved); err != nil {
		return err
	}
	l.Say("An earlier experiment did not finish. The saved ACL of " + j.Package + " is back.")
	return nil
}

// finish leaves the folder as told, and only then takes the journal off the pending list.
func (l Lab) finish(j *Journal, leave string) error {
	acl, err := ParseSDDL(j.Saved)
	if leave == LeftGranted {
		acl = acl.granted()
	}
	if err == nil {
		err = l.apply(j.Package, acl)
	}
	if err != nil {
		return fmt.Errorf("the saved ACL is not back: %w; run `writ doctor desktop` to try again, or set it yourself from %s and delete that file", err, l.pending())
	}
	j.Left, j.File = leave, filepath.Join(l.Folder, j.Began.UTC().Format("20060102-150405.000")+".json")
	if err := j.write(); err != nil {
		return err
	}
	return os.Remove(l.pending())
}

// apply gives the folder an ACL unless it has it already, and believes only what it reads back.
func (l Lab) apply(family string, want ACL) error {
	folder := l.folderOf(family)
	if got, err := readACL(l.Machine, folder); err == nil && got.same(want) {
		return nil
	}
	if err := l.Machine.SetACL(folder, want.String()); err != nil {
		return fmt.Errorf("setting the ACL of %s: %w", folder, err)
	}
	got, err := readACL(l.Machine, folder)
	if err == nil && !got.same(want) {
		err = fmt.Errorf("%s was given %s, but has %s", folder, want, got)
	}
	return err
}
