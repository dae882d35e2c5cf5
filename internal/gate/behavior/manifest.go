package behavior

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/durable"
)

// A Manifest says what the installed folders hold. It never changes once made.
// A nil one holds nothing.
type Manifest struct {
	began   time.Time // when its survey did
	folders []node    // named by their paths
}

// A node is a file, a link or a folder.
type node struct {
	Name     string
	Kind     kind
	Stamp    stamp
	Sum      string // of its content; empty for a folder with no file anywhere in it
	Children []node // sorted by name
}

type kind byte

const (
	plainFile kind = iota + 1
	program
	link
	folder
	special // a pipe, socket or device
)

// A stamp changes whenever its file does. The zero stamp tells nothing.
type stamp struct {
	Inode         uint64
	Size, Changed int64
}

func (n node) sameContent(other node) bool {
	return n.Sum == other.Sum && (n.Kind == other.Kind || n.Sum == "")
}

// named returns the node of that name, or a zero one.
func named(nodes []node, name string) node {
	if i, found := slices.BinarySearchFunc(nodes, name, func(n node, name string) int { return strings.Compare(n.Name, name) }); found {
		return nodes[i]
	}
	return node{}
}

// listing is what a folder's sum covers. A folder that held only caches leaves no trace in it.
func listing(nodes []node) (list []byte) {
	for _, n := range nodes {
		if n.Sum != "" {
			list = append(append(append(list, n.Name...), 0, byte(n.Kind)), n.Sum...)
		}
	}
	return list
}

func (m *Manifest) top() []node {
	if m == nil {
		return nil
	}
	return m.folders
}

// Digest covers names, content, links' targets and which files can be run.
func (m *Manifest) Digest() string { return canon.Digest("writ/dependencies", listing(m.top())) }

// savedManifest is not JSON, which would mangle names that are not UTF-8.
type savedManifest struct {
	Began   time.Time
	Folders []node
	Digest  string
}

// Save replaces the file at path, whole or not at all.
func (m *Manifest) Save(path string) error {
	saved := savedManifest{Folders: m.top(), Digest: m.Digest()}
	if m != nil {
		saved.Began = m.began
	}
	return durable.Write(path, 0o600, func(w io.Writer) error { return gob.NewEncoder(w).Encode(saved) })
}

// LoadManifest reads what Save wrote.
func LoadManifest(path string) (*Manifest, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var saved savedManifest
	err = gob.NewDecoder(bufio.NewReader(file)).Decode(&saved)
	m := &Manifest{saved.Began, saved.Folders}
	if err == nil && m.Digest() != saved.Digest {
		err = errors.New("its digest does not match")
	}
	if err != nil {
		return nil, fmt.Errorf("read the manifest %s: %w", path, err)
	}
	return m, nil
}
