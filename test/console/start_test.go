package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/writtest"
)

func TestABrowsersArgumentsHoldNothingThatLasts(t *testing.T) {
	link := console.Link{URL: strings.TrimSpace(writtest.NewUser(t).Writ("console"))}
	base, err := url.Parse(baseOf(link.URL))
	writtest.Must(t, err)
	if strings.Contains(link.ForArguments(), base.Path) {
		t.Fatalf("%s holds the secret", link.ForArguments())
	}
	client := stranger(t, base.String())
	for _, want := range []bool{true, false} {
		response, err := (&http.Client{Jar: client.Jar}).Get(link.ForArguments())
		writtest.Must(t, err)
		writtest.Must(t, response.Body.Close())
		if got := response.Request.URL.Path == base.Path+"queue" && response.StatusCode == http.StatusOK; got != want {
			t.Errorf("it ended at %s with %s", response.Request.URL, response.Status)
		}
	}
}
