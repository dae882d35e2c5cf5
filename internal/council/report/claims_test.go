package report

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestClaimsArePickedByEachFacet(t *testing.T) {
	for query, want := range map[string]string{
		"": "C1 C2 C3 C4 C5 C6", "author=gpt": "C2 C4", "checker=gemini": "C4", "author=claude&checker=gpt": "C1 C4",
		"verdict=supported": "C1", "verdict=supported, self-checked": "C3", "verdict=not checked": "C6", "author=gpt&verdict=unverifiable": "",
	} {
		chosen, _ := url.ParseQuery(query)
		text := Verdicts(rich(), chosen.Get).Text(0, false)
		shown := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return rich().Claim(word) == nil })
		if got := strings.Join(shown, " "); got != want {
			t.Errorf("%q picks %q, not %q", query, got, want)
		}
	}
}

func TestCountsKeepTheirMarks(t *testing.T) {
	says(t, Verdicts(rich(), url.Values{"author": {"gpt"}}.Get), "Showing 2 of 6 claims",
		"By author", "claude", "4", "1 supported", "1 supported, self-checked", "1 partly supported, shared", "1 not checked",
		"By checker", "claude", "3", "1 refuted", "1 supported, self-checked", "1 supported, shared", "gemini", "1 refuted, shared")
}

func TestAFragmentLeadsToTheChecks(t *testing.T) {
	f := Summary(rich()).Fragment("council/7f?view=checks")
	if !strings.Contains(string(f.Head), rich().Question) || strings.Contains(string(f.Body), rich().Question) ||
		!strings.Contains(string(f.Body), `href="council/7f?view=checks#at-C2"`) {
		t.Errorf("%+v", f)
	}
}
