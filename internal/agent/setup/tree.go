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

func names(value *hujson.Value) (names []string) {
	if object := as[*hujson.Object](value); object != nil {
		for i := range object.Members {
			names = append(names, text(&object.Members[i].Name))
		}
	}
	return names
}

// inside returns the values in a list or an object, and what stands before its closing bracket.
func inside(parent *hujson.Value) (values []*hujson.Value, closing *hujson.Extra) {
	if array := as[*hujson.Array](parent); array != nil {
		for i := range array.Elements {
			values = append(values, &array.Elements[i])
		}
		return values, &array.AfterExtra
	}
	if object := as[*hujson.Object](parent); object != nil {
		for i := range object.Members {
			values = append(values, &object.Members[i].Value)
		}
		return values, &object.AfterExtra
	}
	return nil, new(hujson.Extra)
}

// beforeTrailingComma returns a value that is last in its parent and has a comma, if there is one.
func beforeTrailingComma(root *hujson.Value) *hujson.Value {
	for value := range root.All() {
		if values, _ := inside(value); len(values) > 0 && values[len(values)-1].AfterExtra != nil {
			return values[len(values)-1]
		}
	}
	return nil
}

// comments joins those of the extras that are more than space.
func comments(extras ...hujson.Extra) hujson.Extra {
	return slices.Concat(slices.DeleteFunc(extras, func(extra hujson.Extra) bool { return isBlank(extra) })...)
}

// removeWhere takes values out of a list or an object, and reports whether it
// took the last one. The comments around them stay.
func removeWhere(parent *hujson.Value, unwanted func(*hujson.Value) bool) (emptied bool) {
	if array := as[*hujson.Array](parent); array != nil {
		return removeItems(&array.Elements, &array.AfterExtra, func(e *hujson.Value) (_, _ *hujson.Value) { return e, e }, unwanted)
	}
	if object := as[*hujson.Object](parent); object != nil {
		return removeItems(&object.Members, &object.AfterExtra, func(m *hujson.ObjectMember) (_, _ *hujson.Value) { return &m.Name, &m.Value }, unwanted)
	}
	return false
}

func removeItems[T any](items *[]T, closing *hujson.Extra, ends func(*T) (first, value *hujson.Value), unwanted func(*hujson.Value) bool) bool {
	var kept []T
	var orphans hujson.Extra
	var trailingComma bool
	for _, item := range *items {
		first, value := ends(&item)
		trailingComma = value.AfterExtra != nil
		if unwanted(value) {
			orphans = comments(orphans, first.BeforeExtra, value.AfterExtra)
			continue
		}
		first.BeforeExtra, orphans = slices.Concat(orphans, first.BeforeExtra), nil
		kept = append(kept, item)
	}
	if len(kept) == len(*items) {
		return false
	}
	if *items = kept; len(kept) == 0 {
		*closing = comments(orphans, *closing)
		return true
	}
	// Whatever follows the last value, even nothing, is packed with a comma after it.
	if _, last := ends(&kept[len(kept)-1]); trailingComma {
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
	} else {
		orphans, last.AfterExtra = comments(last.AfterExtra, orphans), nil
	}
	*closing = slices.Concat(orphans, *closing)
	return false
}
