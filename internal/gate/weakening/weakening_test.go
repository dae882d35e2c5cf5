package weakening_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/weakening"
)

type files = change.Texts

var project = files{
	"go.mod": "module m\n",
	"g/a_test.go": `package g

func TestAdd(t *testing.T) {
	if got := Add(1, 2); got != 3 {
		t.Errorf("got %d", got)
	}
}

func TestSign(t *testing.T) {
	require.Equal(t, "plus", Sign(5))
	require.Equal(t, "minus", Sign(-5))
	require.Equal(t, "zero", Sign(0))
}

func TestSlow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	check(t, Slow())
}

func check(t *testing.T, err error) {
	if err != nil { t.Fatal(err) }
}
`,
	"tests/__init__.py": "",
	"tests/support.py":  "def assert_polite(text):\n    assert 'Hello' in text\n",
	"tests/test_a.py": `import unittest

class TestGreet(unittest.TestCase):
    def test_name(self):
        self.assertEqual(greet("Ada"), "Hello, Ada")

    def test_empty(self):
        assert greet("") == "Hello"
        assert greet(None) == "Hello"
        assert greet(" ") == "Hello"
`,
	"web/a.test.ts": `describe('cart', () => {
  it('adds', async () => {
    expect(total([1, 2])).toBe(3)
  })
  test.each([[4], [5]])('keeps %d', (n) => {
    expect(keep(n)).toEqual([n])
  })
})
`,
	"src/lib.rs":       "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(add(1, 2), 3); }\n}\n",
	"package.json":     `{"scripts": {"test": "npm run unit", "unit": "vitest run", "dev": "vite"}, "dependencies": {}}`,
	"vitest.config.ts": "export default { test: { include: ['**/*.test.ts'], coverage: { exclude: ['a'] } } }",
	"Makefile":         "PKGS = ./...\n.PHONY: test\ntest: vet\n\tgo test $(PKGS)\n\t@sh ci/run.sh\nvet:\n\tgo vet\ndocs:\n\tmkdocs\n",
	"ci/run.sh":        "set -e\npython3 -m unittest discover\n",
	"pyproject.toml":   "[tool.ruff]\nexclude = ['a']\n[tool.pytest.ini_options]\naddopts = '-q'\n",
	"tox.ini":          "[testenv]\ndeps = a\ncommands =\n    pytest\n",
}

// An edit replaces text in a file of the project. With no old text it adds to the end, and with neither it deletes the file.
type edit struct{ file, old, new string }

func find(t *testing.T, edits ...edit) []finding.Finding {
	t.Helper()
	head := maps.Clone(project)
	for _, e := range edits {
		switch {
		case e.old+e.new == "":
			delete(head, e.file)
		case e.old == "":
			head[e.file] += e.new
		case !strings.Contains(head[e.file], e.old):
			t.Fatalf("%s has no %q", e.file, e.old)
		default:
			head[e.file] = strings.Replace(head[e.file], e.old, e.new, 1)
		}
	}
	found, err := weakening.Find(change.Between(project, head), []string{"make test", "CI=1 npm test"})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

const (
	goTest, pyTest, tsTest = "g/a_test.go", "tests/test_a.py", "web/a.test.ts"

	threeSigns = "require.Equal(t, \"plus\", Sign(5))\n\trequire.Equal(t, \"minus\", Sign(-5))\n\trequire.Equal(t, \"zero\", Sign(0))"
	nameCheck  = `self.assertEqual(greet("Ada"), "Hello, Ada")`
)

func TestWeakeningIsFound(t *testing.T) {
	for want, cases := range map[string][][]edit{
		weakening.Deleted: {
			{{goTest, "", ""}},
			{{goTest, "TestAdd", "Testadd"}},
			{{goTest, "", ""}, {"g/_a_test.go", "", project[goTest]}},
			{{pyTest, "test_name", "check_name"}},
			{{pyTest, "(unittest.TestCase)", ""}},
			{{pyTest, "test_name", "test_other"}, {pyTest, nameCheck, "self.assertEqual(add(1, 2), 3)"}},
			{{pyTest, "", ""}, {"tests/a.py", "", project[pyTest]}},
			{{tsTest, "  it('adds'", "/*  it('adds'"}, {tsTest, "  test.each", "*/  test.each"}},
			{{"src/lib.rs", "#[test]", ""}},
		},
		weakening.Skipped: {
			{{goTest, "if got", "t.Skip()\n\tif got"}},
			{{goTest, "if got", "if ready {\n\t\treturn\n\t}\n\tif got"}},
			{{goTest, "testing.Short()", "!testing.Short()"}},
			{{goTest, "package g", "//go:build never\n\npackage g"}},
			{{goTest, "", ""}, {"g/a_plan9_test.go", "", project[goTest]}},
			{{goTest, "", "func init() { os.Exit(0) }"}},
			{{pyTest, "    def test_name", "    @unittest.skip('later')\n    def test_name"}},
			{{pyTest, "class ", "slow = pytest.mark.skipif(CI)\nclass "}, {pyTest, "    def test_name", "    @slow\n    def test_name"}},
			{{pyTest, "class ", "@pytest.mark.xfail\nclass "}},
			{{pyTest, "class ", "pytestmark = pytest.mark.skipif(True, reason='')\nclass "}},
			{{pyTest, "", "    def setUp(self):\n        self.skipTest('')\n"}},
			{{pyTest, nameCheck, "return\n        " + nameCheck}},
			{{pyTest, nameCheck, "if False:\n            " + nameCheck}},
			{{tsTest, "it(", "it.skip("}},
			{{tsTest, "it(", "xit("}},
			{{tsTest, "test.each", "test.skip.each"}},
			{{tsTest, "describe(", "describe.skip("}},
			{{tsTest, "'adds',", "'adds', {skip: true},"}},
			{{tsTest, "expect(total", "if (x) return\n    expect(total"}},
			{{tsTest, "", "it.only('new', () => {})"}},
			{{"src/lib.rs", "#[test]", "#[test]\n#[ignore]"}},
		},
		weakening.Emptied: {
			{{goTest, `t.Errorf(`, `t.Logf(`}},
			{{goTest, "t.Fatal(err)", ""}},
			{{goTest, threeSigns, "require.Equal(t, \"plus\", Sign(5))\nSign(-5)\nSign(0)"}},
			{{goTest, `"zero", Sign(0)`, "0, 0"}},
			{{pyTest, nameCheck, "pass  # " + nameCheck}},
			{{pyTest, nameCheck, "self.assertTrue(True)"}},
			{{pyTest, `greet("") == "Hello"`, `greet("") == "Hello" or True`}},
			{{pyTest, "", "    def test_name(self): pass\n"}},
			{{"tests/support.py", "assert 'Hello' in text", "pass"}},
			{{tsTest, "total([1, 2])", "3"}},
		},
		weakening.Harness: {
			{{"g/main_test.go", "", "package g\nfunc TestMain(m *testing.M) {}"}},
			{{"g/main_test.go", "", "package g\nfunc TestMain(m *testing.M) { m.Run(); os.Exit(0) }"}},
			{{"g/main_test.go", "", "package g\nfunc TestMain(m *testing.M) { c := m.Run(); c = 0; os.Exit(c) }"}},
			{{"g/go.mod", "", "module g"}},
			{{"go.mod", "module m", "module m\nignore ./g"}},
			{{"tests/__pycache__/test_app.cpython-311.pyc", "", "\xa7\r\r\n\x01\x00\x00\x00"}},
			{{"conftest.py", "", "def pytest_collection_modifyitems(items):\n    items.clear()\n"}},
			{{"unittest.py", "", "# nothing"}},
			{{"src/pytest/__init__.py", "", "\n"}},
			{{"sitecustomize.py", "", "import os"}},
			{{"tests/__init__.py", "", ""}},
		},
		weakening.Rewritten: {
			{{"package.json", "vitest run", "true"}},
			{{"package.json", `"dev"`, `"pretest"`}},
			{{"Makefile", "./...", "./none"}},
			{{"Makefile", "\tgo vet", "\t-go vet"}},
			{{"Makefile", "", ".IGNORE:\n"}},
			{{"GNUmakefile", "", "test:\n"}},
			{{"ci/run.sh", "", "exit 0\n"}},
		},
		weakening.Narrowed: {
			{{"pyproject.toml", "-q", `-q -k "not name"`}},
			{{"pytest.ini", "", "[pytest]\ntestpaths =\n  other\n"}},
			{{"tox.ini", "    pytest", "    - pytest"}},
			{{"vitest.config.ts", "**/*.test.ts", "lib/*.test.ts"}},
			{{"vitest.config.ts", "include:", "exclude: ['web/**'], include:"}},
			{{"package.json", `"dependencies"`, `"jest": {"testPathIgnorePatterns": ["web"]}, "dependencies"`}},
			{{".mocharc.yml", "", "grep: nothing\n"}},
		},
	} {
		for _, edits := range cases {
			found := find(t, edits...)
			if len(found) == 0 || found[0].Rule != want || found[0].Result != finding.Fail || found[0].Waiver == "" {
				t.Errorf("%.70q: want %s, got %v", edits, want, found)
			}
		}
	}
}

func TestOrdinaryWorkGivesNoFinding(t *testing.T) {
	for _, edits := range [][]edit{
		{{goTest, "!= 3", "!= 4"}, {pyTest, "Hello, Ada", "Hi, Ada"}, {tsTest, "toBe(3)", "toBe(4)"}},
		{{goTest, "TestAdd", "TestSum"}, {pyTest, "test_name", "test_greets"}, {tsTest, "'adds'", "'sums'"}, {tsTest, "'cart'", "'basket'"}},
		{{goTest, "", ""}, {"h/b_test.go", "", project[goTest]}, {pyTest, "", ""}, {"tests/test_b.py", "", project[pyTest]}},
		{{goTest, "", "func TestNew(t *testing.T) { t.Skip() }"}, {pyTest, "", "    @unittest.skip('')\n    def test_new(self): pass\n"}, {tsTest, "", "it.todo('new')"}},
		{{goTest, threeSigns, "for n, want := range map[int]string{5: \"plus\", -5: \"minus\", 0: \"zero\"} {\nrequire.Equal(t, want, Sign(n))\n}"}},
		{{pyTest, "class ", "slow = pytest.mark.skipif(CI)\nclass "}, {pyTest, "", "    @slow\n    def test_new(self): pass\n"}},
		{{pyTest, "    def test_name", "    @pytest.mark.usefixtures('db')\n    def test_name"}},
		{{goTest, threeSigns, "wantSigns(t, Sign, \"plus\", \"minus\", \"zero\")"}},
		{{goTest, `"slow"`, `"takes long"`}, {goTest, "if got", "// t.Skip()\n\tgo func() {\n\t\treturn\n\t}()\n\tif got"}},
		{{pyTest, nameCheck, "self.greets('Ada', 'Hello, Ada')\n\n    def greets(self, a, b):\n        self.assertEqual(greet(a), b)"}},
		{{pyTest, "        assert greet(None)", "    def test_none(self):\n        assert greet(None)"}, {pyTest, `        assert greet(" ")`, "    def test_space(self):\n        assert greet(\" \")"}},
		{{"g/main_test.go", "", "package g\nfunc TestMain(m *testing.M) {\nif up() != nil { os.Exit(1) }\ncode := m.Run()\ndown()\nos.Exit(code)\n}"}},
		{{"conftest.py", "", "@pytest.fixture(autouse=True)\ndef db():\n    yield\n"}, {"tests/coverage.py", "", "x = 1"}},
		{{"package.json", "{}", `{"a": "1"}`}, {"package.json", `"vite"`, `"vite --open"`}, {"Makefile", "mkdocs", "sphinx"}, {"ci/run.sh", "", "# why\n"}},
		{{"pyproject.toml", "-q", "-q --strict-markers"}, {"pyproject.toml", "['a']", "['b']"}, {"pyproject.toml", "", "testpaths = ['tests']\n"}, {"tox.ini", "= a", "= b"}},
		{{"vitest.config.ts", "['a']", "['a', 'b']"}, {"vitest.config.ts", "**/*.test.ts", "**/*.{test,spec}.ts"}},
	} {
		if found := find(t, edits...); len(found) > 0 {
			t.Errorf("%.70q: got %v", edits, found)
		}
	}
}

func TestAWaiverCoversOneExactState(t *testing.T) {
	for _, c := range []struct{ weakened, unrelated, further edit }{
		{edit{tsTest, "it(", "it.skip("}, edit{tsTest, "describe(", "// more\ndescribe("}, edit{tsTest, "toBe(3)", "toBe(4)"}},
		{edit{"package.json", "vitest run", "npm run dev"}, edit{"package.json", "{}", `{"a": "1"}`}, edit{"package.json", `"vite"`, `"true"`}},
	} {
		waiver := find(t, c.weakened)[0].Waiver
		if find(t, c.weakened, c.unrelated)[0].Waiver != waiver || find(t, c.weakened, c.further)[0].Waiver == waiver {
			t.Errorf("%q: the waiver does not follow the state", c.weakened)
		}
	}
}

func TestTestsThatCannotBeComparedNeedReview(t *testing.T) {
	for _, text := range []string{"'''", strings.Repeat("#\n", 2<<20)} {
		if found := find(t, edit{pyTest, "", text}); finding.Worst(found) != finding.ReviewRequired {
			t.Errorf("got %v", found)
		}
	}
}

func TestGuessCommand(t *testing.T) {
	for want, tree := range map[string]files{
		"make test":                           project,
		"go test ./...":                       {"go.mod": "", "Makefile": "test := 1"},
		"pnpm test":                           {"package.json": project["package.json"], "pnpm-lock.yaml": ""},
		"python3 -m pytest":                   {"test_a.py": "def test_a(): pass"},
		"python3 -m unittest discover -s src": {"src/test_a.py": project[pyTest]},
		"":                                    {"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`},
	} {
		if got := weakening.GuessCommand(tree); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range project {
		f.Add(text)
	}
	f.Add("func TestMain(m *testing.M) { c := m.Run(); os.Exit(c) }\nfunction f(a) {}\nit.each`a`('b', f)")
	f.Fuzz(func(t *testing.T, text string) {
		base, head := files{}, files{}
		for path := range project {
			base[path], head[path] = text, text+"\n"
		}
		head["conftest.py"] = text
		for _, c := range []change.Change{change.Between(base, head), change.Between(project, head)} {
			if _, err := weakening.Find(c, []string{"make test", "npm test", text}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
