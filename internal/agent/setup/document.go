package setup

import (
	"bytes"
	"cmp"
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

// A grammar is what an agent puts up with, beyond standard JSON.
type grammar struct{ bom, comments, trailingCommas bool }

var anyGrammar = grammar{bom: true, comments: true, trailingCommas: true}

// A document is a JSON file that keeps every byte that is not edited, and lays
// out what is added as the rest is laid out.
type document struct {
	path    string
	bom     []byte
	text    []byte // as read, after the mark
	root    hujson.Value
	receipt *receipt

	newline, indent string // both empty in a file that is all on one line
}

// emptyDocument stands in for a file that is missing or blank.
const emptyDocument = "{}\n"

// parse reads a JSON object, or starts one if data is blank. It refuses what
// the agent would not read, as that would skip Writ's hooks too.
func (t Target) parse(data []byte, g grammar, r *receipt) (*document, error) {
	d := &document{path: t.File, text: data, receipt: r, newline: "\n", indent: "  "}
	if rest, marked := bytes.CutPrefix(data, byteOrderMark); marked {
		d.bom, d.text = byteOrderMark, rest
	}
	if d.bom != nil && !g.bom {
		return nil, d.errorAt(0, "%s ignores a file that starts with a byte order mark: save it without one", t.Title())
	}
	if isBlank(data) {
		d.text = []byte(emptyDocument)
	}
	if err := d.check(g); err != nil {
		return nil, err
	}
	var err error
	if d.root, err = hujson.Parse(terminated(d.text)); err != nil {
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	d.root.AfterExtra = d.root.AfterExtra[:len(d.root.AfterExtra)-1]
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
			last := space[end+1:]
			d.indent = last[:len(last)-len(strings.TrimLeft(last, " \t"))]
		} else {
			d.newline, d.indent = "", ""
		}
	}
	return d, nil
}

func isBlank(data []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(data, byteOrderMark))) == 0
}

// terminated adds a line end, without which the parser refuses a comment on the last line.
func terminated(text []byte) []byte { return slices.Concat(text, []byte("\n")) }

const (
	notUTF8   = "this is not UTF-8 text, so the agent cannot read it: save it as UTF-8"
	endsEarly = "the file ends before its JSON does"
)

func (d *document) check(g grammar) error {
	if at := bytes.IndexByte(d.text, 0); at >= 0 {
		return d.errorAt(at, notUTF8)
	}
	standard, hint := d.text, " (which has no comments or trailing commas)"
	if g.comments {
		loose, err := hujson.Parse(terminated(d.text))
		if err != nil {
			var line, column int
			_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
			if errors.Is(err, io.ErrUnexpectedEOF) {
				return d.errorAt(len(bytes.TrimRight(d.text, " \t\r\n")), endsEarly)
			}
			return fmt.Errorf("%s:%d: not valid JSON: %w", d.path, line, cmp.Or(errors.Unwrap(err), err))
		}
		if last := beforeTrailingComma(&loose); last != nil && !g.trailingCommas {
			return d.errorAt(last.EndOffset, "the agent cannot read a comma after the last item: remove it")
		}
		loose.Standardize()
		standard, hint = loose.Pack(), ""
	}
	err := json.Unmarshal(standard, new(jsontext.Value))
	fault, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(fault, jsontext.ErrDuplicateName):
		return d.errorAt(int(fault.ByteOffset), "the key %q appears twice: keep one", fault.JSONPointer.LastToken())
	case errors.Is(fault, io.ErrUnexpectedEOF):
		return d.errorAt(int(fault.ByteOffset), endsEarly)
	case strings.HasSuffix(fault.Err.Error(), "invalid UTF-8"):
		return d.errorAt(int(fault.ByteOffset), notUTF8)
	default:
		return d.errorAt(int(fault.ByteOffset), "not valid JSON%s: %v", hint, fault.Err)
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
