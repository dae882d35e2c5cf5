// Package config reads and edits the user's config.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/model/seat"
)

// Profiles are the built-in sets of rules. The first is the default.
var Profiles = []string{"standard", "strict"}

// MaxWait keeps a waiting hook safely inside the agent's time-out of ten minutes.
const MaxWait = 9 * time.Minute

// Config is the user's settings.
type Config struct {
	Profile   string      `yaml:"profile"`
	Approvals Approvals   `yaml:"approvals"`
	Seats     []seat.Seat `yaml:"seats"`
}

// Approvals are the time limits on asking and answering.
type Approvals struct {
	Request time.Duration `yaml:"request"` // how long a request stays open
	Grant   time.Duration `yaml:"grant"`   // how long a single approval, or a rejection, stands
	Run     time.Duration `yaml:"run"`     // how long an approval for the rest of a run stands
	Wait    time.Duration `yaml:"wait"`    // how long a hook waits for an operator who is watching
	Idle    time.Duration `yaml:"idle"`    // how long a watcher counts after the last sign of life
}

// Default is what applies where the file is silent.
func Default() Config {
	return Config{
		Profile:   Profiles[0],
		Approvals: Approvals{Request: 24 * time.Hour, Grant: 30 * time.Minute, Run: 12 * time.Hour, Wait: 5 * time.Minute, Idle: 15 * time.Minute},
	}
}

// CheckProfile refuses a name that is not a profile's.
func CheckProfile(name string) error {
	if !slices.Contains(Profiles, name) {
		return fmt.Errorf("there is no profile %q: choose %s", name, strings.Join(Profiles, " or "))
	}
	return nil
}

// Read returns the bytes of the file at path, and none if it is missing.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	// Settings under such a name were surely meant to hold. Notepad adds the .txt unseen.
	for _, nearMiss := range []string{strings.TrimSuffix(path, ".yaml") + ".yml", path + ".txt"} {
		if _, err := os.Stat(nearMiss); err == nil {
			return nil, fmt.Errorf("%s would be ignored: rename it to %s", nearMiss, filepath.Base(path))
		}
	}
	return nil, nil
}

// Load reads the file at path. A missing one gives the defaults.
func Load(path string) (Config, error) {
	data, err := Read(path)
	if err != nil {
		return Config{}, err
	}
	return Parse(path, data)
}

// Parse reads a file's content. Its errors name the file and the line.
func Parse(path string, data []byte) (Config, error) {
	c := Default()
	if err := Decode(path, data, &c); err != nil {
		return Config{}, err
	}
	if err := CheckProfile(c.Profile); err != nil {
		return Config{}, fmt.Errorf("%s:%d: %w", path, lineOf(data, "profile"), err)
	}
	a := c.Approvals
	for key, limit := range map[string]time.Duration{"request": a.Request, "grant": a.Grant, "run": a.Run, "wait": a.Wait, "idle": a.Idle} {
		if limit <= 0 {
			return Config{}, fmt.Errorf("%s:%d: %s must be more than zero", path, lineOf(data, "approvals", key), key)
		}
	}
	if a.Wait > MaxWait {
		return Config{}, fmt.Errorf("%s:%d: wait must be at most %v, or the agent would give up first", path, lineOf(data, "approvals", "wait"), MaxWait)
	}
	if err := settleSeats(path, data, c.Seats); err != nil {
		return Config{}, err
	}
	return c, nil
}

// SetProfile writes the profile into the file at path, and leaves the rest as it is.
func SetProfile(path, profile string) error {
	if err := CheckProfile(profile); err != nil {
		return err
	}
	return edit(path, func(data []byte, c *Config) (string, string, error) {
		s := newSource(data)
		if node := find(data, "profile"); node != nil {
			line := &s.lines[min(node.Line, len(s.lines))-1]
			*line = strings.Replace(*line, c.Profile, profile, 1)
		} else {
			s.insert(len(s.lines), "profile: "+profile)
		}
		c.Profile = profile
		return s.String(), fmt.Sprintf("set \"profile: %s\" in it by hand", profile), nil
	})
}

// edit saves the text that change returns only if it reads as the settings that change left.
func edit(path string, change func([]byte, *Config) (text, byHand string, err error)) error {
	data, err := Read(path)
	if err != nil {
		return err
	}
	want, err := Parse(path, data)
	if err != nil {
		return err
	} else if !utf8.Valid(data) {
		return fmt.Errorf("%s:1: the file is not UTF-8: save it in that encoding, or edit it by hand", path)
	}
	text, byHand, err := change(data, &want)
	if err != nil {
		return err
	}
	got, err := Parse(path, []byte(text))
	sameSeats := slices.Equal(got.Seats, want.Seats)
	got.Seats, want.Seats = nil, nil
	if err != nil || !sameSeats || !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s: cannot edit this file safely: %s", path, byHand)
	}
	return durable.WriteFile(path, []byte(text), 0o600)
}
