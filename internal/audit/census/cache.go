package census

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/host/durable"
)

// cacheVersion changes with the meaning of anything in [Local].
const cacheVersion = "1"

// A repository has one file, which holds its last mainline. A shallow clone has none, since deepening it changes its first commit.
func (c *census) cacheFile() (path, stamp string) {
	return filepath.Join(c.Cache, canon.Digest("writ/census-cache", []byte(c.history.Objects))[:32]), cacheVersion + " " + string(authority.Version()) + " " + c.Codebook.Digest
}

// recall returns nothing from a file that is damaged, or was made by other rules.
func (c *census) recall() (mainline []*Commit) {
	path, want := c.cacheFile()
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	checked, err := gzip.NewReader(bufio.NewReaderSize(file, 256<<10))
	if err != nil {
		return nil
	}
	var stamp string
	decoder := gob.NewDecoder(checked)
	if decoder.Decode(&stamp) != nil || stamp != want || c.history.Shallow {
		return nil
	}
	for {
		commit := new(Commit)
		if err := decoder.Decode(&commit.Local); errors.Is(err, io.EOF) {
			return mainline
		} else if err != nil {
			return nil
		}
		mainline = append(mainline, commit)
	}
}

// remember may fail, which costs the next census only time.
func (c *census) remember(mainline []*Commit) {
	if c.history.Shallow {
		return
	}
	path, stamp := c.cacheFile()
	_ = durable.Write(path, 0o600, func(w io.Writer) error {
		checked, _ := gzip.NewWriterLevel(w, gzip.NoCompression) // for its checksum
		encoder := gob.NewEncoder(checked)
		err := encoder.Encode(stamp)
		for _, commit := range mainline {
			err = cmp.Or(err, encoder.Encode(&commit.Local))
		}
		return cmp.Or(err, checked.Close())
	})
}
