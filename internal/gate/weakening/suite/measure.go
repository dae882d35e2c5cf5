package suite

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/source"
)

// maxDepth bounds how far groups nest, and helpers call helpers.
const maxDepth = 8

type helper struct {
	suite *Suite
	unit
}

type measurer struct {
	helpers  map[string][]helper
	measured map[helper]*Test // nil while it is being measured
}

func (m *measurer) measure(s *Suite, u unit, depth int) *Test {
	code := s.Code[u.start:u.end]
	t := &Test{
		File: s.Path, Group: u.group, Name: u.name, Line: s.Line(u.body),
		Text:  source.Squeeze(strings.Replace(s.Bare[u.start:u.end], u.name, "", 1)),
		Loops: len(loop.FindAllStringIndex(code, -1)),
		Marks: s.marksIn(u.start, u.end),
		Words: s.words(u),
	}
	lastCheck := -1
	for _, at := range s.dialect.assertion.FindAllStringIndex(s.Code[u.body:u.end], -1) {
		if lastCheck = u.body + at[0]; s.isTautology(lastCheck, u.body+at[1]) {
			t.Tautologies++
		} else {
			t.Assertions++
		}
	}
	called := map[*Test]bool{}
	for _, c := range call.FindAllStringSubmatchIndex(s.Code[u.body:u.end], -1) {
		at, name := u.body+c[0], s.Code[u.body+c[2]:u.body+c[3]]
		h, known := m.find(s, name, at)
		if !known {
			// Go's helpers take the test as their first argument.
			seemsToAssert := assertLike.MatchString(name) && name != "require" || c[4] >= 0 && s.Language == source.Go
			if seemsToAssert && !s.dialect.assertion.MatchString(s.Code[max(u.body, at-10):u.body+c[1]]) {
				t.Assertions, t.Delegates, lastCheck = t.Assertions+1, append(t.Delegates, name), max(lastCheck, at)
			}
			continue
		}
		if _, begun := m.measured[h]; !begun && depth < maxDepth {
			m.measured[h] = nil
			m.measured[h] = m.measure(h.suite, h.unit, depth+1)
		}
		inner := m.measured[h]
		if inner == nil {
			continue
		}
		if t.Assertions = min(t.Assertions+inner.Assertions, 1<<20); inner.Assertions > 0 {
			lastCheck = max(lastCheck, at)
			t.Delegates = append(t.Delegates, name)
		}
		if !called[inner] {
			called[inner] = true
			t.Tautologies, t.Loops = t.Tautologies+inner.Tautologies, t.Loops+inner.Loops
			t.Marks = append(t.Marks, inner.Marks[:min(len(inner.Marks), maxMarks)]...)
		}
	}
	if depth == 0 {
		t.Marks = append(t.Marks, s.earlyReturns(u, lastCheck)...)
	}
	return t
}

// find returns the helper that a call means: the nearest in its file, or else one in another file that it could see.
func (m *measurer) find(s *Suite, name string, at int) (helper, bool) {
	var best helper
	for _, h := range m.helpers[name] {
		visible := h.suite.Language == s.Language && (!IsTestFile(h.suite.Path) || s.Language == source.Go && path.Dir(h.suite.Path) == path.Dir(s.Path))
		if h.suite == s && (best.suite != s || h.start < at) || visible && best.suite == nil {
			best = h
		}
	}
	return best, best.suite != nil
}

var word = re("[\\pL\\pN_$]+|[\"'`][ \\n]*[\"'`]")

// words leaves out the unit's own name, and Go's messages of failure.
func (s *Suite) words(u unit) map[string]bool {
	words := map[string]bool{}
	for _, m := range word.FindAllStringIndex(s.Code[u.start:u.end], -1) {
		from := u.start + m[0]
		if before := s.Code[max(0, from-7):from]; before != "Errorf(" && before != "Fatalf(" {
			words[strings.Trim(s.Bare[from:u.start+m[1]], "\"'`")] = true
		}
	}
	maps.DeleteFunc(words, func(w string, _ bool) bool { return w == u.name || w == "" || commonWords[w] })
	return words
}

var (
	constant   = re(`^(?:true|True|false|False|None|null|nil|undefined|-?[\d.]+|"[^"]*"|'[^']*')$`)
	alwaysTrue = re(`^(?:[Tt]rue|[1-9]\d*|not ?False|!false|"[^"]+"|'[^']+')$|(?: or True|\|\| ?true)$|^(?:True or |true ?\|\|)`)
	sameness   = re(`(?i)equal|_eq\b|\bis\b|same`)
	truth      = re(`(?i)^\W*(?:assert|\w+\.(?:true|ok)|assert_?true)\W*$`)
	matcher    = re(`^\)\s*\.(?:toBe|to(?:Strict)?Equal|to\.(?:deep\.)?equal)\(`)
	equality   = re(` *===? *| is `)
)

// isTautology reports whether the assertion whose name lies between two offsets holds whatever the code does.
func (s *Suite) isTautology(start, end int) bool {
	name := s.Code[start:end]
	if strings.HasSuffix(name, "!") && strings.HasPrefix(s.Code[end:], "(") {
		end++
	}
	firstEnd := argumentEnd(s.File, end)
	if s.Code[end-1] != '(' {
		if name != "assert" {
			return false
		}
		// Python's statement ends with its line. One that goes on in brackets is not looked into.
		line, _, _ := strings.Cut(s.Bare[end:firstEnd], "\n")
		return holdsAlways(line)
	}
	if s.Language == source.Go && strings.TrimSpace(s.Code[end:firstEnd]) == "t" && firstEnd < len(s.Code) {
		end, firstEnd = firstEnd+1, argumentEnd(s.File, firstEnd+1)
	}
	first, rest := strings.TrimSpace(s.Bare[end:firstEnd]), s.Code[firstEnd:]
	switch {
	case strings.HasPrefix(name, "expect"):
		if m := matcher.FindString(rest); m != "" {
			return identical(first, s.Bare[firstEnd+len(m):argumentEnd(s.File, firstEnd+len(m))])
		}
		return alwaysTrue.MatchString(first) && (strings.HasPrefix(rest, ").toBeTruthy(") || strings.HasPrefix(rest, ").toBeDefined("))
	case sameness.MatchString(name) && !strings.Contains(strings.ToLower(name), "not") && strings.HasPrefix(rest, ","):
		return identical(first, s.Bare[firstEnd+1:argumentEnd(s.File, firstEnd+1)])
	case strings.Contains(name, "False"):
		return strings.EqualFold(first, "false")
	}
	return truth.MatchString(name) && holdsAlways(first)
}

func holdsAlways(condition string) bool {
	condition = strings.TrimSpace(condition)
	sides := equality.Split(condition, 3)
	return alwaysTrue.MatchString(condition) || len(sides) == 2 && identical(sides[0], sides[1])
}

// identical is false for calls, which may give two results.
func identical(a, b string) bool {
	a, b = source.Squeeze(a), source.Squeeze(b)
	return a == b && a != "" && (constant.MatchString(a) || !strings.Contains(a, "()"))
}

// argumentEnd returns the offset of the comma or bracket that ends the argument at an offset.
func argumentEnd(f *source.File, at int) int {
	limit := min(at+2000, len(f.Code))
	for ; at < limit && !strings.ContainsRune(",)]};", rune(f.Code[at])); at++ {
		if strings.ContainsRune("([{", rune(f.Code[at])) {
			at = f.Closing(at)
		}
	}
	return min(at, len(f.Code))
}

// sorted returns units in the order in which they start.
func sorted(units ...[]unit) []unit {
	return slices.SortedFunc(slices.Values(slices.Concat(units...)), func(a, b unit) int { return cmp.Compare(a.start, b.start) })
}
