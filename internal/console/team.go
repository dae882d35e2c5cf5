package console

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"github.com/writ/writ/internal/console/signin"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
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
	// Now is [time.Now] unless it is set.
	Now func() time.Time
}

// A Provider is an OpenID Connect client's settings. Its redirect address is the hub's URL and /signed-in.
type Provider struct {
	Issuer, ClientID, ClientSecret string
}

// Handler serves every path that is not a machine's or a probe's.
func (t *Team) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, serve := range t.Routes() {
		mux.Handle(pattern, serve)
	}
	return mux
}

// Routes are all that [Team.Handler] serves, by pattern.
func (t *Team) Routes() map[string]http.Handler {
	all, client := map[string]http.Handler{}, t.client()
	anyone := teamRoutes{func(pattern string, serve func(*teamVisit)) { all[pattern] = t.guarded(client, serve) }}
	anyone.handle("/", func(v *teamVisit) { v.fail(errNoPage) })
	anyone.handle("GET /{$}", (*teamVisit).front)
	anyone.handle("GET /static/{name}", func(v *teamVisit) { serveStatic(v, v.Request, v.PathValue("name")) })
	anyone.handle("GET /sign-in", (*teamVisit).beginSignIn)
	anyone.handle("GET /signed-in", (*teamVisit).endSignIn)
	anyone.handle("POST /sign-out", func(v *teamVisit) {
		client.SignOut(v)
		v.goTo("")
	})

	members := teamRoutes{func(pattern string, serve func(*teamVisit)) {
		anyone.handle(strings.Replace(pattern, " ", " /t/{tenant}", 1), func(v *teamVisit) {
			if v.admit() {
				serve(v)
			}
		})
	}}
	members.addQueue()
	addMachines(members)
	addRegistry(members)
	addPeople(members)
	return all
}

type teamRoutes = routes[*teamVisit]

func (t *Team) client() *signin.Client {
	jar := signin.Jar{Secret: t.Hub.Host.Secret, Secure: strings.HasPrefix(t.origin(), "https:"), Now: t.Now}
	if jar.Now == nil {
		jar.Now = time.Now
	}
	p := t.Provider
	return &signin.Client{Jar: jar, Issuer: p.Issuer, ID: p.ClientID, ClientSecret: p.ClientSecret, RedirectURL: strings.TrimSuffix(t.URL, "/") + "/signed-in"}
}

// origin is the hub's URL as a browser spells it.
func (t *Team) origin() string {
	address, err := url.Parse(strings.ToLower(t.URL))
	if err != nil {
		return t.URL
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(address.Host, usualPort)
}

const maxUpload = mandate.MaxStatement + 64<<10

var errOtherSite = &wire.Refusal{Status: http.StatusForbidden, Why: "this came from another site, or from another address than the hub's own"}

// guarded is what every route passes through.
func (t *Team) guarded(client *signin.Client, serve func(*teamVisit)) http.Handler {
	origin := t.origin()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setSafetyHeaders(w)
		r.Body = http.MaxBytesReader(w, r.Body, maxUpload)
		v := &teamVisit{Team: t, client: client}
		v.exchange, v.member.Person = exchange{w, r, v}, client.Person(r)
		defer func() {
			if cause := recover(); cause != nil {
				v.failPlainly(fmt.Errorf("%v\n%s", cause, debug.Stack()))
			}
		}()
		if !onlyLooks(r) && r.Header.Get("Origin") != origin {
			v.fail(errOtherSite)
			return
		}
		serve(v)
	})
}
