package githubtest

import (
	"fmt"
	"maps"
	"slices"
)

const maxNodes = 500_000

var connections = []string{"pullRequests", "commits", "reviews", "timelineItems"}

type queryError struct {
	Type    string `json:"type,omitzero"`
	Message string `json:"message"`
	Path    []any  `json:"path,omitzero"`
}

// An object's fields are plain values, objects, lists, resolvers or errors.
type (
	object   map[string]any
	resolver func(arguments map[string]any) any
)

// weigh counts, as GitHub does, the nodes that a query may return and the requests that it may need.
func weigh(selections []selection, parents int) (nodes, requests int) {
	for _, s := range selections {
		each := parents
		if slices.Contains(connections, s.name) {
			first, given := s.arguments["first"].(float64)
			if !given {
				panic(queryError{Type: "MISSING_PAGINATION_BOUNDARIES", Message: "No page size for " + s.name})
			} else if first < 1 || first > 100 {
				panic(queryError{Type: "EXCESSIVE_PAGINATION", Message: fmt.Sprintf("A page of %v %s is not within 1 to 100", first, s.name)})
			}
			each *= int(first)
			nodes, requests = nodes+each, requests+parents
		}
		n, r := weigh(s.children, each)
		nodes, requests = nodes+n, requests+r
	}
	return nodes, requests
}

// An execution gives only what a query selects, and a null and an error for each field that fails.
type execution struct{ errors []queryError }

func (e *execution) value(value any, s selection, path []any) any {
	switch value := value.(type) {
	case resolver:
		return e.value(value(s.arguments), s, path)
	case queryError:
		value.Path = slices.Clone(path)
		e.errors = append(e.errors, value)
		return nil
	case object:
		return e.fields(value, s.children, path)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = e.value(item, s, append(path, i))
		}
		return list
	}
	return value
}

func (e *execution) fields(from object, selections []selection, path []any) map[string]any {
	result := map[string]any{}
	for _, s := range selections {
		if s.on != "" {
			if from["__typename"] == s.on {
				maps.Copy(result, e.fields(from, s.children, path))
			}
			continue
		}
		value, known := from[s.name]
		if !known {
			panic(queryError{Message: fmt.Sprintf("Field '%s' doesn't exist", s.name)})
		}
		result[s.name] = e.value(value, s, append(path, s.name))
	}
	return result
}
