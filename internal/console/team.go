package console

import (
	"context"
	"net/http"

	"github.com/writ/writ/internal/hub/team"
)

// A Team is the console as a hub serves it: each tenant's pages are under /t/TENANT/.
type Team struct {
	Hub *team.Hub
	// URL is where browsers reach the hub, with no path.
	URL string
	// Provider signs people in. With no issuer nobody can, and each page says so.
	Provider Provider
	// Life ends when the replica begins to shut down, and with it every stream.
	Life context.Context
}

// A Provider is an OpenID Connect client's settings. Its redirect address is the hub's URL and /signed-in.
type Provider struct {
	Issuer, ClientID, ClientSecret string
}

// Handler serves every path that is not a machine's or a probe's.
func (t *Team) Handler() http.Handler { return http.NotFoundHandler() }
