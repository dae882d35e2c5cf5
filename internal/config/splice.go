package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// These edit a top-level list in the text itself, since encoding the document again would lose its layout.
// They know the usual layouts only, so the caller must parse what they return.

const byteOrderMark = "\uFEFF"

var (
	// wholeLine ends a line wherever the parser does.
	wholeLine = regexp.MustCompile(`[^\r\n\x{85}\x{2028}\x{2029}]*(?:\r\n|[\r\n\x{85}\x{2028}\x{2029}]|$)`)
	lineEnd   = regexp.MustCompile(`\r\n|\r|\n`)
	// emptyValue is the ways to write a list with nothing in it.
	emptyValue  = regexp.MustCompile(`:[ \t]+(?:\[[ \t]*\]|~|(?i:null))`)
	commaAfter  = regexp.MustCompile(`^\s*,[ \t]*`)
	commaBefore = regexp.MustCompile(`,\s*$`)
)

// A source is a file's lines, each with its end.
type source struct {
	mark, newline string
	lines         []string
}

func newSource(data []byte) source {
	text := strings.TrimPrefix(string(data), byteOrderMark)
	return source{string(data[:len(data)-len(text)]), cmp.Or(lineEnd.FindString(text), "\n"), wholeLine.FindAllString(text, -1)}
}

func (s source) String() string { return s.mark + strings.Join(s.lines, "") }

// insert puts a line before the one at an index, or last.
func (s *source) insert(at int, line string) {
	if at > 0 && s.lines[at-1] != "" && !lineEnd.MatchString(s.lines[at-1]) {
		s.lines[at-1] += s.newline
	}
	s.lines = slices.Insert(s.lines, at, line+s.newline)
}

// around cuts the text on both sides of a mapping in braces.
func (s source) around(item *yaml.Node) (before, after string) {
	at := min(item.Line, len(s.lines)) - 1
	line := []rune(s.lines[at])
	before = s.mark + strings.Join(s.lines[:at], "") + string(line[:min(item.Column-1, len(line))])
	rest := s.String()[len(before):]
	for i, r := range rest {
		// A brace in quotes or in a comment leaves the mapping open.
		if r == '}' && yaml.Unmarshal([]byte(rest[:i+1]), new(yaml.Node)) == nil {
			return before, rest[i+1:]
		}
	}
	return before, rest
}

// itemLines returns the indexes of each item's lines in a list with dashes, without comments and blank lines.
func (s source) itemLines(list *yaml.Node) (items [][]int) {
	for i := list.Line - 1; i < len(s.lines); i++ {
		content := strings.TrimSpace(s.lines[i])
		switch depth := len(indentOf(s.lines[i])) + 1; {
		case content == "" || content[0] == '#':
		case depth == list.Column && content[0] == '-' && len(items) < len(list.Content):
			items = append(items, []int{i})
		case depth > list.Column && len(items) > 0:
			items[len(items)-1] = append(items[len(items)-1], i)
		default:
			return items
		}
	}
	return items
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

// appendItem adds an entry to the list under a key, and starts the list if need be.
func appendItem(data []byte, key, entry string) string {
	s, list := newSource(data), find(data, key)
	switch {
	case list == nil:
		indent := ""
		if root := find(data); root != nil && len(root.Content) > 0 {
			indent = strings.Repeat(" ", root.Column-1)
		}
		s.insert(len(s.lines), indent+key+":"+s.newline+indent+"  - "+entry)
	case len(list.Content) == 0:
		at := min(list.Line, len(s.lines)) - 1
		setting, _, _ := strings.Cut(s.lines[at], "#")
		s.lines[at] = emptyValue.ReplaceAllString(setting, ":") + s.lines[at][len(setting):]
		s.insert(at+1, indentOf(setting)+"  - "+entry)
	case list.Style == yaml.FlowStyle:
		_, after := s.around(list.Content[len(list.Content)-1])
		return strings.TrimSuffix(s.String(), after) + ", " + entry + after
	default:
		if lines := slices.Concat(s.itemLines(list)...); len(lines) > 0 {
			s.insert(slices.Max(lines)+1, indentOf(s.lines[lines[0]])+"- "+entry)
		}
	}
	return s.String()
}

// removeItem takes the item at an index out of a list. Comments on lines of their own stay.
func removeItem(data []byte, list *yaml.Node, at int) string {
	s := newSource(data)
	if at < 0 {
		return s.String()
	}
	if list.Style == yaml.FlowStyle {
		before, after := s.around(list.Content[at])
		if comma := commaAfter.FindString(after); comma != "" {
			return before + after[len(comma):]
		}
		// After a comment the line must still end, and a comma may be left: YAML allows one before the bracket.
		if trimmed := commaBefore.ReplaceAllString(before, ""); !strings.Contains(trimmed[strings.LastIndexAny(trimmed, "\r\n")+1:], "#") {
			before = trimmed
		}
		return before + after
	}
	if items := s.itemLines(list); at < len(items) {
		for _, i := range items[at] {
			s.lines[i] = ""
		}
	}
	return s.String()
}
