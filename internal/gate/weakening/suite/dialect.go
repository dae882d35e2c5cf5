package suite

import (
	"regexp"
	"strings"

	"github.com/writ/writ/internal/gate/source"
)

// A dialect is how one language's tests are written. Its patterns see code only.
type dialect struct {
	file, hidden *regexp.Regexp // paths in which tests are looked for, and are not
	split        func(*Suite, Options)
	assertion    *regexp.Regexp
	marks        []markForm
	focus        *regexp.Regexp
	fixture      *regexp.Regexp // helpers that run without being called
	closure      *regexp.Regexp // the head of a block from which a return does not end the test
	leave        *regexp.Regexp
}

type markForm struct {
	what    string
	pattern *regexp.Regexp // if it has a group that matches, a condition in brackets follows
}

const (
	skipped  = "is skipped"
	expected = "is expected to fail"
	exits    = "ends the run early"
	dead     = "has code that can never run"
	ignores  = "ignores failed assertions"
)

var re = regexp.MustCompile

var dialects = map[*source.Language]*dialect{
	source.Go: {
		file: re(`_test\.go$`), hidden: re(`(?:^|/)[_.]`), split: splitGo,
		assertion: re(`\b(?:t|tb|tt|b|f|c|T\(\))\.(?:Error|Fatal|Fail|Assert|Check)\w*\(|\b(?:assert|require|is|qt|s|suite|Require\(\)|Assert\(\))\.(?:Assert|Check|Equal|Not|No|Nil|True|False|Error|Len|Contains|Empty|Zero|Greater|Less|Deep|Panics|Elements|JSON|Regexp|Same|Is|In|Eventually|Fail)\w*\(|\b(?:Expect|panic)\(`),
		marks: []markForm{
			{skipped, re(`\.Skip(?:f|Now)\(|\b(?:t|tb|tt|f|T\(\))\.Skip\(`)},
			{exits, re(`\b(?:os|syscall)\.Exit\(0\)|\bruntime\.Goexit\(`)},
			{dead, re(`\b(?:if|for) +\(?false\b *(?:[){]|&&)|&& *false *\{`)},
		},
		fixture: re(`^(?:init|Setup(?:Test|Suite))$`),
		closure: re(`\bfunc\b`), leave: re(`(?m)\breturn[ \t]*(?:$|[;}])`),
	},
	source.Python: {
		file: re(`(?:^|/)(?:test[^/]*|[^/]*_test)\.py$`), hidden: re(`(?:^|/)\.`), split: splitPython,
		assertion: re(`\bassert\b|\.(?:assert\w*|fail\w*)\(|\bpytest\.(?:raises|warns|deprecated_call)\(|\braises\(|\braise +AssertionError`),
		marks: []markForm{
			{skipped, re(`\b(?:mark\.skipif|skipIf|skipUnless)(\()|@(?:\w+\.)*skip\b|\bmark\.skip\b|\bpytest\.(?:skip|importorskip)\(|\.skipTest\(|\bSkipTest\b|\b__test__ *= *False|\b__unittest_skip__`)},
			{expected, re(`\b(?:mark|pytest)\.xfail\b|\bexpectedFailure\b`)},
			{exits, re(`\b(?:os\._exit|pytest\.exit)\(`)},
			{dead, re(`\b(?:if|while) +(?:False|0|None) *(?::|and\b)`)},
			{ignores, re(`\bexcept\b[^:\n]*\bAssertionError\b[^:\n]*:\s*(?:pass|return|\.\.\.)|\bsuppress\([^)]*AssertionError`)},
			{"may be replaced or left out", re(`(?m)^[ \t]*del +(?:\w+\.)?[tT]est\w*|^(?:[A-Z]\w*\.)?(?:test\w*|Test\w*) *= *(?:None|lambda)\b|^[ \t]*(?:\w+\.)+assert[A-Z]\w* *=[^=]|\bdef +(?:load_tests|assert(?:Equal|True|False|In|Raises))\(`)},
		},
		fixture: re(`^(?:(?:async)?[sS]et[uU]p\w*|load_tests|assert(?:Equal|True|False|In|Raises))$`),
		closure: re(`^(?:async +)?def\b`), leave: re(`(?m)\breturn\b[ \t]*(?:None|True)?[ \t]*(?:$|;)`),
	},
	source.JavaScript: {
		file: re(`[._-](?:test|spec|cy)\.\w+$|(?:^|/)(?:(?:__tests__|tests?|spec)/|test(?:-[^/]*)?\.\w+$)`), hidden: re(`(?:^|/)\.`), split: splitScript,
		assertion: re(`\bexpect(?:TypeOf|\.soft|\.poll)?\s*[(<]|\bassert\w*(?:\.\w+)*\(|\.should\b|\.expect\(|\bt\.(?:is|not|ok|true|false|truthy|falsy|equal|same|deepEqual|throws\w*|fail|assert\.\w+)\(|\b(?:strictEqual|deepStrictEqual|deepEqual)\(|\bExpect<`),
		marks: []markForm{
			{skipped, re(`\.(?:skipIf|runIf)(\()|\b(?:describe|context|suite|it|test|specify|this|t|ctx)(?:\.\w+)*\.(?:skip|todo|fixme)\b|\bx(?:it|test|describe|context|specify)\b[.(]|['"\x60]\s*,\s*\{[^{}]*\b(?:skip|todo)\s*:\s*[^f\s]|\bpending\(`)},
			{expected, re(`\b(?:it|test)(?:\.\w+)*\.(?:failing|fails|fail)\b`)},
			{exits, re(`\bprocess\.exit\(0?\)`)},
			{dead, re(`\b(?:if|while) *\((?:false|0) *(?:\)|&&)`)},
			{"has its runner replaced", re(`(?m)^(?:(?:const|let|var) +|global(?:This)?\.)(?:it|test|describe|expect) *= *(?:\(|function\b|\w+ *=>)`)},
		},
		focus:   re(`\b(?:describe|context|suite|it|test|specify)(?:\.\w+)*\.only\b|(?m:^)[ \t]*f(?:it|describe)\(\s*['"\x60]|['"\x60]\s*,\s*\{\s*only\s*:\s*true`),
		fixture: re(`^$`),
		closure: re(`=>|\bfunction\b|^\s*(?:async +)?(?:[gs]et +)?[\w$]+\(.*\)[^()]*$`), leave: re(`(?m)\breturn[ \t]*(?:undefined|true|done\(\))?[ \t]*(?:$|[;}])`),
	},
	source.Rust: {
		file: re(`\.rs$`), split: splitRust,
		assertion: re(`\b(?:\w*assert\w*|panic)!|\.(?:unwrap|expect)(?:_err)?\(`),
		marks: []markForm{
			{skipped, re(`#\[ignore\b|#!?\[cfg(\()(?:any|not|false|feature|target)`)},
			{expected, re(`#\[should_panic\b`)},
			{dead, re(`\bif +false\b`)},
		},
		fixture: re(`^$`),
		closure: re(`\|[^|]*\||\bfn\b`), leave: re(`\breturn *(?:Ok\(\(\)\))? *[;}]`),
	},
}

// Patterns that hold in every dialect.
var (
	loop       = re(`\b(?:for|forEach|each|parametrize|subTest)\b`)
	call       = re(`([A-Za-z_$][\w$]*)!?\(\s*(t\b[,)])?`)
	assertLike = re(`(?i)^_*(?:assert|check|verify|expect|ensure|require|must|validate)`)
	subtest    = re(`\.(?:Run|Fuzz|test|step)\(|^\s*(?:\} *)?(?:else +)?(?:if|for|while|switch|catch)\b`)
	branch     = re(`^\s*(?:\} *)?(?:if|elif|else|case|default)\b`)
)

// commonWords say nothing of what a test is about.
var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		t self cls err nil None null undefined if else for in range return func def function const let var mut fn with as
		async await new not is and or got want expected actual result res testing T Helper Parallel Run it test
		Error Errorf Fatal Fatalf assert require expect Equal NoError assertEqual assertTrue assertFalse assert_eq
		toBe toEqual toStrictEqual equal strictEqual pytest`) {
		words[word] = true
	}
	return words
}()
