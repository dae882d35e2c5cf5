// Package snapshot saves folders into a private store, compares what it saved
// and puts it back.
//
// Hostile code may be changing a folder all the while. So each name is reached
// through its parent's descriptor, and no symbolic link is ever followed.
package snapshot

import (
	"cmp"
	"crypto/sha256"
	"path/filepath"
	"strings"
)

// A Hash is the address of some content. That of its top folder names a snapshot.
// Addresses are not evidence, so they use the digest that processors do fastest.
type Hash [sha256.Size]byte

// A Kind is what a snapshot found under a name.
type Kind uint8

// The kinds. Of those after Folder, a snapshot holds no content.
const (
	Absent Kind = iota
	File
	Link
	Folder
	Special // a pipe, socket or device
	Secret  // a file of which only the digest is kept
	Rebuilt // a folder that was not entered
	Unsaved // too large, too deep or unreadable
)

// Saved reports whether the store can bring back something of this kind.
func (k Kind) Saved() bool { return k <= Folder }

// An Entry is the state of one name. The zero Entry is absent.
type Entry struct {
	Kind Kind
	Mode uint16 // as for chmod
	Hash Hash
}

// Same reports whether nothing is known to tell two entries apart. What lies in
// a folder does not count, nor does which of the two had its content left out.
func (e Entry) Same(other Entry) bool {
	if e.Kind > other.Kind {
		e, other = other, e
	}
	switch {
	case e.Kind == Folder && other.Kind == Rebuilt:
		return true
	case e.Kind == Folder && other.Kind == Folder:
		return e.Mode == other.Mode
	case e.Kind == File && other.Kind == Secret:
		other.Kind = File
	}
	return e == other
}

// A Path is a name below one of the folders that a snapshot covers.
type Path struct {
	Root string // absolute
	Rel  string // with slashes; empty for the root itself
}

func (p Path) String() string { return filepath.Join(p.Root, filepath.FromSlash(p.Rel)) }

// Child returns the path of a name in p. The children of the zero Path are the roots.
func (p Path) Child(name string) Path {
	switch {
	case p.Root == "":
		return Path{Root: name}
	case p.Rel == "":
		return Path{p.Root, name}
	}
	return Path{p.Root, p.Rel + "/" + name}
}

// Split is the inverse of [Path.Child].
func (p Path) Split() (parent Path, name string) {
	if p.Rel == "" {
		return Path{}, p.Root
	}
	i := strings.LastIndexByte(p.Rel, '/')
	return Path{p.Root, p.Rel[:max(i, 0)]}, p.Rel[i+1:]
}

// Compare orders paths so that a folder comes before all that is in it.
func (p Path) Compare(other Path) int {
	return cmp.Or(strings.Compare(p.Root, other.Root), strings.Compare(p.Rel, other.Rel))
}

// names returns the way to p, starting with its root.
func (p Path) names() []string {
	switch {
	case p.Root == "":
		return nil
	case p.Rel == "":
		return []string{p.Root}
	}
	return append([]string{p.Root}, strings.Split(p.Rel, "/")...)
}
