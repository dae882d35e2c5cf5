package ledger

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
)

// ErrNoArchive is the error for archived records whose file is missing, or does not hold them.
var ErrNoArchive = errors.New("this needs records that were archived")

var errOtherFile = errors.New("it is another file")

// restore fills in the text of those that are archived.
func (r *Reader) restore(records []Record) (err error) {
	var lines [][]byte
	var part uint64
	for i, record := range records {
		if record.Type != ArchivedType {
			continue
		}
		if lines == nil || record.Index/PartSize != part {
			part = record.Index / PartSize
			if lines, err = r.readPart(part); err != nil {
				return err
			}
		}
		records[i].Body = bytes.TrimSuffix(lines[record.Index%PartSize], []byte("\n"))
	}
	return nil
}

func (r *Reader) readPart(number uint64) ([][]byte, error) {
	var path string
	var part Part
	if err := r.Row("SELECT file, start, digest FROM archive, archive_parts WHERE part = ?", number).Scan(&path, &part.Start, &part.Digest); err != nil {
		return nil, fmt.Errorf("the ledger is damaged, and does not say where its archive is: %w", err)
	}
	file, err := os.Open(path)
	var text []byte
	if err == nil {
		defer file.Close()
		if text, err = part.read(file); err != nil || !part.holds(text) {
			text, err = r.readLater(file, number)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: put the archive or a later one, or a link to it, at %s (%w)", ErrNoArchive, path, err)
	}
	return slices.Collect(bytes.Lines(text)), nil
}

// HasOwnArchive reports whether the file at the archive's path is the one that was written there, going by its end.
func (r *Reader) HasOwnArchive() bool {
	var path string
	var last Part
	if r.Row("SELECT file, start, digest FROM archive, archive_parts ORDER BY part DESC LIMIT 1").Scan(&path, &last.Start, &last.Digest) != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	text, err := last.read(file)
	return err == nil && last.holds(text)
}

func (p Part) holds(text []byte) bool {
	digest := sha256.Sum256(text)
	return bytes.Equal(digest[:], p.Digest)
}

func (p Part) read(file io.ReaderAt) ([]byte, error) {
	member, err := gzip.NewReader(io.NewSectionReader(file, p.Start, math.MaxInt64-p.Start))
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	return io.ReadAll(member)
}

// readLater reads a part of a later archive, which is all that is left for a ledger that has come back from a backup.
func (r *Reader) readLater(file *os.File, number uint64) ([]byte, error) {
	if known := r.laterParts.Load(); known != nil {
		if text, err := r.readByLeaves(file, *known, number); err == nil {
			return text, nil
		}
	}
	parts := findParts(file)
	r.laterParts.Store(&parts)
	return r.readByLeaves(file, parts, number)
}

// readByLeaves takes a part only if it has each archived record, by the hash that the ledger kept.
func (r *Reader) readByLeaves(file io.ReaderAt, parts []Part, number uint64) ([]byte, error) {
	if number >= uint64(len(parts)) {
		return nil, errOtherFile
	}
	text, err := parts[number].read(file)
	if err != nil {
		return nil, err
	}
	lines := bytes.Split(text, []byte("\n"))
	return text, Each(r, func(row Row) error {
		var line int
		var hashes []byte
		err := row.Scan(&line, &hashes)
		if err == nil && (line >= len(lines) || !bytes.HasPrefix(hashes, hasher.HashLeaf(lines[line]))) {
			return errOtherFile
		}
		return err
	}, "SELECT idx - ?1, hashes FROM records WHERE idx >= ?1 AND idx < ?1 + ?2 AND type = ?3", int64(number*PartSize), PartSize, ArchivedType)
}

// findParts returns where each member ends, as far as they can be read. The first is the package's head, so that is where each part starts.
func findParts(file io.ReaderAt) (parts []Part) {
	whole := io.NewSectionReader(file, 0, math.MaxInt64)
	buffered := bufio.NewReader(whole)
	for member := new(gzip.Reader); member.Reset(buffered) == nil; {
		member.Multistream(false)
		if _, err := io.Copy(io.Discard, member); err != nil { //nolint:gosec // nothing is kept
			break
		}
		read, _ := whole.Seek(0, io.SeekCurrent)
		parts = append(parts, Part{Start: read - int64(buffered.Buffered())})
	}
	return parts
}
