package verify

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// lines reads a package's lines. Each is good only until the next is read.
type lines struct {
	scanner *bufio.Scanner
	number  uint64 // of the line that was asked for last
}

func newLines(r io.Reader) *lines {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 128<<10), format.MaxLine+len("\n"))
	scanner.Split(withLineFeed)
	return &lines{scanner: scanner}
}

// withLineFeed keeps each line's end, so that a missing one shows.
func withLineFeed(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

var byteOrderMarks = [][]byte{[]byte(format.ByteOrderMark), {0xFF, 0xFE}, {0xFE, 0xFF}}

// errEnded is the input ending between two lines.
var errEnded = errors.Join(format.Truncated, io.EOF)

func (l *lines) next() (canonical.Value, error) {
	l.number++
	scanned := l.scanner.Scan()
	line, ended := bytes.CutSuffix(l.scanner.Bytes(), []byte("\n"))
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong), len(line) > format.MaxLine:
		return nil, format.TooLarge
	case err != nil:
		return nil, err
	case !scanned:
		return nil, errEnded
	case l.number == 1 && slices.ContainsFunc(byteOrderMarks, func(mark []byte) bool { return bytes.HasPrefix(line, mark) }):
		return nil, format.ConvertedText
	case !ended:
		return nil, format.Truncated
	case bytes.HasSuffix(line, []byte("\r")):
		return nil, format.ConvertedText
	case canonical.Valid(line):
		return line, nil
	case l.number == 1:
		return nil, format.NotAPackage
	}
	return nil, format.NotCanonical
}

// end checks that nothing is left.
func (l *lines) end() error {
	_, err := l.next()
	if _, isLine := errors.AsType[format.Result](err); err != nil && !isLine {
		return err
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return format.TrailingData
}
