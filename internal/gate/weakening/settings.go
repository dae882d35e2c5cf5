package weakening

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/gate/weakening/suite"
	"github.com/writ/writ/internal/guard/action"
)

// A setting is all that the changed files of one folder say under one key.
type setting struct {
	file   string
	line   int
	values []string
}

// compareSettings goes by folder, so that moving a setting to another file is no change.
func (s *search) compareSettings() {
	for _, r := range runners {
		folders := map[string][]string{}
		for _, d := range s.files {
			for _, p := range slices.Compact([]string{d.From, d.To}) {
				if slices.ContainsFunc(r.places, func(at place) bool { return at.file.MatchString(path.Base(p)) }) && !source.Vendored(p) {
					folders[path.Dir(p)] = append(folders[path.Dir(p)], p)
				}
			}
		}
		for _, folder := range slices.Sorted(maps.Keys(folders)) {
			before, after := r.read(s.base, folders[folder]), r.read(s.head, folders[folder])
			for _, key := range slices.Sorted(maps.Keys(after)) {
				if now := after[key]; s.narrows(r, folder, key, before[key].values, now.values) && s.keepsTests(folder, r.language) {
					s.report(Narrowed, now.file, now.line, strings.Join(now.values, "\n"), "With this %s, %s may run fewer tests.", key, r.name)
				}
			}
		}
	}
}

func (s *search) narrows(r runner, folder, key string, before, after []string) bool {
	lacks := func(values []string) func(string) bool {
		return func(v string) bool { return !slices.Contains(values, v) && !harmless.MatchString(v) }
	}
	lost := len(before) == 0 || slices.ContainsFunc(before, lacks(after))
	switch r.settings[key] {
	case selects:
		return lost
	case selectsFiles:
		negated := slices.ContainsFunc(after, func(v string) bool { return strings.HasPrefix(v, "!") && lacks(before)(v) })
		return negated || lost && s.dropsAFile(r, folder, before, after)
	case replaces:
		return !slices.Equal(before, after)
	}
	return slices.ContainsFunc(after, lacks(before))
}

func (s *search) dropsAFile(r runner, folder string, before, after []string) bool {
	var tests []string
	for _, p := range s.head.paths() {
		if inside, ok := strings.CutPrefix(p, folder+"/"); (ok || folder == ".") && source.LanguageOf(p) == r.language && suite.IsTestFile(p) {
			tests = append(tests, inside)
		}
	}
	matchedBy := func(globs []string) func(string) bool {
		return func(p string) bool {
			return slices.ContainsFunc(globs, func(glob string) bool {
				glob = path.Clean(strings.Replace(glob, "<rootDir>", ".", 1))
				return glob == "." || action.GlobNames(glob, p) || action.GlobNames(glob, path.Base(p))
			})
		}
	}
	// If the old value matches nothing, it is not a plain glob, and may have meant any.
	unknown := !slices.ContainsFunc(tests, matchedBy(before))
	return slices.ContainsFunc(tests, func(p string) bool { return (unknown || matchedBy(before)(p)) && !matchedBy(after)(p) })
}

var (
	settingKey  = re(`(?m)(?:^|[{,])([ \t]*)["']?([\w-]+)["']?[ \t]*[:=][ \t]*`)
	nextSection = re(`(?m)^\[[\w.:"-]+\]`)
	iniComment  = re(`(?m)^[ \t]*[#;].*`)
	valueItem   = re(`"[^"\n]*"|'[^'\n]*'|[^\s,\[\]{}]+`)
)

func (r runner) read(t *tree, paths []string) map[string]setting {
	settings := map[string]setting{}
	for _, p := range paths {
		at := r.places[slices.IndexFunc(r.places, func(at place) bool { return at.file.MatchString(path.Base(p)) })]
		f := t.file(p)
		if f == nil {
			continue
		}
		if strings.Contains(path.Ext(p), "json") {
			f = source.Read(p+".js", []byte(f.Text))
		}
		for _, span := range sections(f, at.section) {
			others := otherSection.FindAllStringIndex(f.Bare, 100)
			for _, m := range settingKey.FindAllStringSubmatchIndex(f.Bare[span[0]:span[1]], -1) {
				key, start := f.Bare[span[0]+m[4]:span[0]+m[5]], span[0]+m[1]
				sense, known := r.settings[key]
				if !known || slices.ContainsFunc(others, func(o []int) bool { return o[0] < start && start < f.Closing(o[1]-1) }) {
					continue
				}
				values := valuesOf(iniComment.ReplaceAllString(f.Bare[start:valueEnd(f, start, m[3]-m[2])], ""), sense)
				settings[key] = setting{p, f.Line(start), append(settings[key].values, values...)}
			}
		}
	}
	return settings
}

// sections returns the spans that start with a heading in brackets, or with an opening brace.
func sections(f *source.File, start *regexp.Regexp) (spans [][2]int) {
	if start == nil {
		return [][2]int{{0, len(f.Bare)}}
	}
	for _, m := range start.FindAllStringIndex(f.Bare, 100) {
		span := [2]int{m[1] - 1, len(f.Bare)}
		if len(spans) > 0 && m[0] < spans[len(spans)-1][1] {
			continue
		} else if f.Bare[span[0]] == '{' {
			span[1] = f.Closing(span[0])
		} else if next := nextSection.FindStringIndex(f.Bare[m[1]:]); next != nil {
			span[1] = m[1] + next[0]
		}
		spans = append(spans, span)
	}
	return spans
}

// valueEnd returns where a value ends: with its brackets, or else with the lines that are indented under its key.
func valueEnd(f *source.File, at, indent int) int {
	isScript := f.Language == source.JavaScript
	for ; at < len(f.Code); at++ {
		switch c := f.Code[at]; {
		case c == '[' || c == '(' || c == '{':
			at = f.Closing(at)
		case isScript && (c == ',' || c == '}'):
			return at
		case c == '\n' && !isScript:
			line, _, _ := strings.Cut(f.Bare[at+1:], "\n")
			if text := strings.TrimLeft(line, " \t"); text != "" && len(line)-len(text) <= indent && !strings.ContainsAny(text[:1], "-#;") {
				return at
			}
		}
	}
	return len(f.Code)
}

func valuesOf(text string, sense sense) (values []string) {
	if sense == options {
		for _, m := range narrowingOptions.FindAllStringSubmatch(text, -1) {
			values = append(values, strings.Map(dropPunctuation, m[1]))
		}
		return values
	}
	for _, item := range valueItem.FindAllString(text, -1) {
		// The keys of an object in a list are no values.
		if (item != "-" || sense == replaces) && !strings.HasSuffix(item, ":") {
			values = append(values, strings.Trim(item, `"'`))
		}
	}
	return values
}

func dropPunctuation(r rune) rune {
	if strings.ContainsRune(" \t\"',=[]", r) {
		return -1
	}
	return r
}
