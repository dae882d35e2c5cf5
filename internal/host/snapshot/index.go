package snapshot

import (
	"bytes"
	"crypto/sha256"
	"os"

	"github.com/writ/writ/internal/host/durable"
)

// The index says where a pack's objects are, so that opening it need not read
// them all. It is only a cache: losing it costs time, never data.

const indexRow = sha256.Size + 16

func (p *pack) indexPath() string { return p.file.Name() + ".index" }

func (p *pack) saveIndex() error {
	if err := p.sync(); err != nil || p.indexed == p.end {
		return err
	}
	rows := make([]byte, 0, len(p.objects)*indexRow+sha256.Size)
	for hash, at := range p.objects {
		rows = append(rows, hash[:]...)
		rows = order.AppendUint64(order.AppendUint64(rows, uint64(at.offset)), uint64(at.size))
	}
	p.indexed = p.end
	return writeChecked(p.indexPath(), rows)
}

func (p *pack) loadIndex(packSize int64) {
	rows := readChecked(p.indexPath())
	objects, end := make(map[Hash]extent, len(rows)/indexRow), int64(0)
	for ; len(rows) >= indexRow; rows = rows[indexRow:] {
		at := extent{int64(order.Uint64(rows[sha256.Size:])), int64(order.Uint64(rows[sha256.Size+8:]))}
		objects[Hash(rows)], end = at, max(end, at.offset+at.size)
	}
	if end <= packSize {
		p.objects, p.end, p.synced, p.indexed = objects, end, end, end
	} else {
		_ = os.Remove(p.indexPath())
	}
}

func writeChecked(path string, data []byte) error {
	sum := sha256.Sum256(data)
	return durable.WriteFile(path, append(data, sum[:]...), 0o600)
}

// readChecked returns what writeChecked wrote, or nothing.
func readChecked(path string) []byte {
	data, _ := os.ReadFile(path)
	size := max(len(data)-sha256.Size, 0)
	if sum := sha256.Sum256(data[:size]); !bytes.Equal(sum[:], data[size:]) {
		return nil
	}
	return data[:size]
}
