package git

import (
	"fmt"
	"slices"
	"strings"
)

// A Setting is one line of git's configuration, with its key as git lists it.
type Setting struct{ Key, Value string }

// Among reports whether the setting is in one of the sections, or has one of
// the keys, in which "*" stands for a subsection.
func (s Setting) Among(sectionsAndKeys []string) bool {
	section, _, _ := strings.Cut(s.Key, ".")
	return slices.Contains(sectionsAndKeys, section) || slices.Contains(sectionsAndKeys, generalKey(s.Key))
}

var (
	configEscapes  = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	patternEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
)

// FormatSettings writes settings as a configuration file.
func FormatSettings(settings []Setting) []byte {
	var file []byte
	for _, s := range settings {
		section, name, _ := strings.Cut(s.Key, ".")
		if i := strings.LastIndexByte(name, '.'); i >= 0 {
			section, name = section+` "`+configEscapes.Replace(name[:i])+`"`, name[i+1:]
		}
		file = fmt.Appendf(file, "[%s]\n\t%s = \"%s\"\n", section, name, configEscapes.Replace(s.Value))
	}
	return file
}

// IgnoreRule returns the line of an ignore file that matches one path of a
// work tree, given from its top with forward slashes.
func IgnoreRule(path string) string { return "/" + patternEscapes.Replace(path) + "\n" }
