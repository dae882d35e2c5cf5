package console

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/narrate"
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
