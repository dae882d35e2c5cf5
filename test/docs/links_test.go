package docs

import (
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/russross/blackfriday/v2"
)

// A link leads to a file of the repository, and perhaps to a heading in it.
type link struct{ file, anchor string }

func relativeLinks(t *testing.T, name string, page *blackfriday.Node) (links []link) {
	t.Helper()
	for _, node := range find(page, blackfriday.Link, blackfriday.Image) {
		switch to, err := url.Parse(string(node.Destination)); {
		case err != nil:
			t.Errorf("%s: %v", name, err)
		case to.IsAbs():
		case to.Path == "":
			links = append(links, link{name, to.Fragment})
		default:
			links = append(links, link{path.Join(path.Dir(name), to.Path), to.Fragment})
		}
	}
	return links
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchors spells each heading as GitHub does.
func anchors(page *blackfriday.Node) (all []string) {
	for _, heading := range find(page, blackfriday.Heading) {
		var text []byte
		for _, part := range find(heading, blackfriday.Text, blackfriday.Code) {
			text = append(text, part.Literal...)
		}
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(text)), ""), " ", "-"))
	}
	return all
}

func TestEveryLinkResolves(t *testing.T) {
	all := pages(t)
	for name, page := range all {
		for _, to := range relativeLinks(t, name, page) {
			if _, err := fs.Stat(repository, to.file); err != nil {
				t.Errorf("%s links to %s, which is not there", name, to.file)
			} else if to.anchor != "" && (all[to.file] == nil || !slices.Contains(anchors(all[to.file]), to.anchor)) {
				t.Errorf("%s links to %s#%s, and there is no such heading", name, to.file, to.anchor)
			}
		}
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	const index = "docs/README.md"
	all := pages(t)
	listed := relativeLinks(t, index, all[index])
	for name := range all {
		if strings.HasPrefix(name, "docs/") && name != index && !slices.Contains(listed, link{file: name}) {
			t.Errorf("%s does not list %s", index, name)
		}
	}
}
