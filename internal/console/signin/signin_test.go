package signin

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
)

type unplugged struct{ calls int }

func (u *unplugged) RoundTrip(*http.Request) (*http.Response, error) {
	u.calls++
	return nil, errors.New("no network")
}

func TestNoProviderIsCalledInTheClear(t *testing.T) {
	transport := impatient.Transport.(*confidential)
	defer func(usual http.RoundTripper) { transport.next = usual }(transport.next)
	for issuer, calls := range map[string]int{"http://provider.invalid": 0, "HTTP://provider.invalid": 0, "https://provider.invalid": 1, "http://127.0.0.1:1": 1} {
		network := new(unplugged)
		transport.next = network
		err := (&Client{Issuer: issuer}).Begin(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil), "")
		if !errors.Is(err, errNoProvider) || network.calls != calls {
			t.Errorf("%s: %d calls, and %v", issuer, network.calls, err)
		}
	}
}
