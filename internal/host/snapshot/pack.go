package snapshot

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/writ/writ/internal/host/durable"
)

// headerSize is that of the hash and the length which come before each object.
const headerSize = sha256.Size + 8

// A pack is one append-only file of objects, so that any number cost one sync.
type pack struct {
	file *os.File

	mu      sync.Mutex
	objects map[Hash]extent
	end     int64
	synced  int64
	indexed int64 // how much of it the index on disk covers
	broken  error // a failed sync, after which nobody knows what the disk holds
}

// An extent is where an object's content lies.
type extent struct{ offset, size int64 }

var (
	order      = binary.LittleEndian
	errDamaged = errors.New("the snapshot store is damaged")
)

func openPack(path string) (*pack, error) {
	if _, err := os.Stat(path); gone(err) {
		if err := durable.WriteFile(path, nil, 0o600); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	p := &pack{file: file, objects: map[Hash]extent{}}
	if err := p.recover(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return p, nil
}

// recover reads the objects that the index lacks, and cuts off what a crash left half written.
func (p *pack) recover() error {
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	p.loadIndex(info.Size())
	rest := bufio.NewReaderSize(io.NewSectionReader(p.file, p.end, info.Size()-p.end), bufferSize)
	for info.Size()-p.end >= headerSize {
		var header [headerSize]byte
		if _, err := io.ReadFull(rest, header[:]); err != nil {
			return err
		}
		hash, size, err := copyHashing(io.Discard, io.LimitReader(rest, int64(order.Uint64(header[sha256.Size:]))))
		if err != nil {
			return err
		}
		if !bytes.Equal(header[:], headerOf(hash, size)) {
			break
		}
		p.admit(hash, size)
	}
	return p.file.Truncate(p.end)
}

func headerOf(hash Hash, size int64) []byte { return order.AppendUint64(hash[:], uint64(size)) }

func (p *pack) admit(hash Hash, size int64) {
	p.objects[hash] = extent{p.end + headerSize, size}
	p.end += headerSize + size
}

func (p *pack) find(hash Hash) (extent, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	at, ok := p.objects[hash]
	return at, ok
}

func (p *pack) size() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.end
}

// put adds content unless it is there already.
func (p *pack) put(content []byte) (Hash, error) {
	hash, size := sha256.Sum256(content), int64(len(content))
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, ok := p.objects[hash]; ok {
		return hash, nil
	}
	_, err := p.file.WriteAt(append(headerOf(hash, size), content...), p.end)
	if err == nil {
		p.admit(hash, size)
	}
	return hash, err
}

// stream adds content that is too large to hold in memory.
func (p *pack) stream(content io.Reader) (Hash, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	hash, size, err := copyHashing(io.NewOffsetWriter(p.file, p.end+headerSize), content)
	if _, ok := p.objects[hash]; ok || err != nil {
		return hash, errors.Join(err, p.file.Truncate(p.end))
	}
	if _, err = p.file.WriteAt(headerOf(hash, size), p.end); err == nil {
		p.admit(hash, size)
	}
	return hash, err
}

// copyTo writes out an object, and fails if that was not what had been saved.
func (p *pack) copyTo(w io.Writer, hash Hash) error {
	at, _ := p.find(hash)
	found, _, err := copyHashing(w, io.NewSectionReader(p.file, at.offset, at.size))
	if err == nil && found != hash {
		err = fmt.Errorf("%w: object %x", errDamaged, hash[:6])
	}
	return err
}

func (p *pack) get(hash Hash) ([]byte, error) {
	var content bytes.Buffer
	err := p.copyTo(&content, hash)
	return content.Bytes(), err
}

// sync makes every object durable. No other method may run meanwhile.
func (p *pack) sync() error {
	if p.broken == nil && p.synced < p.end {
		p.broken, p.synced = durable.SyncData(p.file), p.end
	}
	return p.broken
}

const bufferSize = 256 << 10

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func copyHashing(w io.Writer, r io.Reader) (Hash, int64, error) {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	digest := sha256.New()
	size, err := io.CopyBuffer(io.MultiWriter(w, digest), r, buffer[:])
	return Hash(digest.Sum(nil)), size, err
}
