package console

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

func TestARecordOfAnyShapeHasALine(t *testing.T) {
	for _, kind := range append(narrate.Types(), "unheard-of") {
		for _, body := range []string{`{}`, `null`, `[]`, `7`, `{"verdict":"toast"}`, `{"effects":[null],"reasons":[{"effects":[9]}],"statement":{"body":{}}}`} {
			if line := lineOf(ledger.Record{Type: kind, Body: []byte(body)}); line.Label == "" || line.Verdict == "toast" {
				t.Errorf("%s %s is told as %+v", kind, body, line)
			}
		}
	}
}

func TestAHubKeepsTheCauseOfAFault(t *testing.T) {
	page, v := httptest.NewRecorder(), &teamVisit{}
	v.exchange = exchange{page, httptest.NewRequest(http.MethodGet, "/", nil), v}
	v.fail(errors.New("password authentication failed"))
	if page.Code != http.StatusInternalServerError || strings.Contains(page.Body.String(), "assword") {
		t.Errorf("got %d:\n%s", page.Code, page.Body)
	}
}

func TestTheRegistryPageClaimsNoFundsThatWereNotGiven(t *testing.T) {
	page, err := execute("team-registry", "main", registryPage{Survey: mandate.Survey{
		Registry: &format.Registry{
			Mandates: true, Resources: []format.Resource{{Name: "production", Funds: "0"}},
			Actions: []format.Mapping{{Kind: "deploy", Resource: "production", Command: []string{"release"}, Amount: "0"}},
		},
		Mandates: []mandate.Surveyed{{Mandate: &mandate.Mandate{Mandate: &format.Mandate{Holder: mandate.AnyAgent, Kinds: []format.Name{"depoly"}}}}},
	}})
	for text, want := range map[string]bool{"Funds": false, "0 each": false, "as deploy": true, "depoly is no kind": true, "no request can be approved": true} {
		if err != nil || strings.Contains(page, text) != want {
			t.Errorf("%q is shown: %v, %v\n%s", text, !want, err, page)
		}
	}
}
