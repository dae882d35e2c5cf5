package rule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/rule"
)

func parse(text string) (rule.Rule, error) {
	rules, err := rule.Parse([]rule.Source{{Path: ".writ/rules/r.md", Text: text}})
	if err != nil {
		return rule.Rule{}, err
	}
	return rules[0], nil
}

func TestARuleIsReadWithAMarkAndWindowsLineEnds(t *testing.T) {
	r, err := parse("\uFEFF---\r\npaths: src\r\nexcept: ['**/*_test.go']\r\ncommand: make lint\r\ntimeout: 90s\r\nbinds: a.go#T.M\r\n---\r\n# Keep it tidy\r\n\r\nWhy.\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if r.ID != "r" || r.Title != "Keep it tidy" || r.Prose != "# Keep it tidy\n\nWhy." || r.Command != "make lint" || r.Timeout != 90*time.Second || r.Judge ||
		!slices.Equal(r.Binds, []rule.Binding{{File: "a.go", Symbol: "T.M", Line: 6}}) {
		t.Errorf("got %+v", r)
	}
	for path, want := range map[string]bool{"src/a/b.go": true, "src/a/b_test.go": false, "srcs/b.go": false} {
		if r.Covers(path) != want {
			t.Errorf("Covers(%s) is not %v", path, want)
		}
	}
}

func TestFrontMatterIsNeverTakenForProse(t *testing.T) {
	if r, err := parse("---\rforbid: x\r---\rNo x.\r"); err != nil || len(r.Forbid) != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
	for _, opening := range []string{"# No x", "—", "----", "---\u00a0", "```yaml"} {
		if _, err := parse(opening + "\nforbid: x\n---\nNo x.\n"); err == nil || !strings.Contains(err.Error(), "r.md:2: this would be prose") {
			t.Errorf("%q gives %v", opening, err)
		}
	}
}

func TestARuleThatChecksNothingElseIsJudged(t *testing.T) {
	for text, want := range map[string]bool{
		"Be kind.\n":                            true,
		"---\n---\nBe kind.":                    true,
		"---\nbinds: a.go\n---\nBe kind.":       true,
		"---\nbinds: a.go\njudge: false\n---":   false,
		"---\nforbid: x\n---\nNo x.":            false,
		"---\nforbid: x\njudge: true\n---\nNo.": true,
	} {
		if r, err := parse(text); err != nil || r.Judge != want {
			t.Errorf("%q: judged is %v, error %v", text, r.Judge, err)
		}
	}
}

func TestMistakesAreRefusedByLine(t *testing.T) {
	for front, want := range map[string]string{
		"paths: a\nforbids: x":        `:3: unknown key "forbids"`,
		"paths:\n  - a\n  - 'b['":     `:4: "b[" is not a valid glob`,
		"paths: /src":                 ":2: \"/src\" is not a path",
		"paths: ['!a']":               ":2: \"!a\": a glob cannot be negated",
		`except: "src\tests"`:         `:2: "src\tests" is not a path`,
		"forbid: ‘eval’":              ":2: curly quotes",
		"paths: []":                   ":2: a list has",
		"forbid:":                     ":2: the value is empty",
		"forbid:\n  - a\n  - '(?=b)'": ":4: not an RE2 pattern",
		`forbid: "\bx"`:               ":2: in double quotes",
		"require: 'a*'":               ":2: the pattern",
		"imports:\n  deny: [a]":       `:3: unknown key "deny"`,
		"imports: [a]":                ":2: imports has",
		"binds: 'a.go#b c'":           ":2: \"b c\" is not a symbol",
		"timeout: 5s":                 ":2: there is a timeout",
		"command: x\ntimeout: 5":      ":3: timeout is",
		"judge: perhaps":              ":2: judge is",
		"judge: false":                ":2: the rule is not judged",
		"seats: 1":                    ":2: seats is a number",
		"seats: 6":                    ":2: seats is a number",
		"seats: 2.5":                  ":2: seats is a number",
		"forbid: x\nseats: 2":         ":3: there are seats, but",
		"match: words":                ":2: match is",
		"forbid: a\nforbid: b":        ":3: ",
		"forbid: \xff":                ":2: the file is not UTF-8",
		strings.Repeat("#\n", 64<<10): ":1: a rule may be at most",
	} {
		if _, err := parse("---\n" + front + "\n---\nProse.\n"); err == nil || !strings.HasPrefix(err.Error(), ".writ/rules/r.md"+want) {
			t.Errorf("%.40q: got %v, want %s", front, err, want)
		}
	}
	for _, text := range []string{"", "---\nforbid: x\nProse."} {
		if _, err := parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSourcesPicksRulesAndIgnoresNoNearMiss(t *testing.T) {
	sourcesOf := func(tree change.Texts) ([]rule.Source, error) {
		paths, _ := tree.Paths()
		return rule.Sources(tree, paths)
	}
	got, err := sourcesOf(change.Texts{".writ/rules/a.md": "Be kind.", ".writ/rules/.gitkeep": "", "sub/.writ/rules/b.md": "No.\n"})
	if err != nil || !slices.Equal(got, []rule.Source{{Path: ".writ/rules/a.md", Text: "Be kind."}}) {
		t.Errorf("got %v, %v", got, err)
	}
	crowd := change.Texts{}
	for i := range rule.MaxRules + 1 {
		crowd[fmt.Sprintf(".writ/rules/%d.md", i)] = "Be kind.\n"
	}
	for name, tree := range map[string]change.Texts{
		"too many": crowd, "link": {".writ/rules/a.md": "../../my rules/a"}, "linked folder": {".writ/rules": "../rules"},
		"nested": {".writ/rules/sub/a.md": "No.\n"}, "Notepad": {".writ/rules/a.md.txt": "No.\n"}, "yaml": {".writ/rules/a.yaml": "forbid: x\n"},
	} {
		if _, err := sourcesOf(tree); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestTheStartingSetFitsTheLanguages(t *testing.T) {
	sources, err := rule.Starter(change.Texts{"a.py": "", "node_modules/x/a.js": ""})
	if err != nil {
		t.Fatal(err)
	}
	rules, err := rule.Parse(sources)
	has := func(prefix string) bool {
		return slices.ContainsFunc(rules, func(r rule.Rule) bool { return strings.HasPrefix(r.ID, prefix) })
	}
	if err != nil || !has("python-") || !has("no-conflict") || has("js-") || has("go-") {
		t.Errorf("got %v, %v", rules, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\npaths: [a]\nforbid: &x b\nimports: {only: [c]}\nbinds: d#E\n---\n# F\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !strings.HasPrefix(err.Error(), ".writ/rules/r.md:") {
			t.Errorf("the error names no place: %v", err)
		}
	})
}
