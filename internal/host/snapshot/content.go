package snapshot

import (
	"crypto/sha256"
	"errors"
	"io"
)

// MaxFile is the size of the largest file that is saved.
const MaxFile = 100 << 20

// Once a store is this full it takes only small files, such as source code.
const maxStore = 8 << 30

var errTooMuch = errors.New("too large to save")

// save puts a file's content, or a link's target, into the pack.
func (p *pack) save(dir handle, name string, st status) (Hash, error) {
	if st.kind == Link {
		target, err := dir.readlink(name)
		if err != nil {
			return Hash{}, err
		}
		return p.put([]byte(target))
	}
	if st.size > MaxFile || st.size > bufferSize && p.size() > maxStore {
		return Hash{}, errTooMuch
	}
	file, err := dir.read(name, st)
	if err != nil {
		return Hash{}, err
	}
	defer file.Close()
	// A file that is still growing has a new stamp, and so is read again next time.
	if st.size > bufferSize {
		return p.stream(io.LimitReader(file, st.size))
	}
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	n, err := io.ReadFull(file, buffer[:st.size])
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return Hash{}, err
	}
	return p.put(buffer[:n])
}

// digest returns the address that save would, and keeps nothing.
func digest(dir handle, name string, st status) (Hash, error) {
	if st.kind == Link {
		target, err := dir.readlink(name)
		return sha256.Sum256([]byte(target)), err
	}
	if st.size > MaxFile {
		return Hash{}, errTooMuch
	}
	file, err := dir.read(name, st)
	if err != nil {
		return Hash{}, err
	}
	defer file.Close()
	hash, _, err := copyHashing(io.Discard, io.LimitReader(file, st.size))
	return hash, err
}

// unsaved stands for what could not be read, well enough to tell that it changed.
func unsaved(st status) Entry {
	e := Entry{Kind: Unsaved, Mode: st.mode}
	for i, field := range [...]int64{st.size, st.stamp.inode, st.stamp.modified} {
		order.PutUint64(e.Hash[8*i:], uint64(field))
	}
	return e
}
