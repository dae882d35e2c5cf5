package console

import (
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/writtest"
)

func TestAFormThatEndsAfterItsDeviceIsRevokedDoesNothing(t *testing.T) {
	u := strictUser(t)
	yes, c := aYes(u), newClient(u)
	id := u.List("console", "devices")[0]["id"].(string)
	request := c.request(http.MethodPost, "queue/answer", yes)
	request.Header.Set("Accept", "text/plain")
	// The console asks for the body once it has let the request in, and only then is it sent.
	request.Header.Set("Expect", "100-continue")
	c.Transport.(*http.Transport).ExpectContinueTimeout = time.Minute
	revoke := func() { u.Writ("console", "revoke", id) }
	got := c.send(request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{Got100Continue: revoke})))
	if answers := u.List("log", "--type", "answer"); got.StatusCode != http.StatusUnauthorized || len(answers) > 0 {
		t.Errorf("got %s, and the answers are %v", got.Status, answers)
	}
}

func TestAPhoneRevokesOnlyItself(t *testing.T) {
	u := writtest.NewUser(t)
	local, phone := newClient(u), invitePhone(u).scan(t)
	browserID := u.List("console", "devices")[0]["id"].(string)
	if page := phone.get("devices").Text; strings.Contains(page, ">Revoke<") {
		t.Errorf("the phone is offered it:\n%s", page)
	}
	phone.post("devices/revoke", url.Values{"id": {browserID}})
	local.answersWith(http.StatusOK, "queue")
	phone.post("devices/revoke", url.Values{"id": phoneIDs(u)})
	phone.answersWith(http.StatusUnauthorized, "queue")
}
