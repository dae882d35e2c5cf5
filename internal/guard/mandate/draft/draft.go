// Package draft reads the YAML in which people write registries and mandates.
//
// A body depends on nothing but the file and the anchors that it names, so that several roots can sign it on other days and machines.
package draft

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

// MaxFile limits a draft.
const MaxFile = 256 << 10

// The ends of a window that is left open.
const (
	Earliest format.Time = "0000-01-01T00:00:00.000000Z"
	Latest   format.Time = "9999-12-31T23:59:59.999999Z"
)

// A scalar is a value as it is spelt, so that no amount passes through a float.
type scalar struct {
	text string
	line int
}

func (s scalar) given() bool { return s.line > 0 }

func (s scalar) is(word string) bool { return strings.EqualFold(s.text, word) }

// UnmarshalYAML implements [yaml.Unmarshaler].
func (s *scalar) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return fmt.Errorf("line %d: this must be one value", node.Line)
	}
	*s = scalar{node.Value, node.Line}
	return nil
}

// A reader keeps the first fault of a file.
type reader struct {
	path string
	data []byte
	err  error

	// The item being read, on whose line a missing key is reported.
	section string
	item    int
}

var (
	splitAmount = regexp.MustCompile(`unknown key "([\d.]+)"$`)
	splitHolder = regexp.MustCompile(`(a colon .* is misplaced): .*`)
)

func decode(path string, data []byte, file any) (*reader, error) {
	if err := config.Decode(path, data, file); err != nil {
		message := splitAmount.ReplaceAllString(err.Error(), "the comma before $1 ends a value: write an amount as 1000 or 12.50, with no separator")
		return nil, errors.New(splitHolder.ReplaceAllString(message, "$1: one plain space follows a key's, and none follows that of agent:NAME"))
	}
	r := &reader{path: path, data: data}
	var document yaml.Node
	r.err = yaml.Unmarshal(data, &document)
	r.refuseBlanks(&document)
	return r, r.err
}

// refuseBlanks keeps a `total:` that was never filled in from meaning no limit.
func (r *reader) refuseBlanks(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode && (node.Tag == "!!null" || strings.TrimSpace(node.Value) == "") {
		r.fail(scalar{line: node.Line}, "a value is empty: fill it in, or take it out")
	}
	for _, child := range node.Content {
		r.refuseBlanks(child)
	}
}

func (r *reader) fail(at scalar, form string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", r.path, cmp.Or(at.line, config.LineOfItem(r.data, r.section, r.item)), fmt.Sprintf(form, args...))
	}
}

func (r *reader) check(at scalar, err error) {
	if err != nil {
		r.fail(at, "%v", err)
	}
}

// each reads a list, up to its first fault.
func each[T any](r *reader, section string, items []T, read func(T)) {
	for i := 0; i < len(items) && r.err == nil; i++ {
		r.section, r.item = section, i
		read(items[i])
	}
	r.section = ""
}

func (r *reader) need(key string, s scalar) bool {
	if !s.given() {
		r.fail(s, "%q is missing", key)
	}
	return s.given()
}

func (r *reader) parse(key string, s scalar, into encoding.TextUnmarshaler) {
	if err := into.UnmarshalText([]byte(s.text)); r.need(key, s) && err != nil {
		r.fail(s, "%s: %v", key, err)
	}
}

func (r *reader) name(key string, s scalar) (name format.Name) {
	r.parse(key, s, &name)
	return name
}

// amount is zero if none is given.
func (r *reader) amount(key string, s scalar) format.Amount {
	amount := format.Amount("0")
	if s.given() && amount.UnmarshalText([]byte(s.text)) != nil {
		r.fail(s, "%s: %.50q is not %s", key, s.text, mandate.AmountForm)
	}
	return amount
}

func (r *reader) count(key string, s scalar, most uint64) uint64 {
	n, err := strconv.ParseUint(s.text, 10, 64)
	if r.need(key, s) && (err != nil || n < 1 || n > most) {
		r.fail(s, "%s must be a whole number from 1 to %d", key, most)
	}
	return n
}

// window reads from and until. A date is its first moment in UTC, wherever it is read.
func (r *reader) window(from, until scalar, start, end format.Time) (format.Time, format.Time) {
	read := func(s scalar, otherwise format.Time) format.Time {
		for _, layout := range []string{time.DateOnly, time.RFC3339} {
			if t, err := time.Parse(layout, s.text); err == nil && format.IsTime([]byte(format.TimeOf(t))) {
				return format.TimeOf(t)
			}
		}
		if s.given() {
			r.fail(s, "%.40q is neither a date such as 2030-12-31 nor a time such as 2030-12-31T18:00:00Z", s.text)
		}
		return otherwise
	}
	if start, end = read(from, start), read(until, end); start >= end {
		r.fail(cmp.Or(until, from), "it would end before it begins: a date means the start of that day, in UTC")
	}
	return start, end
}
