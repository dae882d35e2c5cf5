package githubtest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A selection is a field, or a fragment that applies to one type.
type selection struct {
	name      string
	arguments map[string]any
	on        string
	children  []selection
}

var lexeme = regexp.MustCompile(`\.\.\.|\$?-?\w+|"[^"]*"|[^\s,]`)

// A parser reads one GraphQL query and the fragments after it, with its variables filled in.
// Fragments may not use each other. It panics with a queryError.
type parser struct {
	all, rest []string
	variables map[string]any
}

func parse(query string, variables map[string]any) (name string, selections []selection) {
	all := lexeme.FindAllString(query, -1)
	p := parser{all, all, variables}
	if p.accept("query") {
		name = p.next()
	}
	for !p.at("{") {
		p.next()
	}
	return name, p.selections()
}

func (p *parser) at(word string) bool { return len(p.rest) > 0 && p.rest[0] == word }

func (p *parser) next() string {
	if len(p.rest) == 0 {
		panic(queryError{Message: "Parse error: unexpected end of document"})
	}
	word := p.rest[0]
	p.rest = p.rest[1:]
	return word
}

func (p *parser) accept(word string) bool { return p.at(word) && p.next() == word }

func (p *parser) selections() (list []selection) {
	if !p.accept("{") {
		return nil
	}
	for !p.accept("}") {
		switch {
		case !p.accept("..."):
			field := selection{name: p.next()}
			if p.accept("(") {
				field.arguments = p.pairs(")")
			}
			field.children = p.selections()
			list = append(list, field)
		case p.accept("on"):
			list = append(list, selection{on: p.next(), children: p.selections()})
		default:
			list = append(list, p.fragment(p.next()))
		}
	}
	return list
}

func (p *parser) fragment(name string) selection {
	for i := range len(p.all) - 3 {
		if p.all[i] == "fragment" && p.all[i+1] == name {
			body := parser{nil, p.all[i+3:], p.variables}
			return selection{on: body.next(), children: body.selections()}
		}
	}
	panic(queryError{Message: fmt.Sprintf("Fragment %s was used, but not defined", name)})
}

func (p *parser) pairs(end string) map[string]any {
	pairs := map[string]any{}
	for !p.accept(end) {
		key := p.next()
		p.accept(":")
		pairs[key] = p.value()
	}
	return pairs
}

func (p *parser) value() any {
	word := p.next()
	switch word[0] {
	case '$':
		return p.variables[word[1:]]
	case '{':
		return p.pairs("}")
	case '[':
		var list []any
		for !p.accept("]") {
			list = append(list, p.value())
		}
		return list
	}
	if number, err := strconv.Atoi(word); err == nil {
		return float64(number)
	}
	return strings.Trim(word, `"`)
}
