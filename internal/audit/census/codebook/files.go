package codebook

import (
	"path"
	"slices"
	"strings"
)

// A Kind is what a file is. A change is of the highest among its files.
type Kind int

// The kinds.
const (
	Docs Kind = iota + 1
	Other
	Code
)

func (c *Codebook) indexFiles() {
	c.kindByName, c.kindByEnding = map[string]Kind{}, map[string]Kind{}
	add := func(kind Kind, names, endings []string) {
		for _, name := range lower(names) {
			c.kindByName[name] = kind
		}
		for _, ending := range lower(endings) {
			c.kindByEnding["."+strings.TrimPrefix(ending, ".")] = kind
		}
	}
	add(Other, c.Files.Other.Names, c.Files.Other.Endings)
	add(Docs, c.Files.Docs.Names, c.Files.Docs.Endings)
	add(Code, c.Files.Code.Names, c.Files.Code.Endings)
	c.Tests.Folders, c.Tests.Names = lower(c.Tests.Folders), lower(c.Tests.Names)
}

// File says what the file at a path is. A text among the tests is their data, and no doc.
func (c *Codebook) File(p string) (kind Kind, isTest bool) {
	folders, name := path.Split(strings.ToLower(p))
	kind, named := c.kindByName[name]
	if !named {
		kind = c.kindByEnding[path.Ext(name)]
	}
	for folder := range strings.SplitSeq(folders, "/") {
		isTest = isTest || slices.Contains(c.Tests.Folders, folder)
	}
	if kind == 0 || kind == Docs && isTest {
		kind = Other
	}
	name = "^" + name
	return kind, isTest || kind == Code && slices.ContainsFunc(c.Tests.Names, func(part string) bool { return strings.Contains(name, part) })
}
