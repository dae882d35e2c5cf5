package setup

import (
	"github.com/tailscale/hujson"
)

// Each way of adding to a document has one that undoes it, by the receipt.

var kindNames = map[hujson.Kind]string{'{': "an object", '[': "a list", '"': "a string", '0': "a number", 't': "true or false", 'f': "true or false"}

// find returns the value at a path of names, or nil.
func (d *document) find(path ...string) *hujson.Value {
	value := &d.root
	for _, name := range path {
		value = member(value, name)
	}
	return value
}

// container returns the list or object at a path. It adds the given empty one
// if there is none, and refuses one of another kind.
func (d *document) container(empty hujson.ValueTrimmed, path ...string) (*hujson.Value, error) {
	found := d.find(path...)
	if found == nil {
		return d.add(empty, path)
	}
	if found.Value.Kind() != empty.Kind() {
		return nil, d.errorAt(found.StartOffset, "%q must be %s", path[len(path)-1], kindNames[empty.Kind()])
	}
	if values, closing := inside(found); len(values) == 0 && found.EndOffset > 0 { // what was added has no offsets
		space := *closing
		if !isBlank(space) {
			space = nil // comments are never taken out
		}
		note(&d.receipt.Found, path, string(space))
	}
	return found, nil
}

// add puts a value at a path where there is none.
func (d *document) add(value hujson.ValueTrimmed, path []string) (*hujson.Value, error) {
	depth := len(path) - 1
	parent, err := d.container(&hujson.Object{}, path[:depth]...)
	if err != nil {
		return nil, err
	}
	added := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.margin(depth + 1), Value: hujson.String(path[depth])},
		Value: hujson.Value{Value: value, AfterExtra: d.makeRoom(parent, depth)},
	}
	if d.newline != "" {
		added.Value.BeforeExtra = hujson.Extra(" ")
	}
	object := parent.Value.(*hujson.Object)
	object.Members = append(object.Members, added)
	return d.find(path...), nil
}

// appendElement adds to a list that is nested depth deep.
func (d *document) appendElement(list *hujson.Value, depth int, element hujson.Value) {
	element.BeforeExtra, element.AfterExtra = d.margin(depth+1), d.makeRoom(list, depth)
	array := list.Value.(*hujson.Array)
	array.Elements = append(array.Elements, element)
}

// makeRoom readies a list or an object for one more item, and returns what must follow that.
func (d *document) makeRoom(parent *hujson.Value, depth int) hujson.Extra {
	switch values, closing := inside(parent); {
	case len(values) == 0 && isBlank(*closing):
		*closing = d.margin(depth)
	case len(values) > 0 && values[len(values)-1].AfterExtra != nil:
		return hujson.Extra{} // a trailing comma, like the one before
	}
	return nil
}

// prune undoes [document.container], for one that has just lost its last item.
func (d *document) prune(path ...string) {
	emptied := d.find(path...)
	space, found := d.receipt.Found[key(path)]
	switch _, closing := inside(emptied); {
	case !isBlank(*closing):
	case found || len(path) == 0:
		*closing = hujson.Extra(space)
	default:
		d.remove(path)
	}
}

func (d *document) remove(path []string) {
	parent, unwanted := path[:len(path)-1], d.find(path...)
	unwanted.Value = &hujson.Object{} // which, unlike a literal, can be told from its equals
	if removeWhere(d.find(parent...), is(*unwanted)) {
		d.prune(parent...)
	}
}

// A setting is a number or a truth value that the hooks depend on.
type setting struct {
	path  []string
	value string
}

func (s setting) isAt(value *hujson.Value) bool { return string(as[hujson.Literal](value)) == s.value }

func (d *document) set(s setting) (err error) {
	found := d.find(s.path...)
	switch {
	case found == nil:
		note(&d.receipt.Replaced, s.path, "")
		_, err = d.add(hujson.Literal(s.value), s.path)
	case as[hujson.Literal](found) == nil:
		err = d.errorAt(found.StartOffset, "%q must be %s", s.path[len(s.path)-1], s.value)
	case !s.isAt(found):
		note(&d.receipt.Replaced, s.path, string(as[hujson.Literal](found)))
		found.Value = hujson.Literal(s.value)
	}
	return err
}

func (d *document) unset(s setting) {
	found := d.find(s.path...)
	switch former, replaced := d.receipt.Replaced[key(s.path)]; {
	case !replaced || !s.isAt(found):
	case former == "":
		d.remove(s.path)
	default:
		found.Value = hujson.Literal(former)
	}
}
