package github

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/writ/writ/internal/host/durable"
)

// A cache is one repository's file of entries, a line each, only ever added to or replaced whole.
// A place follows the pull requests that it vouches for, so every beginning of the file is a true,
// older cache. Each line begins with a checksum of the file so far, which shows where that beginning
// ends. Only an index is kept in memory.
type cache struct {
	lock   *flock.Flock
	file   *os.File
	size   int64
	sum    checksum
	slots  map[int]slot // by number
	place  place
	stored int // by this run
}

// An entry has a Pull, a Gone or a Place.
type entry struct {
	Pull    *Pull     `json:"pull,omitzero"`
	Updated time.Time `json:"updated,omitzero"`
	Stamp   uint64    `json:"stamp,omitzero,string"`
	Gone    int       `json:"gone,omitzero"`
	Place   *place    `json:"place,omitzero"`
}

// A place is how far the reading has come.
type place struct {
	Repository string    `json:"repository"`      // GitHub's id for it
	Level      time.Time `json:"level,omitzero"`  // every change before this has been read
	Top        time.Time `json:"top,omitzero"`    // the latest change when the unfinished pass began
	Cursor     string    `json:"cursor,omitzero"` // where that pass goes on
	Gaps       bool      `json:"gaps,omitzero"`   // a page had pull requests that could not be read
}

type slot struct {
	offset, length int64
	updated        int64
	stamp          uint64
	incomplete     bool
}

// A checksum starts from the query, so the answers to another version's are not kept.
type checksum uint32

const sumLength = len("01234567 ")

var firstSum = checksum(crc32.ChecksumIEEE([]byte(pullsQuery)))

// seal moves the checksum past an entry's text, and gives its line.
func (c *checksum) seal(text []byte) []byte {
	*c = checksum(crc32.Update(uint32(*c), crc32.IEEETable, text))
	return fmt.Appendf(nil, "%08x %s\n", *c, text)
}

func unseal(line []byte) []byte {
	return bytes.TrimSuffix(line[min(sumLength, len(line)):], []byte("\n"))
}

// openCache waits until no other run has the cache of that key.
func openCache(ctx context.Context, folder, key string, say func(string, ...any)) (_ *cache, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, cacheError(err)
	}
	digest := sha256.Sum256([]byte(key))
	path := filepath.Join(folder, fmt.Sprintf("pulls-%x", digest[:16]))
	c := &cache{lock: flock.New(path + ".lock")}
	locked, err := c.lock.TryLock()
	if err == nil && !locked {
		say("Waiting for another run that is reading %s", key)
		if _, err = c.lock.TryLockContext(ctx, 100*time.Millisecond); err != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if err == nil {
		c.file, err = os.OpenFile(path+".log", os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err == nil {
		err = c.load()
	}
	if err != nil {
		c.close()
		return nil, cacheError(err)
	}
	return c, nil
}

func cacheError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the cache of pull requests: %w; check that its folder is writable and its disk has room", err)
}

func (c *cache) close() {
	c.file.Close()
	c.lock.Close()
}

// load builds the index, and cuts the file at the first line that is torn or damaged.
func (c *cache) load() error {
	c.forget()
	lines := bufio.NewReaderSize(io.NewSectionReader(c.file, 0, 1<<62), 1<<16)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		var e entry
		text, sum := unseal(line), c.sum
		if !bytes.Equal(line, sum.seal(text)) || json.Unmarshal(text, &e) != nil {
			return c.file.Truncate(c.size)
		}
		c.index(e, len(line), sum)
	}
}

func (c *cache) forget() { c.size, c.sum, c.slots, c.place = 0, firstSum, map[int]slot{}, place{} }

func (c *cache) clear() error {
	c.forget()
	return cacheError(c.file.Truncate(0))
}

func (c *cache) index(e entry, length int, sum checksum) {
	switch {
	case e.Pull != nil:
		c.slots[e.Pull.Number] = slot{c.size, int64(length), e.Updated.Unix(), e.Stamp, e.Pull.Incomplete}
	case e.Place != nil:
		c.place = *e.Place
	default:
		delete(c.slots, e.Gone)
	}
	c.size, c.sum = c.size+int64(length), sum
}

func (e entry) text() ([]byte, error) { return json.Marshal(e, json.FormatNilSliceAsNull(true)) }

func (c *cache) add(e entry) error {
	text, err := e.text()
	if err != nil {
		return fmt.Errorf("GitHub gave a pull request that cannot be kept: %w", err)
	}
	sum := c.sum
	line := sum.seal(text)
	if _, err := c.file.WriteAt(line, c.size); err != nil {
		return cacheError(err)
	}
	c.index(e, len(line), sum)
	return nil
}

func (c *cache) put(e entry) error {
	c.stored++
	return c.add(e)
}

func (c *cache) drop(number int) error {
	if _, held := c.slots[number]; !held {
		return nil
	}
	return c.add(entry{Gone: number})
}

func (c *cache) mark(p place) error {
	if p == c.place {
		return nil
	}
	return c.add(entry{Place: &p})
}

func (c *cache) numbers() []int { return slices.Sorted(maps.Keys(c.slots)) }

// texts gives each pull request's latest entry, by rising number, in a buffer that it reuses.
func (c *cache) texts(use func([]byte) error) error {
	var line []byte
	for _, number := range c.numbers() {
		slot := c.slots[number]
		line = slices.Grow(line[:0], int(slot.length))[:slot.length]
		if _, err := c.file.ReadAt(line, slot.offset); err != nil {
			return cacheError(err)
		}
		if err := use(unseal(line)); err != nil {
			return err
		}
	}
	return nil
}

func (c *cache) each(ctx context.Context, visit func(Pull)) error {
	return c.texts(func(text []byte) error {
		var e struct {
			Pull Pull `json:"pull"`
		}
		if err := json.Unmarshal(text, &e); err != nil {
			return cacheError(err)
		}
		visit(e.Pull)
		return ctx.Err()
	})
}

// compact rewrites a file that is mostly old versions. The cache can then only be closed.
func (c *cache) compact() error {
	var live int64
	for _, slot := range c.slots {
		live += slot.length
	}
	last, err := entry{Place: &c.place}.text()
	if err != nil || c.size <= 2*(live+int64(len(last))) {
		return err
	}
	return durable.Write(c.file.Name(), 0o600, func(w io.Writer) error {
		defer c.file.Close() // Windows does not replace an open file.
		sum := firstSum
		write := func(text []byte) error {
			_, err := w.Write(sum.seal(text))
			return err
		}
		if err := c.texts(write); err != nil {
			return err
		}
		return write(last)
	})
}
