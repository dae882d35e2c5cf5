package github

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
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
// older cache. Only an index is kept in memory.
type cache struct {
	lock   *flock.Flock
	file   *os.File
	size   int64
	slots  map[int]slot // by number
	place  place
	stored int // by this run
}

// An entry has a Pull, a Gone or a Place.
type entry struct {
	Pull    *Pull     `json:"pull,omitzero"`
	Updated time.Time `json:"updated,omitzero"`
	Stamp   uint64    `json:"stamp,omitzero,string"`
	Again   bool      `json:"again,omitzero"` // it was read in part, so the next run tries again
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
	again, fresh   bool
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
		c.file, err = os.OpenFile(path+".jsonl", os.O_RDWR|os.O_CREATE, 0o600)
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
	c.size, c.slots, c.place = 0, map[int]slot{}, place{}
	lines := bufio.NewReaderSize(io.NewSectionReader(c.file, 0, 1<<62), 1<<16)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		var e entry
		if err != nil || json.Unmarshal(line, &e) != nil {
			return c.file.Truncate(c.size)
		}
		c.index(e, len(line), false)
	}
}

func (c *cache) clear() error {
	c.size, c.slots, c.place = 0, map[int]slot{}, place{}
	return cacheError(c.file.Truncate(0))
}

func (c *cache) index(e entry, length int, fresh bool) {
	switch {
	case e.Pull != nil:
		c.slots[e.Pull.Number] = slot{c.size, int64(length), e.Updated.Unix(), e.Stamp, e.Again, fresh}
	case e.Place != nil:
		c.place = *e.Place
	default:
		delete(c.slots, e.Gone)
	}
	c.size += int64(length)
}

func (e entry) line() ([]byte, error) {
	line, err := json.Marshal(e, json.FormatNilSliceAsNull(true))
	return append(line, '\n'), err
}

func (c *cache) add(e entry) error {
	line, err := e.line()
	if err == nil {
		_, err = c.file.WriteAt(line, c.size)
	}
	if err == nil {
		c.index(e, len(line), true)
	}
	return cacheError(err)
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

// lines gives each pull request's latest line, by rising number, in a buffer that it reuses.
func (c *cache) lines(use func([]byte) error) error {
	var line []byte
	for _, number := range c.numbers() {
		slot := c.slots[number]
		line = slices.Grow(line[:0], int(slot.length))[:slot.length]
		if _, err := c.file.ReadAt(line, slot.offset); err != nil {
			return cacheError(err)
		}
		if err := use(line); err != nil {
			return err
		}
	}
	return nil
}

func (c *cache) each(ctx context.Context, visit func(Pull)) error {
	return c.lines(func(line []byte) error {
		var e struct {
			Pull Pull `json:"pull"`
		}
		if err := json.Unmarshal(line, &e); err != nil {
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
	last, err := entry{Place: &c.place}.line()
	if err != nil || c.size <= 2*(live+int64(len(last))) {
		return err
	}
	return durable.Write(c.file.Name(), 0o600, func(w io.Writer) error {
		defer c.file.Close() // Windows does not replace an open file.
		write := func(line []byte) error {
			_, err := w.Write(line)
			return cacheError(err)
		}
		if err := c.lines(write); err != nil {
			return err
		}
		return write(last)
	})
}
