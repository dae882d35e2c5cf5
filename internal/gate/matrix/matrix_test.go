package matrix_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/gate/matrix"
)

const sample = `areas: [api, billing]
concerns: [tests, security]
cells:
  - area: billing
    concern: tests
    gaps:
      - {id: refunds, text: Refunds are untested.}
  - area: api
    concern: security
    state: partial
    gaps:
      - {id: csrf, text: "No CSRF check: #12"}
      - {id: limits, text: No rate limits., weight: 5}
    evidence: ["null"]
`

func parse(t *testing.T, text string) matrix.Matrix {
	t.Helper()
	m, err := matrix.Parse("m.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func summary(m matrix.Matrix, area, concern string) string {
	c, _ := m.Cell(area, concern)
	words := []string{string(c.State)}
	for _, g := range c.Gaps {
		words = append(words, g.ID)
	}
	return strings.Join(append(words, c.Evidence...), " ")
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{sample, "", "areas: ['1', ' a ', 'x, y', '~', 日本]\nconcerns: ['[', no]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := matrix.Parse("m.yaml", []byte(text))
		if err != nil {
			return
		}
		if again := parse(t, string(m.YAML())); !reflect.DeepEqual(m, again) {
			t.Errorf("through YAML, %+v became %+v", m, again)
		}
		var stored matrix.Matrix
		if data, err := json.Marshal(m); err != nil || json.Unmarshal(data, &stored) != nil || !reflect.DeepEqual(m, stored) {
			t.Errorf("through JSON, %+v became %+v: %v", m, stored, err)
		}
	})
}

func TestParseNamesTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"state: partial", "state: nearly", `:10: api/security: the state "nearly"`},
		{"state: partial", "state: done", ":10: api/security: it cannot be done"},
		{"state: partial", "status: partial", `:10: unknown key "status"`},
		{"id: limits", "id: csrf", ":13: api/security: two gaps"},
		{"weight: 5", "weight: 101", ":13: api/security: a weight"},
		{"text: No rate limits.", `text: "\e[2J"`, ":13: api/security: a gap's text must be one line"},
		{"area: api", "area: web", `:8: "web" is not among the areas`},
		{"concern: tests", "concern: docs", `:5: "docs" is not among the concerns`},
		{"api\n    concern: security", "billing\n    concern: tests", ":8: the cell billing/tests is given twice"},
		{"[tests, security]", "[tests, tests]", `:2: "tests" is listed twice`},
		{"cells:", "#" + strings.Repeat("x", matrix.MaxFile), ":1: the matrix is larger"},
	} {
		_, err := matrix.Parse("m.yaml", []byte(strings.Replace(sample, c[0], c[1], 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "m.yaml"+c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func TestSet(t *testing.T) {
	m := parse(t, sample)
	for _, c := range []struct {
		edit matrix.Edit
		want string
	}{
		{matrix.Edit{Close: []string{"csrf"}, Evidence: []string{"null", "audit"}}, "partial limits null audit"},
		{matrix.Edit{Close: []string{"csrf", "limits"}}, "done null"},
		{matrix.Edit{State: matrix.Missing, Add: []matrix.Gap{{Text: "a"}, {ID: "g1", Text: "b"}}}, "missing csrf limits g2 g1 null"},
		{matrix.Edit{Close: []string{"other"}}, "refused"},
		{matrix.Edit{State: matrix.Done}, "refused"},
		{matrix.Edit{Add: []matrix.Gap{{ID: "csrf", Text: "again"}}}, "refused"},
	} {
		c.edit.Area, c.edit.Concern = "api", "security"
		got := "refused"
		if edited, err := m.Set(c.edit); err == nil {
			got = summary(edited, "api", "security")
		}
		if got != c.want {
			t.Errorf("%+v gives %q, want %q", c.edit, got, c.want)
		}
	}
	grown, err := m.Set(matrix.Edit{Area: "admin", Concern: "docs", Add: []matrix.Gap{{Text: "None yet."}}})
	if err != nil || grown.Areas[2] != "admin" || grown.Concerns[2] != "docs" || summary(grown, "admin", "docs") != "missing g1" {
		t.Errorf("a new cell: %+v, %v", grown, err)
	}
	if !reflect.DeepEqual(m, parse(t, sample)) {
		t.Error("the matrix was changed in place")
	}
}

func TestCheckAndApply(t *testing.T) {
	m := parse(t, sample)
	for _, c := range []struct {
		advance matrix.Advance
		valid   bool
		want    string
	}{
		{matrix.Advance{Area: "billing", Concern: "tests", Closes: []string{"refunds"}}, true, "done by me"},
		{matrix.Advance{Area: "billing", Concern: "tests", Closes: []string{"refunds"}, State: matrix.Partial}, true, "partial by me"},
		{matrix.Advance{Area: "api", Concern: "security", Closes: []string{"csrf"}}, true, "partial limits null by me"},
		{matrix.Advance{Area: "api", Concern: "tests"}, true, "done by me"},
		{matrix.Advance{Area: "billing", Concern: "tests", State: matrix.Done}, false, "partial refunds by me"},
		{matrix.Advance{Area: "billing", Concern: "tests", Closes: []string{"gone"}}, false, "missing refunds by me"},
		{matrix.Advance{Area: "billing", Concern: "tests", State: "great"}, false, "missing refunds by me"},
		{matrix.Advance{Area: "gone", Concern: "tests"}, false, "unknown"},
	} {
		advances := []matrix.Advance{c.advance}
		if err := m.Check(advances); (err == nil) != c.valid {
			t.Errorf("checking %+v: %v", c.advance, err)
		} else if m.Check(append(advances, c.advance)) == nil {
			t.Errorf("%+v may be given twice", c.advance)
		}
		applied := parse(t, string(m.Apply(advances, "by\nme").YAML()))
		if got := summary(applied, c.advance.Area, c.advance.Concern); got != c.want {
			t.Errorf("%+v gives %q, want %q", c.advance, got, c.want)
		}
	}
	if !reflect.DeepEqual(m, parse(t, sample)) {
		t.Error("the matrix was changed in place")
	}
}

func TestCandidates(t *testing.T) {
	m := parse(t, sample)
	for want, taken := range map[string][]matrix.Advance{
		"limits refunds csrf ": {{Area: "api", Concern: "tests", Closes: []string{"limits"}}},
		"refunds csrf ":        {{Area: "api", Concern: "security", Closes: []string{"limits"}}},
	} {
		var got strings.Builder
		for _, c := range m.Candidates(taken) {
			got.WriteString(c.Gap.ID + " ")
		}
		if got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
