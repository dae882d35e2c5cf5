package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

var byteOrderMark = []byte("\uFEFF")

// A document is a JSON file that keeps every byte that is not edited, and lays
// out what is added as the rest is laid out.
type document struct {
	path string
	bom  []byte
	text []byte // as read, after the mark
	root hujson.Value

	newline, indent string // both empty in a file that is all on one line
}

// parseDocument reads a JSON object, or starts one if data is blank.
func parseDocument(path string, data []byte) (*document, error) {
	d := &document{path: path, text: data, newline: "\n", indent: "  "}
	if rest, marked := bytes.CutPrefix(data, byteOrderMark); marked {
		d.bom, d.text = byteOrderMark, rest
	}
	if len(bytes.TrimSpace(d.text)) == 0 {
		d.text = []byte("{}\n")
	}
	if err := d.checkStandard(); err != nil {
		return nil, err
	}
	var err error
	if d.root, err = hujson.Parse(d.text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, d.errorAt(d.root.StartOffset, "the settings must be a JSON object")
	}
	if bytes.Contains(d.text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		space := string(object.Members[0].Name.BeforeExtra)
		if end := strings.LastIndexAny(space, "\r\n"); end >= 0 {
			d.indent = space[end+1:]
		} else {
			d.newline, d.indent = "", ""
		}
	}
	return d, nil
}

// checkStandard refuses comments and trailing commas. The agents skip such a
// file without a word, and would skip Writ's hooks with it.
func (d *document) checkStandard() error {
	if bytes.Contains(d.text, []byte{0}) {
		return d.errorAt(0, "this is not UTF-8 text, so the agent cannot read it: save it as UTF-8")
	}
	err := json.Unmarshal(d.text, new(jsontext.Value))
	fault, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(fault, jsontext.ErrDuplicateName):
		return d.errorAt(int(fault.ByteOffset), "the key %q appears twice: keep one", fault.JSONPointer.LastToken())
	case errors.Is(fault, io.ErrUnexpectedEOF):
		return d.errorAt(int(fault.ByteOffset), "the file ends before its JSON does")
	default:
		return d.errorAt(int(fault.ByteOffset), "not valid JSON (which has no comments or trailing commas): %v", fault.Err)
	}
}

func (d *document) errorAt(offset int, format string, args ...any) error {
	line := 1 + bytes.Count(d.text[:min(offset, len(d.text))], []byte("\n"))
	return fmt.Errorf("%s:%d: %s", d.path, line, fmt.Sprintf(format, args...))
}

func (d *document) pack() []byte { return slices.Concat(d.bom, d.root.Pack()) }

// margin is the space before something that is nested depth deep.
func (d *document) margin(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// render lays out a new value that will be nested depth deep.
func (d *document) render(value any, depth int) (hujson.Value, error) {
	var layout []json.Options
	if d.newline != "" {
		layout = append(layout, jsontext.WithIndent(d.indent))
	}
	data, err := json.Marshal(value, layout...)
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(data, []byte("\n"), d.margin(depth)))
}

// container returns the member of an object, depth deep, that has a name. It
// adds the given empty one if there is none, and refuses one of another kind.
func (d *document) container(parent *hujson.Value, depth int, name string, empty hujson.ValueTrimmed) (*hujson.Value, error) {
	if found := member(parent, name); found != nil {
		if found.Value.Kind() != empty.Kind() {
			kinds := map[hujson.Kind]string{'{': "an object", '[': "a list"}
			return nil, d.errorAt(found.StartOffset, "%q must be %s", name, kinds[empty.Kind()])
		}
		return found, nil
	}
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.margin(depth + 1), Value: hujson.String(name)},
		Value: hujson.Value{Value: empty},
	}
	if d.newline != "" {
		added.Value.BeforeExtra = hujson.Extra(" ")
	}
	object := parent.Value.(*hujson.Object)
	if object.Members = append(object.Members, added); len(object.Members) == 1 {
		object.AfterExtra = d.margin(depth)
	}
	return member(parent, name), nil
}

// appendElement adds to a list that is nested depth deep.
func (d *document) appendElement(list *hujson.Value, depth int, element hujson.Value) {
	array := list.Value.(*hujson.Array)
	element.BeforeExtra = d.margin(depth + 1)
	if array.Elements = append(array.Elements, element); len(array.Elements) == 1 {
		array.AfterExtra = d.margin(depth)
	}
}
