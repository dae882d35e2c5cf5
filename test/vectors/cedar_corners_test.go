package vectors

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// Conditions and sources at the edges of Cedar's grammar, where two libraries may part ways.
// They keep to the dialect. Those that leave it are in dialectTable.
var (
	cornerConditions = []string{
		`!(-1) == 1`, `-(-(1)) > 0`, `- 1 < 0`, `1 < 2 == true`, `9223372036854775808 > 0`, `-(9223372036854775808) < 0`, `007 == 7`, `1 = 1`, `1 % 2 == 1`,
		`[1,] == [1]`, `{a: 1,} has a`, `[1].contains(1,)`, `{a: 1, a: 1} has a`, `{if: 1} has "if"`, `!(context has in)`, `!(context has __cedar)`,
		`true || nothing(1)`, `true || context.nothing()`, `true || [1].contains()`, `true || isIpv4("::1")`,
		`true || "::1".isIpv4()`, `true || "::1".isIpv4(1)`, `true || "a".lessThan()`, `true || "a".toDate()`, `true || context[1]`, `true || principal()`,
		`"\x41" == "A"`, `"\x80" != ""`, `"\0\'" != ""`, `"\u{d800}" != ""`, `"\u{1_0}" != ""`, `"\u{_1}" != ""`, `"\u{0000041}" != ""`, `"\*" != ""`,
		`"" like ""`, `"\\a" like "\\*"`, `"\\*" like "\x5c*"`, `true || resource in []`, `true || __cedar::A::"a" == resource`,
		`1when == 1`, `if true then true else 1 + "a"`, `true && if true then true else false`, "",
	}
	cornerSources = []string{
		`permit (principal, action, resource,);`, `permit (principal, action == File::"a", resource);`, `permit (principal, action in [], resource);`,
		`permit (principal, action is Action, resource);`, `permit (principal, action, resource in [Zone::"workspace"]);`, `permit (principal, action == A::Action::"a", resource);`,
		`permit (principal: Agent, action, resource);`, permitAll + ";", permitAll + " // no line feed", `@id("\q") ` + permitAll, `@ id ("a") ` + permitAll,
	}
)

// The specification leaves what these mean to Cedar's reference implementation, but the verifiers must read them alike.
func TestVerifiersAgreeOnCornersOfCedar(t *testing.T) {
	texts := slices.Clone(cornerSources)
	for _, condition := range cornerConditions {
		texts = append(texts, permitWhen(condition))
	}
	// A report lists 20 findings, and each text makes at most one.
	for batch := range slices.Chunk(texts, 20) {
		t.Run(fmt.Sprint("from-", slices.Index(texts, batch[0])), func(t *testing.T) {
			t.Parallel()
			s := tell(begun)
			for _, text := range batch {
				s.policy(source("user", text), source("user", `@review("low") `+permitAll)).call(reading, low).decide()
			}
			a, b := readings(t, goVerifier(t), s), readings(t, typeScriptVerifier(t), s)
			for i, text := range batch {
				if index := uint64(6 + 2*i); a[index] != b[index] {
					t.Errorf("%q: in Go it %s, in TypeScript it %s", text, meanings[a[index]], meanings[b[index]])
				}
			}
		})
	}
}

var meanings = map[string]string{"verdict-unexplained": "matches", "": "does not match", "verdict-too-generous": "is broken or an error"}

// readings returns the findings by index.
func readings(t *testing.T, run verifier, s *story) map[uint64]string {
	t.Helper()
	got := run(t, "--json", "--anchor", saved(t, s.anchor), "--at", s.at, saved(t, s.text()))
	var report struct{ Findings []Finding }
	writtest.Must(t, json.Unmarshal([]byte(got.Stdout), &report))
	if report.Findings == nil {
		t.Fatalf("replay did not finish: %+v", got)
	}
	found := map[uint64]string{}
	for _, f := range report.Findings {
		found[f.Index] = f.Finding
	}
	return found
}
