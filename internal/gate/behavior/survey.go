package behavior

import (
	"crypto/sha3"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Survey says what the folders hold now, less tools' caches. It reads only the
// files that previous, which may be nil, does not know as they are. It follows no link.
func Survey(workspace string, folders []string, previous *Manifest) (*Manifest, error) {
	names, err := reachable(workspace, folders)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	m, s := &Manifest{began: time.Now()}, surveyor{crew: newCrew()}
	if previous != nil {
		s.knownAt = previous.began
	}
	if m.folders, err = s.entries(root, names, previous.top()); err != nil {
		return nil, fmt.Errorf("survey installed dependencies: %w", err)
	}
	return m, nil
}

// A crew shares the folders of a walk among the processors.
type crew chan struct{}

func newCrew() crew { return make(crew, 2*runtime.GOMAXPROCS(0)) }

// do hands work to another goroutine if one is free, and otherwise does it.
func (c crew) do(group *sync.WaitGroup, work func()) {
	select {
	case c <- struct{}{}:
		group.Go(func() {
			work()
			<-c
		})
	default:
		work()
	}
}

type surveyor struct {
	crew    crew
	knownAt time.Time
}

// entries describes the sorted names of one folder, less any that have just gone.
func (s surveyor) entries(dir *os.Root, names []string, known []node) ([]node, error) {
	nodes, failures := make([]node, len(names)), make([]error, len(names))
	var group sync.WaitGroup
	for i, name := range names {
		info, err := dir.Lstat(name)
		if failures[i] = err; err != nil {
			continue
		}
		n, old := &nodes[i], named(known, name)
		*n = node{Name: name, Kind: kindOf(info.Mode()), Stamp: stampOf(info)}
		switch {
		case n.Kind == folder && name == ".git": // see leftOut
			*n = node{}
		case n.Kind == folder:
			s.crew.do(&group, func() { failures[i] = s.fill(n, dir, old) })
		case n.Kind == old.Kind && n.Stamp == old.Stamp && s.settled(n.Stamp):
			n.Sum = old.Sum
		default:
			n.Sum, failures[i] = sumOf(dir, *n)
		}
	}
	group.Wait()
	for i, err := range failures {
		if errors.Is(err, fs.ErrNotExist) {
			nodes[i] = node{}
		} else if err != nil {
			return nil, fmt.Errorf("in %s: %w", dir.Name(), err)
		}
	}
	return slices.DeleteFunc(nodes, func(n node) bool { return n.Name == "" }), nil
}

// settled reports whether a file was last changed well before it was read. A
// second write within one tick of the file system's clock leaves the same stamp.
func (s surveyor) settled(st stamp) bool {
	tick := 20 * time.Millisecond
	if st.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return st != stamp{} && time.Unix(0, st.Changed).Add(tick).Before(s.knownAt)
}

func (s surveyor) fill(n *node, parent *os.Root, old node) error {
	dir, err := parent.OpenRoot(n.Name + "/.") // the dot keeps it from waiting on a pipe
	if err != nil {
		return err
	}
	defer dir.Close()
	list, err := dir.Open(".")
	if err != nil {
		return err
	}
	names, err := list.Readdirnames(-1)
	list.Close()
	if err != nil {
		return err
	}
	base := path.Base(n.Name)
	names = slices.DeleteFunc(names, func(name string) bool { return isToolCache(base, name) })
	slices.Sort(names)
	if n.Children, err = s.entries(dir, names, old.Children); err != nil {
		return err
	}
	if old.Kind == folder && slices.EqualFunc(n.Children, old.Children, func(a, b node) bool { return a.Name == b.Name && a.sameContent(b) }) {
		n.Sum = old.Sum
	} else if content := listing(n.Children); content != nil {
		n.Sum = sum(content)
	}
	return nil
}

func kindOf(mode fs.FileMode) kind {
	switch {
	case mode.IsDir():
		return folder
	case mode&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a junction, on Windows, is irregular
		return link
	case !mode.IsRegular():
		return special
	case mode&0o100 != 0:
		return program
	}
	return plainFile
}

const sumLabel = "writ/dependencies/content\x00"

func sum(content []byte) string {
	digest := sha3.Sum384(append([]byte(sumLabel), content...))
	return string(digest[:])
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func sumOf(dir *os.Root, n node) (string, error) {
	switch n.Kind {
	case special:
		return sum(nil), nil
	case link:
		target, err := dir.Readlink(n.Name)
		return sum([]byte(target)), err
	}
	file, err := openRegular(dir, n.Name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha3.New384()
	_, _ = hash.Write([]byte(sumLabel))
	_, err = io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer[:]) // a bare file would bring a buffer of its own
	return string(hash.Sum(nil)), err
}

// openRegular does not wait on a pipe that has taken a file's place.
func openRegular(dir *os.Root, name string) (*os.File, error) {
	file, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	return file, nil
}
