package rule

import (
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

// frontMatter keeps nodes, so that a bad value can be refused by its line.
type frontMatter struct {
	Paths   yaml.Node `yaml:"paths"`
	Except  yaml.Node `yaml:"except"`
	Forbid  yaml.Node `yaml:"forbid"`
	Require yaml.Node `yaml:"require"`
	Match   yaml.Node `yaml:"match"`
	NewOnly yaml.Node `yaml:"new_only"`
	Imports yaml.Node `yaml:"imports"`
	Binds   yaml.Node `yaml:"binds"`
	Command yaml.Node `yaml:"command"`
	Timeout yaml.Node `yaml:"timeout"`
	Judge   yaml.Node `yaml:"judge"`
	Seats   yaml.Node `yaml:"seats"`
}

const maxTimeout = 2 * time.Hour

func (f *frontMatter) fill(r Rule) (Rule, error) {
	in := reader{path: r.Path}
	r.Paths, r.Except = in.globs(&f.Paths), in.globs(&f.Except)
	r.Forbid, r.Require = in.patterns(&f.Forbid), in.patterns(&f.Require)
	r.Imports, r.Binds = in.boundary(&f.Imports), in.bindings(&f.Binds)

	match := in.text(&f.Match)
	if r.CodeOnly = match == "code"; !r.CodeOnly && match != "" && match != "text" {
		in.refuse(&f.Match, "match is text or code, not %q", match)
	}
	if r.Command = strings.TrimSpace(in.text(&f.Command)); r.Command != "" {
		r.Timeout = DefaultTimeout
	}
	if limit := in.text(&f.Timeout); limit != "" {
		var err error
		if r.Timeout, err = time.ParseDuration(limit); err != nil || r.Timeout <= 0 || r.Timeout > maxTimeout {
			in.refuse(&f.Timeout, "timeout is a time such as 90s or 15m, and at most 2h")
		} else if r.Command == "" {
			in.refuse(&f.Timeout, "there is a timeout, but no command")
		}
	}

	// Bindings only keep a rule from going stale: they do not check what it says.
	checks := len(r.Forbid)+len(r.Require) > 0 || !r.Imports.IsZero() || r.Command != ""
	r.Judge, r.NewOnly = in.flag(&f.Judge, "judge", !checks), in.flag(&f.NewOnly, "new_only", false)
	if r.Judge && r.Prose == "" {
		in.refuse(&f.Judge, "the rule is to be judged, but has no prose to judge by")
	} else if !r.Judge && !checks && len(r.Binds) == 0 {
		in.refuse(&f.Judge, "the rule is not judged, and checks nothing")
	}
	if seats := in.text(&f.Seats); seats != "" {
		var err error
		if r.Seats, err = strconv.Atoi(seats); err != nil || r.Seats < 2 || r.Seats > MaxSeats {
			in.refuse(&f.Seats, "seats is a number from 2 to %d: leave it out for one", MaxSeats)
		} else if !r.Judge {
			in.refuse(&f.Seats, "there are seats, but the rule is not judged: add judge: true")
		}
	}
	return r, in.err
}

// A reader takes values out of nodes, and keeps the first error.
type reader struct {
	path string
	err  error
}

func (in *reader) refuse(at *yaml.Node, format string, args ...any) {
	if in.err == nil {
		in.err = fmt.Errorf("%s:%d: %s", in.path, max(at.Line, 1), fmt.Sprintf(format, args...))
	}
}

// text returns "" only for an absent key or an error.
func (in *reader) text(n *yaml.Node) string {
	switch {
	case n.IsZero():
	case n.Kind != yaml.ScalarNode || n.Style&yaml.TaggedStyle != 0:
		in.refuse(n, "expected text here: put it in single quotes")
	case n.Tag == "!!null" || strings.TrimSpace(n.Value) == "":
		in.refuse(n, "the value is empty")
	default:
		return n.Value
	}
	return ""
}

func (in *reader) flag(n *yaml.Node, key string, value bool) bool {
	if in.text(n) != "" && n.Decode(&value) != nil {
		in.refuse(n, "%s is true or false", key)
	}
	return value
}

// list takes one value for a list of one.
func (in *reader) list(n *yaml.Node) []*yaml.Node {
	switch {
	case n.IsZero():
		return nil
	case n.Kind != yaml.SequenceNode:
		return []*yaml.Node{n}
	case len(n.Content) == 0 || len(n.Content) > maxItems:
		in.refuse(n, "a list has 1 to %d entries", maxItems)
		return nil
	}
	return n.Content
}

// glob refuses what could never match a path, since the rule would then pass unseen.
func (in *reader) glob(at *yaml.Node, glob string) string {
	glob = strings.TrimPrefix(glob, "./")
	switch {
	case strings.HasPrefix(glob, "!"):
		in.refuse(at, "%q: a glob cannot be negated: use except", glob)
	case glob == "." || !fs.ValidPath(strings.TrimSuffix(glob, "/")) || backslashed.MatchString(glob):
		in.refuse(at, "%q is not a path from the top of the repository, with forward slashes", glob)
	case !doublestar.ValidatePattern(glob) || strings.Count(glob, "{") > 4:
		in.refuse(at, "%q is not a valid glob", glob)
	}
	return glob
}

// In double quotes, YAML makes a control character of the backslash in "src\tests".
var backslashed = regexp.MustCompile(`\\\w|\p{Cc}`)

func (in *reader) globs(n *yaml.Node) (globs []string) {
	for _, item := range in.list(n) {
		globs = append(globs, in.glob(item, in.text(item)))
	}
	return globs
}

func (in *reader) patterns(n *yaml.Node) (patterns []Pattern) {
	for _, item := range in.list(n) {
		text := in.text(item)
		if _, err := regexp.Compile(text); err != nil {
			in.refuse(item, "not an RE2 pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		} else if strings.Contains(text, "\b") {
			in.refuse(item, `in double quotes \b is a backspace: use single quotes`)
		} else if compiled, err := regexp.Compile("(?m)" + text); err != nil || compiled.MatchString("") {
			in.refuse(item, "the pattern %q matches even an empty file", text)
		} else {
			patterns = append(patterns, Pattern{compiled, text})
		}
	}
	return patterns
}

func (in *reader) boundary(n *yaml.Node) (b Boundary) {
	if n.IsZero() {
		return b
	}
	if n.Kind != yaml.MappingNode || len(n.Content) == 0 {
		in.refuse(n, "imports has the keys forbid and only")
		return b
	}
	lists := map[string]*[]string{"forbid": &b.Forbid, "only": &b.Only}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		list, ok := lists[key.Value]
		if !ok {
			in.refuse(key, "unknown key %q: imports has the keys forbid and only", key.Value)
			return b
		}
		for _, item := range in.list(n.Content[i+1]) {
			// Kept as written: a leading ./ says that the entry is a folder and no module.
			in.glob(item, in.text(item))
			*list = append(*list, item.Value)
		}
	}
	return b
}

var validSymbol = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(?:\.[\pL_$][\pL\pN_$]*)?$`)

func (in *reader) bindings(n *yaml.Node) (binds []Binding) {
	for _, item := range in.list(n) {
		file, symbol, named := strings.Cut(in.text(item), "#")
		if named && !validSymbol.MatchString(symbol) {
			in.refuse(item, "%q is not a symbol such as Name or Type.Method", symbol)
		}
		binds = append(binds, Binding{File: in.glob(item, file), Symbol: symbol, Line: item.Line})
	}
	return binds
}
