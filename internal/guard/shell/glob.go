package shell

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// glob appends a field, or the paths that it matches.
func (x *expander) glob(fields []value.Value, word *syntax.Word, field []piece) []value.Value {
	literal, pattern := assemble(field), patternOf(field)
	if !value.HasWildcard(pattern) {
		return append(fields, literal)
	}
	names := strings.Split(pattern, "/")
	sweeping := sweepingNames(names)
	if literal.Likely() {
		literal.Covers = covered(literal.Text, sweeping)
	} else {
		literal = literal.Blur()
	}
	if !literal.Known() {
		literal.Splits = true
		return append(fields, literal)
	}
	g := globber{expander: x, site: trace.Site{Dir: x.world.dir, Source: x.frame.source(word)}, certain: len(names) < trace.MaxDepth}
	if g.certain {
		g.match("", names)
	}
	slices.Sort(g.paths)
	for _, path := range slices.Compact(g.paths) {
		match := literal.Derive(path)
		match.Covers = covered(path, sweeping)
		fields = append(fields, match)
	}
	if !g.certain {
		literal = literal.Blur()
		literal.Splits = true
	}
	if len(g.paths) == 0 || !g.certain {
		fields = append(fields, literal)
	}
	return fields
}

// patternOf returns a field as a pattern, in which what was quoted matches only itself.
func patternOf(field []piece) string {
	if !slices.ContainsFunc(field, func(p piece) bool { return !p.quoted && strings.ContainsAny(p.Text, "*?[") }) {
		return ""
	}
	var pattern strings.Builder
	for _, p := range field {
		for _, c := range []byte(p.Text) {
			if p.quoted && strings.IndexByte(`*?[]\!^-`, c) >= 0 {
				pattern.WriteByte('\\')
			}
			pattern.WriteByte(c)
		}
	}
	return pattern.String()
}

// sweepingNames counts the names at the end of a pattern that match just about everything.
func sweepingNames(names []string) (n int) {
	if names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	for _, name := range slices.Backward(names) {
		if name = strings.TrimPrefix(name, "[!.]"); !strings.Contains(name, "*") || strings.Trim(name, "*?") != "" {
			break
		}
		n++
	}
	return n
}

// covered returns the folder that lies so many names above a path.
func covered(path string, names int) string {
	if names == 0 {
		return ""
	}
	for range names {
		path = strings.TrimRight(path, "/")
		path = path[:strings.LastIndexByte(path, '/')+1]
	}
	return path + "."
}

type globber struct {
	*expander
	site    trace.Site
	paths   []string
	certain bool // the paths are all that the shell would find
}

// match finds the paths that begin with a prefix, and go on to fit the names.
func (g *globber) match(prefix string, names []string) {
	name, rest := names[0], names[1:]
	if !value.HasWildcard(name) {
		path := prefix + unescape(name, `*?[]\!^-`)
		if g.certain = g.certain && !strings.Contains(path, `\`); len(rest) > 0 {
			g.match(path+"/", rest)
		} else if g.exists(path) {
			g.paths = append(g.paths, path)
		}
		return
	}
	folder := value.Of(cmp.Or(prefix, "."))
	if g.Hurried() || g.world.dir == "" && !strings.HasPrefix(prefix, "/") || len(g.paths) > maxFields {
		g.certain = false
		return
	}
	g.List(g.site, folder, trace.Manner{})
	// Bash may take ** for *, and zsh for any number of folders, so both are allowed for.
	deep := strings.HasPrefix(name, "**") && strings.Trim(name, "*") == ""
	if deep && len(rest) > 0 {
		g.certain = g.certain && name == "**"
		g.match(prefix, rest)
	}
	for _, entry := range g.Entries(g.world.dir, folder) {
		if !g.fits(name, entry.Name()) {
			continue
		}
		g.found(prefix+entry.Name(), entry.Type(), rest)
		if deep && entry.IsDir() {
			g.match(prefix+entry.Name()+"/", names)
		}
	}
	// Older shells let a pattern that starts with a dot match the folder above.
	if name[0] == '.' && len(rest) > 0 && g.fits(name, "..") {
		g.certain = false
	}
}

func (g *globber) fits(pattern, name string) bool {
	if name[0] == '.' && pattern[0] != '.' && !strings.HasPrefix(pattern, `\.`) {
		return false
	}
	fits := value.Match(pattern, name)
	g.certain = g.certain && fits != value.Maybe
	return fits == value.Yes
}

func (g *globber) found(path string, kind fs.FileMode, rest []string) {
	switch {
	case len(rest) == 0:
		g.paths = append(g.paths, path)
	case kind.IsDir() || kind&fs.ModeSymlink != 0 && g.IsDir(g.world.dir, value.Of(path)):
		g.match(path+"/", rest)
	}
}

func (g *globber) exists(path string) bool { return g.Exists(g.world.dir, value.Of(path)) }
