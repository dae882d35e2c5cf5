package outcome_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/outcome"
)

const plan = `# A comment.
id: grüße
goal: The app greets the user by name.
scope: ["src/**"]
deferred:
  - “Save” in other languages
  - {what: The manual, paths: [docs]}
checks:
  - name: tests
    run: |
      make
      make test
    timeout: 90s
`

func TestAPlanAsPeopleSaveIt(t *testing.T) {
	clean, err := outcome.Parse("plan.yaml", []byte(plan))
	if err != nil || clean.Checks[0].Limit().Seconds() != 90 || len(clean.Questions()) != 1 {
		t.Fatalf("%v, %+v", err, clean)
	}
	for _, saved := range []string{"\uFEFF" + plan, strings.ReplaceAll(plan, "\n", "\r\n"), "---\n" + plan + "\n\n", strings.TrimSpace(plan)} {
		if got, err := outcome.Parse("plan.yaml", []byte(saved)); err != nil || !reflect.DeepEqual(got, clean) {
			t.Errorf("%q gives %v, %+v", saved, err, got)
		}
	}
}

func TestAFaultIsNamedByLine(t *testing.T) {
	for _, c := range [][3]string{
		{"id: grüße", "id: ../up", ":2: an outcome needs an id"},
		{`["src/**"]`, `["/src"]`, `:4: "/src" is not a glob`},
		{`["src/**"]`, `["!src"]`, `:4: "!src" is not a glob`},
		{`["src/**"]`, `["src\tests"]`, `:4: "src\tests" is not a glob`},
		{"[docs]", "[“docs”]", ":7: curly quotes"},
		{"[docs]", "[docs\u00a0]", ":7: the invisible character"},
		{`["src/**"]`, `[]`, ":4: an outcome needs a scope"},
		{"[docs]", "[../docs]", ":7: "},
		{"paths:", "path:", `:7: unknown key "path"`},
		{"90s", "90", ":9: a timeout is"},
		{"name: tests", "name: rule/tests", ":9: a check needs a short name"},
		{"make test", "curl https://user:hunter2hunter2@example.com", ":9: this seems to hold a secret"},
		{"grüße", "gr\xfc\xdfe", ":2: the file is not UTF-8"},
	} {
		if _, err := outcome.Parse("plan.yaml", []byte(strings.Replace(plan, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), "plan.yaml"+c[2]) {
			t.Errorf("%q gives %v", c[1], err)
		}
	}
}
