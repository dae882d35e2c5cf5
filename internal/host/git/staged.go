package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
)

// SameStaged reports whether two index files stage the same content. They may
// still differ in the file times that even `git status` rewrites.
func SameStaged(a, b []byte) bool {
	for _, hashSize := range []int{sha1.Size, sha256.Size} {
		if first, ok := staged(a, hashSize); ok {
			second, ok := staged(b, hashSize)
			return ok && bytes.Equal(first, second)
		}
	}
	return false
}

// The layout of an index entry, from gitformat-index(5).
const (
	modeOffset   = 24
	objectOffset = 40
	extendedFlag = 0x4000
	nameLength   = 0x0fff
)

// staged returns an index without its caches, if it is one with such hashes.
func staged(index []byte, hashSize int) (meaning []byte, ok bool) {
	number := binary.BigEndian
	if len(index) < 12 || string(index[:4]) != "DIRC" {
		return nil, false
	}
	version, count, rest := number.Uint32(index[4:]), number.Uint32(index[8:]), index[12:]
	for range count {
		name := objectOffset + hashSize + 2
		if len(rest) < name+2 {
			return nil, false
		}
		flags := number.Uint16(rest[name-2:])
		if flags&extendedFlag != 0 {
			name += 2
		}
		if version == 4 { // the name begins with how much of the last one to drop
			_, width := binary.Uvarint(rest[name:])
			name += max(width, 0)
		}
		length := bytes.IndexByte(rest[name:], 0)
		end := name + length + 1
		if version != 4 {
			end = (end + 7) &^ 7
		}
		if length < 0 || end > len(rest) || version != 4 && min(length, nameLength) != int(flags&nameLength) {
			return nil, false
		}
		meaning = append(append(meaning, rest[modeOffset:modeOffset+4]...), rest[objectOffset:end]...)
		rest = rest[end:]
	}
	for len(rest) >= 8+hashSize {
		end := 8 + int64(number.Uint32(rest[4:]))
		if end > int64(len(rest)) {
			return nil, false
		}
		// An extension that git may ignore is named in capitals.
		if rest[0] < 'A' || rest[0] > 'Z' {
			meaning = append(meaning, rest[:end]...)
		}
		rest = rest[end:]
	}
	return meaning, len(rest) == hashSize
}
