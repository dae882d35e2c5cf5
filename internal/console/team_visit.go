package console

import (
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/writ/writ/internal/console/signin"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// A teamVisit is one request at a hub. It has no rules of its own: each call to its member checks the role again.
type teamVisit struct {
	exchange
	*Team
	client *signin.Client
	member team.Member // with no person unless one is signed in, and no tenant until they are admitted
	glance team.Glance
}

// admit lets in a person who has a role in the path's tenant, and answers anybody else.
func (v *teamVisit) admit() bool {
	var tenant format.Name
	if v.member.Person == "" {
		v.askToSignIn(http.StatusUnauthorized, "Sign in to see this page", v.Request.URL.RequestURI())
		return false
	} else if tenant.UnmarshalText([]byte(v.PathValue("tenant"))) != nil {
		v.fail(errNoPage)
		return false
	}
	member := v.Hub.Member(tenant, v.member.Person)
	glance, err := member.Glance(v.Context())
	if err != nil {
		v.fail(err)
		return false
	}
	v.member, v.glance = member, glance
	return true
}

// welcome also ends with a change of role, so that the page loads again with what that may do.
func (v *teamVisit) welcome() (bool, error) {
	role, err := v.member.Role(v.Context())
	if team.AsRefusal(err) != nil {
		return false, nil //nolint:nilerr // having no role is an answer
	}
	return err == nil && role == v.glance.Role && v.client.Person(v.Request) == v.member.Person, err
}

func (v *teamVisit) isAdmin() bool { return v.glance.Role == team.Admin }

func (v *teamVisit) base() string {
	if v.member.Tenant == "" {
		return "/"
	}
	return "/t/" + string(v.member.Tenant) + "/"
}

// A teamFrame says who is looking, and where.
type teamFrame struct {
	team.Glance
	Tenant format.Name
	Person format.Person
}

func (v *teamVisit) frame() frame {
	f := frame{Team: &teamFrame{v.glance, v.member.Tenant, v.member.Person}, Records: v.glance.Records}
	if v.member.Tenant != "" {
		f.Tabs = []tab{{"queue", "Queue"}, {"machines", "Machines"}, {"registry", "Registry"}}
	}
	if v.isAdmin() {
		f.Tabs = append(f.Tabs, tab{"people", "People"})
	}
	return f
}

func (v *teamVisit) notices() signin.Cookie[notice] {
	return signin.Cookie[notice]{Jar: v.client.Jar, Name: "writ-notice", Life: time.Minute, Scope: v.base() + string(v.member.Person)}
}

func (v *teamVisit) keepNotice(n notice) {
	const fitsACookie = 450
	n.Text = strings.ToValidUTF8(words.Shorten(n.Text, fitsACookie), "\uFFFD")
	v.notices().Set(v, n)
}

func (v *teamVisit) takeNotice() notice {
	n, _ := v.notices().Take(v, v.Request)
	return n
}

// explain keeps a fault's cause for the log, since it may speak of the database or of another tenant.
func (v *teamVisit) explain(err error) (int, string) {
	if isOwnRefusal(err) {
		return http.StatusNotFound, sentence(err)
	} else if refused := team.AsRefusal(err); refused != nil {
		return refused.Status, sentence(errors.New(refused.Why))
	} else if v.Context().Err() != nil { // as when a page is left
		return http.StatusRequestTimeout, "The request was given up."
	}
	slog.Error("the console met a fault", "route", v.Pattern, "tenant", v.member.Tenant, "why", err)
	return http.StatusInternalServerError, "The hub met a fault, and its log has the cause. Try again."
}

// front asks for a tenant's name. It lists none, and looks none up.
func (v *teamVisit) front() {
	if tenant := strings.ToLower(strings.TrimSpace(v.FormValue("tenant"))); tenant != "" {
		v.goTo("t/" + url.PathEscape(tenant) + "/queue")
	} else if v.canSignIn() {
		v.render(http.StatusOK, "team-front", nil)
	}
}

// canSignIn answers the visitor if nobody can.
func (v *teamVisit) canSignIn() bool {
	if v.Provider.Issuer == "" {
		v.render(http.StatusServiceUnavailable, "outside", map[string]string{
			"Why": "Nobody can sign in to this hub", "Hint": "It has no identity provider. Start it with `--oidc-issuer` and `--oidc-client-id`.",
		})
	}
	return v.Provider.Issuer != ""
}

func (v *teamVisit) askToSignIn(status int, why, back string) {
	if !onlyLooks(v.Request) {
		back = ""
	}
	if v.canSignIn() {
		v.render(status, "outside", map[string]string{"Why": why, "SignIn": link("/sign-in", "back", strings.TrimPrefix(back, "/"))})
	}
}

func (v *teamVisit) beginSignIn() {
	if !v.canSignIn() {
		return
	}
	if err := v.client.Begin(v, v.Request, v.FormValue("back")); err != nil {
		v.fail(err)
	}
}

func (v *teamVisit) endSignIn() {
	if !v.canSignIn() {
		return
	}
	if back, err := v.client.End(v, v.Request); err != nil {
		status, why := v.explain(err)
		v.askToSignIn(status, why, back)
	} else {
		v.goTo(back)
	}
}
