package setup

import (
	"slices"

	"github.com/tailscale/hujson"
)

// These functions take a nil value, or one of the wrong kind, for an empty
// one. Other tools' entries may have any shape.

func member(value *hujson.Value, name string) *hujson.Value {
	if object := as[*hujson.Object](value); object != nil {
		for i := range object.Members {
			if text(&object.Members[i].Name) == name {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

func elements(value *hujson.Value) []hujson.Value {
	if array := as[*hujson.Array](value); array != nil {
		return array.Elements
	}
	return nil
}

func text(value *hujson.Value) string {
	if literal := as[hujson.Literal](value); literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

func as[T hujson.ValueTrimmed](value *hujson.Value) (typed T) {
	if value != nil {
		typed, _ = value.Value.(T)
	}
	return typed
}

// is returns a test for one very object, wherever it has moved in its parent.
func is(object hujson.Value) func(*hujson.Value) bool {
	return func(other *hujson.Value) bool { return other.Value == object.Value }
}

// removeWhere takes values out of a list or an object, and reports whether it
// took the last one.
func removeWhere(parent *hujson.Value, unwanted func(*hujson.Value) bool) (emptied bool) {
	if array := as[*hujson.Array](parent); array != nil {
		return removeItems(&array.Elements, &array.AfterExtra, func(e *hujson.Value) *hujson.Value { return e }, unwanted)
	}
	if object := as[*hujson.Object](parent); object != nil {
		return removeItems(&object.Members, &object.AfterExtra, func(m *hujson.ObjectMember) *hujson.Value { return &m.Value }, unwanted)
	}
	return false
}

func removeItems[T any](items *[]T, closing *hujson.Extra, valueOf func(*T) *hujson.Value, unwanted func(*hujson.Value) bool) bool {
	if len(*items) == 0 {
		return false
	}
	*items = slices.DeleteFunc(*items, func(item T) bool { return unwanted(valueOf(&item)) })
	if len(*items) == 0 {
		*closing = nil
		return true
	}
	// Space that stood before a comma would be packed as a trailing comma.
	valueOf(&(*items)[len(*items)-1]).AfterExtra = nil
	return false
}
