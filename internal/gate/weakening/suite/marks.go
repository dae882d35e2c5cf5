package suite

import (
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/source"
)

// maxMarks bounds the marks of one kind that are looked into, in one test or between two.
const maxMarks = 100

func (s *Suite) marksIn(start, end int) (marks []Mark) {
	for _, m := range s.placedMarks(start, end) {
		marks = append(marks, m.Mark)
	}
	return marks
}

// A placedMark applies to the tests in its scope.
type placedMark struct {
	Mark
	at    int
	scope unit
}

func (s *Suite) placedMarks(start, end int) (marks []placedMark) {
	for _, form := range s.dialect.marks {
		for _, m := range form.pattern.FindAllStringSubmatchIndex(s.Code[start:end], maxMarks) {
			at := start + m[0]
			mark := Mark{What: form.what, Line: s.Line(at)}
			if len(m) > 2 && m[2] >= 0 {
				mark.When = s.Bare[at:argumentEnd(s.File, start+m[3])]
			} else if heads := s.headsAround(start, at); len(heads) > 0 && branch.MatchString(heads[0]) {
				mark.When = heads[0]
			}
			mark.When = strings.ReplaceAll(source.Squeeze(mark.When), "'", `"`)
			marks = append(marks, placedMark{Mark: mark, at: at})
		}
	}
	for _, alias := range s.aliases {
		for _, m := range alias.use.FindAllStringIndex(s.Code[start:end], maxMarks) {
			marks = append(marks, placedMark{Mark: alias.Mark, at: start + m[0]})
		}
	}
	return marks
}

// An alias is a mark under a name of the file's own, as in `slow = pytest.mark.skipif(...)`.
type alias struct {
	Mark
	use *regexp.Regexp
}

var aliasDefinition = re(`(?m)^(\w+) *= *(?:pytest\.mark|unittest)\.\w+`)

func (s *Suite) findAliases() (aliases []alias) {
	for _, m := range aliasDefinition.FindAllStringSubmatchIndex(s.Code, maxMarks) {
		name := s.Code[m[2]:m[3]]
		for _, mark := range s.marksIn(m[0], min(m[1]+1, len(s.Code))) {
			aliases = append(aliases, alias{mark, re(`(?:@|\bpytestmark *= *\[?)` + name + `\b`)})
		}
	}
	return aliases
}

// sharedMarks are those outside every test and helper, or in a fixture. Each applies to the group that it is in, or to the file.
func (s *Suite) sharedMarks() (marks []placedMark) {
	if len(s.tests) == 0 {
		return nil
	}
	from := 0
	for _, u := range append(sorted(s.tests, s.helpers), unit{start: len(s.Code)}) {
		if u.start >= from && (u.end == 0 || !s.isFixture(u)) {
			marks, from = append(marks, s.placedMarks(from, u.start)...), u.end
		}
	}
	marks = slices.DeleteFunc(marks, func(m placedMark) bool { return s.namesAMark(m.at) })
	for i := range marks {
		marks[i].scope = unit{end: len(s.Code)}
		for _, group := range s.groups {
			if group.holds(marks[i].at) {
				marks[i].scope = group
			}
		}
	}
	return marks
}

func (s *Suite) isFixture(u unit) bool {
	return s.dialect.fixture.MatchString(u.name) && u.name != "" || strings.Contains(s.Code[u.start:u.body], "autouse")
}

var markInWaiting = re(`^\s*(?:(?:from|import|pytest\.param)\b|(?:(?:const|let) +)?\w+ *= *(?:\w+\.)*$)`)

// namesAMark reports whether a mark is only imported or given a name there, and so applies to no test yet.
func (s *Suite) namesAMark(at int) bool {
	before := s.lineBefore(at)
	return markInWaiting.MatchString(before) && !strings.HasPrefix(strings.TrimSpace(before), "pytestmark")
}

func (s *Suite) lineBefore(at int) string {
	text := s.Bare[max(0, at-300):at]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// headsAround returns the heads of the blocks after start that hold an offset, innermost first.
func (s *Suite) headsAround(start, at int) (heads []string) {
	if s.Language != source.Python {
		for i := start; i < at; i++ {
			if s.Code[i] != '{' {
				continue
			}
			if end := s.Closing(i); end < at {
				i = end
			} else {
				heads = append(heads, s.lineBefore(i))
			}
		}
	} else {
		var indents []int
		for line := range strings.Lines(s.Bare[start:at] + ".") {
			head := strings.TrimLeft(line, " \t")
			for strings.TrimSpace(head) != "" && len(indents) > 0 && indents[len(indents)-1] >= len(line)-len(head) {
				heads, indents = heads[:len(heads)-1], indents[:len(indents)-1]
			}
			if strings.HasSuffix(strings.TrimSpace(head), ":") || strings.HasPrefix(head, "def ") {
				heads, indents = append(heads, head), append(indents, len(line)-len(head))
			}
		}
	}
	if before := s.lineBefore(at); branch.MatchString(before) && !strings.Contains(before, "{") {
		heads = append(heads, before)
	}
	slices.Reverse(heads)
	return heads
}

// earlyReturns finds the returns that leave a test before its last check, other than right after a failure.
func (s *Suite) earlyReturns(u unit, lastCheck int) (marks []Mark) {
	// The test's own block is no closure.
	start := u.body
	if s.Language != source.Python {
		start += 1 + strings.IndexByte(s.Code[u.body:u.end], '{')
	}
	for _, m := range s.dialect.leave.FindAllStringIndex(s.Code[start:max(start, lastCheck)], maxMarks) {
		at := start + m[0]
		heads := s.headsAround(start, at)
		if slices.ContainsFunc(heads, func(head string) bool { return s.dialect.closure.MatchString(head) && !subtest.MatchString(head) }) {
			continue
		}
		previous := s.lineBefore(len(strings.TrimRight(s.Code[:at], " \t\n")))
		if len(heads) > 0 && branch.MatchString(heads[0]) && s.dialect.assertion.MatchString(previous) {
			continue
		}
		marks = append(marks, Mark{What: "returns before its last check", Line: s.Line(at)})
	}
	return marks
}
