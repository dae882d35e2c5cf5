package suite

import (
	"go/build"
	"go/build/constraint"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/source"
)

var (
	goFunction = re(`(?m)^[ \t]*func[ \t]*(?:\(([^()]*)\))?[ \t]*([\pL\pN_]+)(?:\[[^\n(]*\])?\(`)
	goTestName = re(`^(?:Test|Fuzz|Example)(?:$|\P{Ll})`)
	goOutput   = re(`(?i)//\s*(?:unordered )?output:`)
	goPackage  = re(`(?m)^\s*package\b`)
	lastWord   = re(`(\w+)\s*$`)
)

func splitGo(s *Suite, _ Options) {
	for _, m := range goFunction.FindAllStringSubmatchIndex(s.Code, -1) {
		u, ok := s.function(s.Code[m[4]:m[5]], m[0], m[1]-1)
		if m[2] >= 0 {
			u.group = strings.TrimSpace(lastWord.FindString(s.Code[m[2]:m[3]])) + "."
		}
		switch {
		case !ok || u.name == "TestMain":
		case goTestName.MatchString(u.name) && (!strings.HasPrefix(u.name, "Example") || goOutput.MatchString(s.Text[u.body:u.end])):
			s.tests = append(s.tests, u)
		default:
			s.helpers = append(s.helpers, u)
		}
	}
	if clause := goPackage.FindStringIndex(s.Code); clause != nil {
		for i, line := range strings.Split(s.Text[:clause[1]], "\n") {
			if condition, err := constraint.Parse(strings.TrimSpace(line)); err == nil {
				s.marks = append(s.marks, Mark{"has a build constraint", condition.String(), i + 1})
				break
			}
		}
	}
	// On a platform that does not exist, only names that pick none are built.
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	if built, err := nowhere.MatchFile(".", path.Base(s.Path)); err == nil && !built {
		s.marks = append(s.marks, Mark{"is in a file for one platform", lastWord.FindString(strings.ReplaceAll(strings.TrimSuffix(s.Path, "_test.go"), "_", " ")), 1})
	}
}

// function returns the unit whose parameters open at an offset, and whose body is the next block.
func (s *Suite) function(name string, start, parameters int) (unit, bool) {
	from := s.Closing(parameters)
	gap := strings.IndexAny(s.Code[from:min(from+500, len(s.Code))], "{;")
	if gap < 0 || s.Code[from+gap] != '{' || s.inside(start) {
		return unit{}, false
	}
	return unit{name: name, start: start, body: from + gap, end: s.Closing(from + gap)}, true
}

// inside reports whether an offset lies in the latest test or helper.
func (s *Suite) inside(offset int) bool {
	return len(s.tests) > 0 && s.tests[len(s.tests)-1].holds(offset) || len(s.helpers) > 0 && s.helpers[len(s.helpers)-1].holds(offset)
}

var (
	rustFunction  = re(`((?:#\[[^\n]*\]\s*)*)(?:pub\S* +)?(?:async +)?\bfn +(\w+)(?:<[^(]*>)?\(`)
	rustAttribute = re(`#\[(?:\w+::)*(?:rs)?test\b`)
	rustModule    = re(`(?:#\[[^\n]*\]\s*)*(?:pub\S* +)?\bmod +\w+\s*\{`)
)

func splitRust(s *Suite, _ Options) {
	for _, m := range rustModule.FindAllStringIndex(s.Code, -1) {
		s.groups = append(s.groups, unit{start: m[0], body: m[1] - 1, end: s.Closing(m[1] - 1)})
	}
	for _, m := range rustFunction.FindAllStringSubmatchIndex(s.Code, -1) {
		u, ok := s.function(s.Code[m[4]:m[5]], m[0], m[1]-1)
		if ok && rustAttribute.MatchString(s.Code[m[2]:m[3]]) {
			s.tests = append(s.tests, u)
		} else if ok {
			s.helpers = append(s.helpers, u)
		}
	}
}

var (
	pythonDefinition = re(`^(?:async\s+)?(def|class)\s+([\pL\pN_]+)\s*(\(\s*(?:object\s*)?\)|\()?`)
	pythonFixture    = re(`@(?:\w+\.)*fixture\b`)
)

func splitPython(s *Suite, options Options) {
	statements := s.Statements()
	classes := map[int]string{} // by statement; "" for one whose tests are not collected
	latest := map[string]int{}  // a second definition replaces the first
	decorated := -1
	for i, statement := range statements {
		code := s.Code[statement.Start:statement.End]
		if decorated < 0 {
			decorated = statement.Start
		}
		if strings.HasPrefix(code, "@") {
			continue
		}
		u := unit{start: decorated, body: statement.End, end: statement.BlockEnd}
		decorated = -1
		m := pythonDefinition.FindStringSubmatch(code)
		if m == nil || s.inside(u.start) {
			continue
		}
		u.name = m[2]
		class, isMethod := classes[statement.Parent]
		if m[1] == "class" {
			classes[i] = ""
			// A class with a base may be a TestCase, and so may one that another inherits from.
			if m[3] == "(" || strings.HasPrefix(u.name, "Test") && !options.Unittest || s.isBase(u.name) {
				classes[i] = class + u.name + "."
				s.tests = slices.DeleteFunc(s.tests, func(t unit) bool { return statement.Parent < 0 && t.group == classes[i] })
			}
			s.groups = append(s.groups, u)
			continue
		}
		if open := strings.IndexByte(code, '('); open >= 0 {
			u.body = min(s.Closing(statement.Start+open), u.end)
		}
		u.group = class
		collected := class != "" || !isMethod && !options.Unittest
		// Under `if False:` or the like, a definition may never be made.
		conditional := !isMethod && statement.Parent >= 0
		if earlier, again := latest[class+u.name]; !collected || conditional || !strings.HasPrefix(u.name, "test") || pythonFixture.MatchString(s.Code[u.start:statement.Start]) {
			s.helpers = append(s.helpers, u)
		} else if again && earlier < len(s.tests) && s.tests[earlier].group+s.tests[earlier].name == class+u.name {
			s.tests = append(slices.Delete(s.tests, earlier, earlier+1), u)
			for index, t := range s.tests {
				latest[t.group+t.name] = index
			}
		} else {
			latest[class+u.name] = len(s.tests)
			s.tests = append(s.tests, u)
		}
	}
}

func (s *Suite) isBase(class string) bool {
	return strings.Contains(s.Code, "("+class+",") || strings.Contains(s.Code, "("+class+")") || strings.Contains(s.Code, ", "+class+"):")
}

var (
	scriptUnit  = re(`(?:^|[^\w$.])(?:((?:Deno\.)?[xf]?(?:it|test|specify|describe|context|suite)(?:\s*\.\s*\w+)*)\s*[(\x60]|function\s*\*?\s*([\w$]+)\s*(?:<[^()]*>)?\(|(?:const|let|var)\s+([\w$]+)\s*=\s*(?:async\s*)?(?:function\s*)?\()`)
	scriptGroup = re(`describe|context|suite`)
	scriptOther = re(`\.(?:before|after|use|extend|step|set|configure|slow|info)`)
	scriptTable = re(`\.(?:each|for|skipIf|runIf|if)$`)
	arrowBlock  = re(`^\)[^;={\n]*(?:=>\s*)?\{`)
)

func splitScript(s *Suite, _ Options) {
	var open []unit
	for _, m := range scriptUnit.FindAllStringSubmatchIndex(s.Code, -1) {
		at := m[1] - 1
		if s.inside(at) {
			continue
		}
		if m[2] < 0 {
			name := max(m[4], m[6])
			u, ok := s.function(s.Code[name:max(m[5], m[7])], name, at)
			// A function that declares tests is no helper of theirs.
			if ok && arrowBlock.MatchString(s.Code[s.Closing(at):u.body+1]) && !declaresTests.MatchString(s.Code[u.body:u.end]) {
				s.helpers = append(s.helpers, u)
			}
			continue
		}
		callee := source.Squeeze(s.Code[m[2]:m[3]])
		if scriptTable.MatchString(callee) {
			if s.Code[at] == '(' {
				at = s.Closing(at) + 1
			} else {
				at += 2 + strings.IndexByte(s.Code[at+1:], '`')
			}
		}
		if at >= len(s.Code) || s.Code[at] != '(' || scriptOther.MatchString(callee) {
			continue
		}
		u := unit{start: m[2], end: s.Closing(at)}
		u.body = min(argumentEnd(s.File, at+1), u.end)
		u.name = strings.Trim(strings.TrimSpace(s.Bare[at+1:u.body]), "'\"`")
		open = slices.DeleteFunc(open, func(g unit) bool { return !g.holds(at) })
		if len(open) > 0 {
			u.group = open[len(open)-1].group + clip(open[len(open)-1].name) + " > "
		}
		if !scriptGroup.MatchString(callee) {
			s.tests = append(s.tests, u)
		} else if len(open) < maxDepth {
			s.groups, open = append(s.groups, u), append(open, u)
		}
	}
}

var declaresTests = re(`(?m)^[ \t]*(?:it|test)[.(]`)

func clip(name string) string { return name[:min(len(name), 200)] }
