package tools

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

// Arguments gives typed access to a tool's input. It keeps the first fault, so
// that a row of the table need not check each field in turn.
type Arguments struct {
	Values map[string]jsontext.Value
	Dir    string
	Env    map[string]string
	Err    error
}

// Fail notes a fault, unless there is one already.
func (a *Arguments) Fail(err error) {
	if a.Err == nil {
		a.Err = err
	}
}

// Has reports whether an argument is present and not null.
func (a *Arguments) Has(name string) bool {
	value, present := a.Values[name]
	return present && value.Kind() != 'n'
}

// Text returns a string that must be present, though it may be empty.
func (a *Arguments) Text(name string) string {
	if !a.Has(name) {
		a.Fail(fmt.Errorf("%s is missing", name))
	}
	return a.OptionalText(name)
}

// NonEmpty returns a string that names something, such as a path or a URL.
func (a *Arguments) NonEmpty(name string) string {
	text := a.Text(name)
	if text == "" {
		a.Fail(fmt.Errorf("%s is empty", name))
	}
	return text
}

// OptionalText returns a string, or "" if it is absent.
func (a *Arguments) OptionalText(name string) (text string) {
	if a.Has(name) && json.Unmarshal(a.Values[name], &text, protocol.LenientText) != nil {
		a.Fail(fmt.Errorf("%s is not a string", name))
	}
	return text
}

// Flag returns a boolean, or false if it is absent.
func (a *Arguments) Flag(name string) (set bool) {
	if a.Has(name) && json.Unmarshal(a.Values[name], &set) != nil {
		a.Fail(fmt.Errorf("%s is neither true nor false", name))
	}
	return set
}

// AtHome reads a leading ~ as the home folder.
func (a *Arguments) AtHome(path string) string {
	if !files.StartsAtHome(path) {
		return path
	}
	home := a.Env["HOME"]
	if home == "" {
		a.Fail(errors.New("a path starts with ~, and HOME is not set"))
	}
	return filepath.Join(home, path[1:])
}
