// Package config reads and edits the user's config.yaml.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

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

// Load reads the file at path. A missing one gives the defaults.
func Load(path string) (Config, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, err
	}
	return Parse(path, data)
}

// Parse reads a file's content. Its errors name the file and the line.
func Parse(path string, data []byte) (Config, error) {
	c := Default()
	if err := Decode(path, data, &c); err != nil {
		return Config{}, hideKey(err)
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

var (
	yamlLine     = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	unknownField = regexp.MustCompile(`field (.*) not found in type .*`)
)

// Decode reads one YAML document into v, refusing unknown keys by file and line.
func Decode(path string, data []byte, v any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(v)
	if err == nil {
		var extra yaml.Node
		if err = decoder.Decode(&extra); err == nil && extra.Content[0].Tag != "!!null" {
			return fmt.Errorf("%s:%d: a second document starts here, and would be ignored", path, extra.Line)
		}
	}
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	message := err.Error()
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = unknownField.ReplaceAllString(typeErr.Errors[0], `unknown key "$1"`)
		message = strings.Replace(message, "into time.Duration", "into a time such as 90s, 15m or 48h", 1)
	}
	if strings.Contains(message, "UTF-8") {
		line := 1 + strings.Count(strings.SplitN(string([]rune(string(data))), "\uFFFD", 2)[0], "\n")
		return fmt.Errorf("%s:%d: the file is not UTF-8: save it in that encoding", path, line)
	}
	match := yamlLine.FindStringSubmatch(message)
	// The parser leaves the number out for the first line.
	return fmt.Errorf("%s:%s: %s", path, cmp.Or(match[1], "1"), message[len(match[0]):])
}

// find returns the value under a chain of keys, or nil.
func find(data []byte, keys ...string) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	node := document.Content[0]
	for _, key := range keys {
		i := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return n.Value == key })
		if i < 0 || i%2 != 0 || i+1 == len(node.Content) {
			return nil
		}
		node = node.Content[i+1]
	}
	return node
}

// LineOfItem returns the line of an item of the list under a key, or else of the key's value.
func LineOfItem(data []byte, key string, item int) int {
	if list := find(data, key); list != nil && list.Kind == yaml.SequenceNode && 0 <= item && item < len(list.Content) {
		return list.Content[item].Line
	}
	return lineOf(data, key)
}

func lineOf(data []byte, keys ...string) int {
	if node := find(data, keys...); node != nil {
		return node.Line
	}
	return 1
}

// SetProfile writes the profile into the file at path, and leaves the rest as it is.
func SetProfile(path, profile string) error {
	if err := CheckProfile(profile); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	old, err := Parse(path, data)
	if err != nil {
		return err
	}
	if node := find(data, "profile"); node != nil {
		lines := bytes.SplitAfter(data, []byte("\n"))
		line := &lines[min(node.Line, len(lines))-1]
		*line = bytes.Replace(*line, []byte(old.Profile), []byte(profile), 1)
		data = bytes.Join(lines, nil)
	} else {
		if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
			data = append(data, '\n')
		}
		data = fmt.Appendf(data, "profile: %s\n", profile)
	}
	if edited, err := Parse(path, data); err != nil || edited.Profile != profile {
		return fmt.Errorf("%s: cannot edit this file safely: set \"profile: %s\" in it by hand", path, profile)
	}
	return durable.WriteFile(path, data, 0o600)
}
