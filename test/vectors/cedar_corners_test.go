package vectors

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// Conditions and sources at the edges of Cedar's grammar, where two libraries may part ways.
var (
	cornerConditions = []string{
		`!!!!true`, `!!!!!false`, `-----1 < 0`, `!-1 == 1`, `1 < 2 == true`, `9223372036854775808 > 0`, `-(9223372036854775808) < 0`, `007 == 7`,
		`[1,] == [1]`, `{a: 1,} has a`, `[1].contains(1,)`, `{a: 1, a: 1} has a`, `{if: 1} has "if"`, `!(context has in)`, `!(context has __cedar)`,
		`true || nothing(1)`, `true || context.nothing()`, `true || ip()`, `true || [1].contains()`, `true || isIpv4(ip("::1"))`, `true || "::1".ip()`,
		`"\x41" == "A"`, `"\x80" != ""`, `"\0\'" != ""`, `"\u{d800}" != ""`, `"\u{1_0}" != ""`, `"\*" != ""`, "\"a\nb\" != \"\"", "\"a\rb\" != \"\"", "\"a\\\n b\" != \"\"",
		`"*" like "\u{2a}" && "a" like "\u{2a}"`, `"" like ""`, `resource is File in [Zone::"workspace"]`, `true || resource in []`, `true || __cedar::A::"a" == resource`,
		`ip("010.0.0.1").isIpv4()`, `ip("::ffff:1.2.3.4").isIpv6()`, `ip("10.0.0.1/08").isIpv4()`, `ip("fe80::1%eth0").isIpv6()`, `ip("127.0.0.1/4").isLoopback()`,
		`decimal("+1.0") == decimal("1.0")`, `decimal("-0.5").lessThan(decimal("0.0"))`, `datetime("2027-02-30") > datetime("2027-01-01")`,
		`datetime("2027-01-04T00:00:00+2400") < datetime("2028-01-01")`, `duration("1h1d") > duration("0ms")`, `duration("-1ms").toDays() == 0`,
		`datetime("1969-12-31T12:00:00Z").toDate() == datetime("1969-12-31")`, "true /* comment */", "\u00a0true", "\ftrue", "true // comment\r && false\n", "\"\x00\" != \"\"", "",
	}
	cornerSources = []string{
		`permit (principal, action, resource,);`, `permit (principal, action == File::"a", resource);`, `permit (principal, action in [], resource);`,
		`permit (principal, action is Action, resource);`, `permit (principal, action, resource in [Zone::"workspace"]);`, `permit (principal, action == A::Action::"a", resource);`,
		`permit (principal: Agent, action, resource);`, permitAll + ";", permitAll + " // no line feed", permitAll + "\x00", `@id("\q") ` + permitAll, `@ id ("a") ` + permitAll,
	}
)

// The specification does not say what each of these means, but the verifiers must read them alike.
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
func readings(t *testing.T, program verifier, s *story) map[uint64]string {
	t.Helper()
	got := program.run(t, s.text(), "--json", "--anchor", saved(t, s.anchor), "--at", s.at, "-")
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
