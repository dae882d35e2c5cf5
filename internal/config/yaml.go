package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/host/saved"
)

// Decode reads one YAML document into v. It refuses unknown keys, and what YAML would not read as it looks, by file and line.
func Decode(path string, data []byte, v any) error {
	text, err := saved.Text(path, data)
	if err != nil {
		return err
	}
	// The parser refuses these too, but gives no line.
	if at := controlCharacter.FindIndex(text); at != nil {
		return fmt.Errorf("%s:%d: remove the control character %U", path, 1+bytes.Count(text[:at[0]], []byte("\n")), bytes.Runes(text[at[0]:at[1]])[0])
	}
	if err = checkDocuments(text); err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		err = decoder.Decode(v)
	}
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	message := err.Error()
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = typeErr.Errors[0]
	}
	for _, p := range plainer {
		message = p.pattern.ReplaceAllString(message, p.meaning)
	}
	match := yamlLine.FindStringSubmatch(message)
	// The parser leaves the number out for the first line.
	return fmt.Errorf("%s:%s: %s", path, cmp.Or(match[1], "1"), message[len(match[0]):])
}

var (
	yamlLine         = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	controlCharacter = regexp.MustCompile(`[^\P{Cc}\t\r\n\x{85}]`)
	// curlyQuoted leaves alone a sentence that only starts with a quotation.
	curlyQuoted   = regexp.MustCompile(`^[“”„][^“”]*[“”]?$|^[‘’][^‘’]*[‘’]?$`)
	invisibleEdge = regexp.MustCompile(`^[\p{Zs}\x{200B}\x{FEFF}]|[\p{Zs}\x{200B}\x{FEFF}]$`)
)

// plainer puts the parser's messages in a writer's terms. Each works on what those before it left.
var plainer = []struct {
	pattern *regexp.Regexp
	meaning string
}{
	{regexp.MustCompile(`field (.*) not found in type .*`), `unknown key "$1"`},
	// What follows the colon is not repeated, as it may be a pasted key.
	{regexp.MustCompile(`unknown key "(\w+):.+"$`), "`$1:` needs a space before its value"},
	{regexp.MustCompile(`(?s)cannot unmarshal .* into time\.Duration$`), "this must be a time such as 90s, 15m or 48h"},
	{regexp.MustCompile(`(?s)cannot unmarshal .* into \[\].*$`), "this must be a list, such as [a, b]"},
	{regexp.MustCompile(`(?s)cannot unmarshal .* into u?int\d*$`), "this must be a whole number"},
	{regexp.MustCompile(`cannot unmarshal !!(?:map|seq) into string$`), "this must be one value: put it in single quotes if it has a colon or starts with a bracket"},
	{regexp.MustCompile(`(?s)cannot unmarshal !!(?:str|int|float|bool) .* into \w+\.\w+$`), "this must be keys with their values"},
	{regexp.MustCompile(`did not find expected alphabetic or numeric character$`), `a * or & that starts a value needs quotes, as in "*"`},
	{regexp.MustCompile(`mapping values are not allowed in this context$`), "a colon here, or on the line before, is misplaced: one plain space follows a key's, and a value with a colon and a space needs quotes"},
	{regexp.MustCompile(`found character that cannot start any token$`), "a tab, ` or @ cannot start a line or a value: indent with spaces"},
	{regexp.MustCompile(`found unknown escape character$|did not find expected hexdecimal number$`), "in double quotes a backslash starts an escape: use single quotes"},
}

// checkDocuments refuses what decoding would pass over in silence.
func checkDocuments(text []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for first := true; ; first = false {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if !first && document.Content[0].Tag != "!!null" {
			return fmt.Errorf("line %d: a second document starts here, and would be ignored", document.Line)
		}
		if err := checkPasted(&document); err != nil {
			return err
		}
	}
}

// checkPasted refuses the quotes and spaces of a word processor or a web page, which YAML takes for part of a value.
func checkPasted(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		if curlyQuoted.MatchString(node.Value) {
			return fmt.Errorf("line %d: curly quotes would be part of the value: use straight ones", node.Line)
		}
		if space := invisibleEdge.FindString(node.Value); space != "" {
			return fmt.Errorf("line %d: the invisible character %U would be part of a key or a value: remove it", node.Line, []rune(space)[0])
		}
	}
	for _, child := range node.Content {
		if err := checkPasted(child); err != nil {
			return err
		}
	}
	return nil
}

// find returns the value under a chain of keys, or nil.
func find(data []byte, keys ...string) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	node := document.Content[0]
	for _, key := range keys {
		i := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return n.Value == key })
		if i < 0 || i%2 != 0 || i+1 == len(node.Content) {
			return nil
		}
		node = node.Content[i+1]
	}
	return node
}

// LineOfItem returns the line of an item of the list under a key, or else of the key's value.
// With no key, the list is the whole document.
func LineOfItem(data []byte, key string, item int) int {
	list := find(data)
	if key != "" {
		list = find(data, key)
	}
	if list != nil && list.Kind == yaml.SequenceNode && 0 <= item && item < len(list.Content) {
		return list.Content[item].Line
	}
	return lineOf(data, key)
}

func lineOf(data []byte, keys ...string) int {
	if node := find(data, keys...); node != nil {
		return node.Line
	}
	return 1
}
