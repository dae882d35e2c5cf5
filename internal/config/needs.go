package config

import (
	"fmt"
	"net/netip"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// NeedsFile is where a repository declares its needs, from the top of its work tree.
const NeedsFile = ".writ/needs.yaml"

// Needs are what a repository's commands may have beyond the usual box, once an
// operator has trusted them.
type Needs struct {
	Ports    []int    `yaml:"ports,omitempty" json:"ports,omitempty"`         // of the host's loopback, which the box may reach
	EnvFiles []string `yaml:"env_files,omitempty" json:"env_files,omitempty"` // secret files of the workspace, left readable
	Publish  []int    `yaml:"publish,omitempty" json:"publish,omitempty"`     // of the box, offered on the host's loopback
	Hosts    []string `yaml:"hosts,omitempty" json:"hosts,omitempty"`         // exact names or *.suffix, reached by proxy
}

// IsZero reports whether nothing is needed.
func (n Needs) IsZero() bool {
	return len(n.Ports)+len(n.EnvFiles)+len(n.Publish)+len(n.Hosts) == 0
}

// ParseNeeds reads the content of a repository's needs. Its errors name the file and the line.
func ParseNeeds(path string, data []byte) (Needs, error) {
	var n Needs
	if err := Decode(path, data, &n); err != nil {
		return Needs{}, err
	}
	// One port cannot lead both ways: the two relays would feed each other.
	listed := map[int]bool{}
	checkPort := func(port int) error {
		if port < 1 || port > 65535 {
			return fmt.Errorf("%d is not a port", port)
		}
		if listed[port] {
			return fmt.Errorf("port %d is listed twice", port)
		}
		listed[port] = true
		return nil
	}
	for _, err := range []error{
		checkEach(path, data, "ports", n.Ports, checkPort),
		checkEach(path, data, "env_files", n.EnvFiles, checkEnvFile),
		checkEach(path, data, "publish", n.Publish, checkPort),
		checkEach(path, data, "hosts", n.Hosts, CheckHost),
	} {
		if err != nil {
			return Needs{}, err
		}
	}
	return n, nil
}

func checkEach[T any](path string, data []byte, key string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return fmt.Errorf("%s:%d: %w", path, LineOfItem(data, key, i), err)
		}
	}
	return nil
}

func checkEnvFile(file string) error {
	if !filepath.IsLocal(file) || path.Clean(file) == "." || strings.HasPrefix(file, "~") || strings.ContainsFunc(file, unicode.IsControl) || strings.Contains(file, `\`) {
		return fmt.Errorf("%q is not a file inside the workspace, with forward slashes", file)
	}
	return nil
}

// A wildcard needs two labels after it, so that "*.com" is refused.
var hostPattern = regexp.MustCompile(`^(?:\*\.[a-z0-9_-]+\.)?(?:[a-z0-9_-]+\.)*[a-z0-9_-]+$`)

// CheckHost refuses what is neither a host's name nor *.suffix.
func CheckHost(host string) error {
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return fmt.Errorf("%s is not a public name: list this machine's own servers under ports", host)
	}
	if !hostPattern.MatchString(host) {
		return fmt.Errorf("%q is not a lower-case name such as example.com or *.example.com", host)
	}
	return nil
}
