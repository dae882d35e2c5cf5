package vectors

import (
	"bufio"
	"encoding/hex"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// serial, in a string of a repeated record, stands for the number of the repetition.
const serial = "{serial}"

// serialBasis stands for the digest of that repetition's terms.
const serialBasis = "{basis}"

// A flood is a story that goes on with more records than are worth storing.
type flood struct {
	*story
	bursts []burst
}

type burst struct {
	times   int
	records []string
	terms   string // of a basis that has a serial, and so another digest each time
}

// repeat has the records that write adds come many times over.
func (f *flood) repeat(times int, write func()) {
	before := len(f.entries)
	write()
	b := burst{times: times}
	for _, e := range f.entries[before:] {
		e.record["index"] = "{index}"
		if terms, has := e.record["terms"]; has {
			b.terms = canonical(terms)
		}
		b.records = append(b.records, e.text())
	}
	f.entries, f.bursts = f.entries[:before], append(f.bursts, b)
}

// each is for records that differ in more than a serial.
func (f *flood) each(times int, write func(i int)) {
	for i := range times {
		f.repeat(1, func() { write(i) })
	}
}

func (f *flood) records(yield func(string) bool) {
	index := f.size()
	for _, b := range f.bursts {
		for n := range b.times {
			number := strconv.Itoa(n)
			var basis string
			if b.terms != "" {
				basis = digest("writ/basis", strings.ReplaceAll(b.terms, serial, number))
			}
			for _, record := range b.records {
				record = strings.Replace(record, serialBasis, basis, 1)
				record = strings.Replace(record, `"{index}"`, strconv.FormatUint(index, 10), 1)
				if !yield(strings.ReplaceAll(record, serial, number)) {
					return
				}
				index++
			}
		}
	}
}

// signed is a package whose one defect is that its claim counts only the story's records. So a verifier
// that says false-claim, with no findings, has replayed the whole flood.
func (f *flood) signed() (iter.Seq[string], ending) {
	tree := ranges.NewEmptyRange(0)
	for _, e := range f.entries {
		must(tree, tree.Append(e.root(), nil))
	}
	for record := range f.records {
		must(tree, tree.Append(sum("\x00"+record), nil))
	}
	f.checkpoint = object{"root": hex.EncodeToString(must(tree.GetRootHash(nil))), "size": tree.End()}
	claim := f.read(atClaim)
	return func(yield func(string) bool) {
		if !yield(f.opening()) {
			return
		}
		for record := range f.records {
			if !yield(record) || !yield("\n") {
				return
			}
		}
		yield(claim)
	}, refused("false-claim", atLine(f.claimLine+int(tree.End()-f.size())))
}

// opening is the package up to its claim.
func (s *story) opening() string { return strings.Join(s.seal().lines[:s.claimLine-1], "") }

func (s *story) whole() iter.Seq[string] { return slices.Values(s.seal().lines) }

// stream makes each part only when the reader wants it.
func stream(t *testing.T, parts iter.Seq[string]) io.Reader {
	reader, writer := io.Pipe()
	t.Cleanup(func() { reader.Close() })
	go func() {
		buffered := bufio.NewWriterSize(writer, 64<<10)
		for part := range parts {
			if _, err := buffered.WriteString(part); err != nil {
				break
			}
		}
		writer.CloseWithError(buffered.Flush())
	}()
	return reader
}
