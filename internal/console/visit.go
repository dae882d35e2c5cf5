package console

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate"
)

// A visit is one request from a device that is signed in.
type visit struct {
	http.ResponseWriter
	*http.Request
	console *Console
	door    *door
	device  device.Device
	records uint64 // before the page looked, so that it claims none that it has missed
}

// Header and Write are the response's.
func (v *visit) Header() http.Header            { return v.ResponseWriter.Header() }
func (v *visit) Write(data []byte) (int, error) { return v.ResponseWriter.Write(data) }

// A router adds pages. Paths are from the door's base, as links in templates are.
type router struct {
	*Console
	*http.ServeMux
}

func (c *Console) routes() *http.ServeMux {
	r := router{c, http.NewServeMux()}
	r.handle("GET /{$}", func(v *visit) { http.Redirect(v, v.Request, v.door.base()+"queue", http.StatusSeeOther) })
	r.handle("GET /", func(v *visit) { v.fail(refusal("There is no such page.")) })
	r.addQueue()
	r.addActivity()
	r.addStrategy()
	r.addOutcome()
	r.addCouncil()
	r.addEvidence()
	r.addDevices()
	return r.ServeMux
}

func (r router) handle(pattern string, serve func(*visit)) {
	r.HandleFunc(pattern, func(_ http.ResponseWriter, request *http.Request) {
		v := request.Context().Value(visitKey{}).(*visit)
		v.Request, v.records = request, r.records()
		serve(v)
	})
}

// page shows what look returns, in the template of that name. It must change nothing.
func (r router) page(path, template string, look func(*visit) (any, error)) {
	r.handle("GET "+path, func(v *visit) {
		if data, err := look(v); err != nil {
			v.fail(err)
		} else {
			v.render(http.StatusOK, template, data)
		}
	})
}

// form carries out what a form asks, and says how that went on the page that the form names as
// "back". A script that submits it gets just those words.
func (r router) form(path string, act func(*visit) (done string, err error)) {
	r.handle("POST "+path, func(v *visit) {
		done, err := "", v.ParseForm()
		if err == nil {
			done, err = act(v)
		}
		said, status := notice{Text: done}, http.StatusOK
		if err != nil {
			said, status = notice{Text: sentence(err), Bad: true}, v.statusOf(err)
		}
		if v.Request.Header.Get("Accept") == "text/plain" {
			http.Error(v, visible(said.Text), status)
			return
		}
		r.notices.Store(v.device.ID, said)
		back, _ := url.Parse(v.door.base() + cmp.Or(v.FormValue("back"), "queue"))
		// Redirect would resolve the dots in a fragment too.
		if back == nil || strings.Contains(back.Path+back.Fragment, "..") || strings.Contains(back.Path, `\`) {
			back = &url.URL{Path: v.door.base()}
		}
		http.Redirect(v, v.Request, back.String(), http.StatusSeeOther)
	})
}

// A notice is how a form went.
type notice struct {
	Text string
	Bad  bool
}

// A refusal is the console's own no to a request that makes no sense.
type refusal string

func (r refusal) Error() string { return string(r) }

func (v *visit) statusOf(err error) int {
	if _, own := err.(refusal); own { //nolint:errorlint // it is never wrapped
		return http.StatusNotFound
	} else if v.console.IsRefusal(err) {
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}

func (v *visit) fail(err error) { v.render(v.statusOf(err), "failure", sentence(err)) }

func sentence(err error) string {
	text := strings.TrimSuffix(err.Error(), ".") + "."
	if 'a' <= text[0] && text[0] <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// Workspaces are those that a page can be about, and the one that it is.
type Workspaces struct {
	All    []string
	Chosen string // "" if there is none
}

// workspaces takes the choice from the field "w", and else from where `writ console` last ran.
func (v *visit) workspaces() (w Workspaces, err error) {
	c := v.console
	if w.All, err = ledger.Column[string](c.Guard.Ledger,
		"SELECT workspace FROM policies WHERE workspace != '' UNION SELECT workspace FROM outcomes UNION SELECT workspace FROM matrices"); err != nil {
		return w, err
	}
	if w.Chosen = c.Guard.WorkspaceOf(c.lastOpening().Dir); w.Chosen != "" && !slices.Contains(w.All, w.Chosen) {
		w.All = append(w.All, w.Chosen)
	}
	if asked := v.FormValue("w"); slices.Contains(w.All, asked) {
		w.Chosen = asked
	} else if asked != "" {
		return w, refusal(fmt.Sprintf("Writ knows no workspace %s.", asked))
	} else if w.Chosen == "" && len(w.All) > 0 {
		w.Chosen = w.All[0]
	}
	return w, nil
}

// asOperator is a request to the gate about a workspace. It has no variables if `writ console` has not run since the daemon started.
func (v *visit) asOperator(workspace, id string) gate.Request {
	r := gate.Request{Workspace: workspace, ID: id, Operator: true, Device: v.device.Label(), Env: v.console.openingIn(workspace).Env}
	if len(r.Env) == 0 { // another folder's may still have the seats' keys
		r.Env = v.console.lastOpening().Env
	}
	return r
}
