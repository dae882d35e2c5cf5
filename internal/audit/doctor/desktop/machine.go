package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A Machine is what the diagnosis and the experiment need of Windows.
type Machine interface {
	// Packages is the folder that holds one folder for each package family.
	Packages() string
	ACL(folder string) (sddl string, err error)
	SetACL(folder, sddl string) error
	// Log returns the recent launch events as XML.
	Log(ctx context.Context) ([]byte, error)
	Processes(family string) ([]Process, error)
	// Launch asks for an application by its user model id, and does not wait.
	Launch(id string) error
}

// A Process is one that runs as a package.
type Process struct {
	ID     uint32
	Window bool // it shows one
}

// An app is a desktop agent, and the id of the application in its package.
type app struct{ name, id string }

var apps = map[string]app{
	"Claude":                 {"claude", "Claude"},
	"OpenAI.ChatGPT-Desktop": {"chatgpt", "ChatGPT"},
	"OpenAI.Codex":           {"chatgpt", "App"},
}

var familyName = regexp.MustCompile(`^([\w.-]+)_[a-z\d]{13}$`)

// appOf returns the zero app for what is not a desktop agent's package family.
func appOf(family string) app {
	if match := familyName.FindStringSubmatch(family); match != nil {
		return apps[match[1]]
	}
	return app{}
}

// chosen reports whether a family is a desktop agent's, and the one asked for, if any was.
func chosen(family, asked string) bool {
	name := appOf(family).name
	return name != "" && (asked == "" || strings.EqualFold(asked, name) || strings.EqualFold(asked, family))
}

// Known refuses a name that is neither a desktop agent's nor its package family's.
func Known(asked string) error {
	for _, app := range apps {
		if asked == "" || strings.EqualFold(asked, app.name) || chosen(asked, "") {
			return nil
		}
	}
	return fmt.Errorf("%q is not a desktop agent: name claude, chatgpt, or the package family of either", asked)
}

// Only returns the one installed package family that was asked for.
func Only(m Machine, asked string) (string, error) {
	families, err := installed(m, asked)
	if len(families) != 1 {
		return "", errors.Join(fmt.Errorf("an experiment needs one package of %s, and %s has %q", orEither(asked), m.Packages(), families), err)
	}
	return families[0], err
}

func orEither(asked string) string { return cmp.Or(asked, "Claude or ChatGPT") }

// installed returns the package families that have a folder on the machine.
func installed(m Machine, asked string) (families []string, err error) {
	folders, err := os.ReadDir(m.Packages())
	for _, folder := range folders {
		if chosen(folder.Name(), asked) {
			families = append(families, folder.Name())
		}
	}
	return families, err
}

// FromMachine reads the ACLs and the log, and changes nothing.
func FromMachine(ctx context.Context, m Machine) Evidence {
	families, err := installed(m, "")
	e := Evidence{ACLs: map[string]ACL{}, ACLFault: err, folders: families}
	for _, family := range families {
		if acl, err := readACL(m, filepath.Join(m.Packages(), family)); err != nil {
			e.ACLFault = errors.Join(e.ACLFault, err)
		} else {
			e.ACLs[family] = acl
		}
	}
	e.Events, e.LogFault = readLog(ctx, m)
	return e
}

func readACL(m Machine, folder string) (ACL, error) {
	sddl, err := m.ACL(folder)
	if err != nil {
		return ACL{}, fmt.Errorf("reading the ACL of %s: %w", folder, err)
	}
	return ParseSDDL(sddl)
}

func readLog(ctx context.Context, m Machine) ([]Event, error) {
	data, err := m.Log(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", channel, err)
	}
	events, err := parseEvents(decode(data))
	if errors.Is(err, errEmpty) { // wevtutil succeeded, so the log is quiet
		return nil, nil
	}
	return events, err
}
