package matrix

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/writ/writ/internal/config"
)

// Parse reads a matrix from a file's content. An error names the file and line.
func Parse(path string, data []byte) (Matrix, error) {
	if len(data) > MaxFile {
		return Matrix{}, fmt.Errorf("%s:1: the matrix is larger than %d bytes", path, MaxFile)
	}
	var m Matrix
	if err := config.Decode(path, data, &m); err != nil {
		return Matrix{}, err
	}
	for i := range m.Cells {
		c := &m.Cells[i]
		if c.State == "" && len(c.Gaps) > 0 {
			c.State = Missing
		}
		c.State = cmp.Or(c.State, Unknown)
		for j, g := range c.Gaps {
			// A folded YAML string ends in a line feed.
			c.Gaps[j] = Gap{g.ID, strings.TrimSuffix(g.Text, "\n"), cmp.Or(g.Weight, 1)}
		}
	}
	if f := m.flaw(); f != nil {
		return Matrix{}, fmt.Errorf("%s:%d: %w", path, lineOf(data, f.at), f.error)
	}
	m.sortCells()
	return m.clone(), nil
}

// lineOf follows keys and indexes as far as the document has them.
func lineOf(data []byte, at []any) int {
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil || len(document.Content) == 0 {
		return 1
	}
	node := document.Content[0]
	for _, step := range at {
		parent := node
		for i, child := range parent.Content {
			if parent.Kind == yaml.SequenceNode && step == i {
				node = child
			} else if parent.Kind == yaml.MappingNode && i%2 == 1 && step == parent.Content[i-1].Value {
				node = child
			}
		}
		if node == parent {
			break
		}
	}
	return node.Line
}

// YAML returns the matrix as a file that [Parse] reads back as it was.
func (m Matrix) YAML() []byte {
	var out bytes.Buffer
	out.WriteString("# A cell has an area, a concern, a state, gaps (each with an id, a text and a weight) and evidence.\n")
	out.WriteString("# States: unknown, missing, partial, done, not-applicable.\n")
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(m), encoder.Close()); err != nil {
		panic(err) // strings and numbers always encode
	}
	return out.Bytes()
}
