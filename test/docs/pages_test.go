// Package docs holds the manual to the tree: its links lead somewhere, and its examples load.
package docs

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/russross/blackfriday/v2"
)

var repository = os.DirFS("../..")

// pages parses the manual, and names each page by its path in the repository.
func pages(t *testing.T) map[string]*blackfriday.Node {
	t.Helper()
	names, err := doublestar.Glob(repository, "{*.md,docs/**/*.md,examples/*/*.md}")
	if len(names) == 0 {
		t.Fatal("no pages were found:", err)
	}
	parsed := map[string]*blackfriday.Node{}
	for _, name := range names {
		text, err := fs.ReadFile(repository, name)
		if err != nil {
			t.Fatal(err)
		}
		parser := blackfriday.New(blackfriday.WithExtensions(blackfriday.FencedCode | blackfriday.Tables | blackfriday.SpaceHeadings))
		parsed[name] = parser.Parse(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	}
	return parsed
}

// find returns the nodes of these types, in the page's order.
func find(within *blackfriday.Node, types ...blackfriday.NodeType) (found []*blackfriday.Node) {
	within.Walk(func(node *blackfriday.Node, entering bool) blackfriday.WalkStatus {
		if entering && slices.Contains(types, node.Type) {
			found = append(found, node)
		}
		return blackfriday.GoToNext
	})
	return found
}
