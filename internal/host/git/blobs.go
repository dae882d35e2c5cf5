package git

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// A blobSource is what decides a file's blob, besides conventions and attributes.
type blobSource struct {
	Print        fingerprint
	Base, Staged entry
}

// A candidate is a file on its way into the tree.
type candidate struct {
	path string
	blobSource
	blob  string
	hasCR bool
	err   error
}

// A blobMemory has the blob of each file of the last capture.
type blobMemory struct {
	Conventions conventions
	Rules       map[string]fingerprint
	Files       map[string]knownBlob
}

type knownBlob struct {
	Source blobSource
	ID     string
}

// storeFiles puts the files that were found into the tree. Only those that differ from the base go through git.
func (v *survey) storeFiles(ctx context.Context) (blobMemory, error) {
	known := v.memory.Blobs
	if known.Conventions != v.conventions || !maps.Equal(known.Rules, v.rules) {
		known.Files = nil
	}
	err := inParallel(ctx, len(v.found), func(i int) {
		c := &v.found[i]
		if k := known.Files[c.path]; k.Source == c.blobSource {
			c.blob = k.ID
		} else {
			c.err = v.compareWithBase(ctx, c)
		}
	})
	if err != nil {
		return blobMemory{}, err
	}
	var changed []*candidate
	for i := range v.found {
		if c := &v.found[i]; c.err != nil {
			v.unreadable(c.path, c.err)
		} else if c.blob == "" {
			changed = append(changed, c)
		}
	}
	if changed, err = v.setFilteredAside(ctx, changed); err != nil {
		return blobMemory{}, err
	}
	if err := v.addChanged(ctx, changed); err != nil {
		return blobMemory{}, err
	}

	next := blobMemory{v.conventions, v.rules, make(map[string]knownBlob, len(v.found))}
	for _, c := range v.found {
		if c.blob == "" {
			continue
		}
		v.files[c.path] = entry{v.modeOf(&c), c.blob}
		if c.Print.settled(v.began) {
			next.Files[c.path] = knownBlob{c.blobSource, c.blob}
		}
	}
	for _, mark := range v.rules {
		if !mark.settled(v.began) {
			next.Files = nil
		}
	}
	return next, nil
}

// modeOf follows git: what the file system cannot be trusted to say comes from the index.
func (v *survey) modeOf(c *candidate) string {
	recorded := cmp.Or(c.Staged.Mode, c.Base.Mode)
	switch {
	case c.Print.Mode&fs.ModeSymlink != 0, !v.conventions.Symlinks && recorded == modeLink:
		return modeLink
	case v.conventions.FileMode && c.Print.Mode&0o100 != 0, !v.conventions.FileMode && recorded == modeExecutable:
		return modeExecutable
	}
	return modeFile
}

// compareWithBase gives a file the base's blob if it has that blob's very bytes.
func (v *survey) compareWithBase(ctx context.Context, c *candidate) error {
	var id string
	if c.Print.Mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(filepath.Join(v.repository.Dir, c.path))
		if err != nil {
			return err
		}
		id = v.ids.name("blob", []byte(filepath.ToSlash(target)))
	} else {
		h := v.ids.hasher("blob", c.Print.Size)
		if err := v.hashFile(ctx, c, h); err != nil {
			return err
		}
		id = digits(h)
	}
	// Whether git normalises line ends depends on the blob that is staged.
	if id == c.Base.ID && (id == c.Staged.ID || !c.hasCR) {
		c.blob = id
	}
	return nil
}

var (
	readBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}
	errNotAFile = errors.New("not a regular file")
)

func (v *survey) hashFile(ctx context.Context, c *candidate, h hash.Hash) error {
	if !c.Print.Mode.IsRegular() {
		return errNotAFile
	}
	file, err := os.OpenFile(v.repository.Dir+"/"+c.path, os.O_RDONLY|syscall.O_NONBLOCK|noFollow, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return cmp.Or(err, errNotAFile)
	}
	buffer := readBuffers.Get().(*[64 << 10]byte)
	defer readBuffers.Put(buffer)
	for ctx.Err() == nil {
		n, err := file.Read(buffer[:])
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		h.Write(buffer[:n])
		c.hasCR = c.hasCR || bytes.IndexByte(buffer[:n], '\r') >= 0
	}
	return ctx.Err()
}

// setFilteredAside deals with the files that the user's git would give to a program, and returns the others.
func (v *survey) setFilteredAside(ctx context.Context, changed []*candidate) ([]*candidate, error) {
	if v.conventions.Filters == "" || len(changed) == 0 {
		return changed, nil
	}
	output, err := v.work.run(ctx, pathsOf(changed), "check-attr", "--stdin", "-z", "filter")
	if err != nil {
		return nil, err
	}
	answers := fields(output) // a path, the attribute and its value
	if len(answers) != 3*len(changed) {
		return nil, errors.New("git check-attr did not answer for every file")
	}
	var plain []*candidate
	for i, c := range changed {
		switch filter := answers[3*i+2]; {
		case !c.Print.Mode.IsRegular() || !slices.Contains(fields(v.conventions.Filters), filter):
			plain = append(plain, c)
		case filter == "lfs" && v.basePointsTo(ctx, c):
			c.blob = c.Base.ID
		default:
			v.giveUp(c.path, fmt.Sprintf("git would pass it through the filter %q, which Writ does not run", filter))
		}
	}
	return plain, nil
}

// basePointsTo reports whether the base has the Git LFS pointer to a file's content.
func (v *survey) basePointsTo(ctx context.Context, c *candidate) bool {
	h := sha256.New()
	if c.Base.ID == "" || v.hashFile(ctx, c, h) != nil {
		return false
	}
	pointer := fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", digits(h), c.Print.Size)
	return v.ids.name("blob", pointer) == c.Base.ID
}

func pathsOf(candidates []*candidate) string {
	var paths strings.Builder
	for _, c := range candidates {
		paths.WriteString("./" + c.path + "\x00")
	}
	return paths.String()
}
