package console

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate"
)

// A visit is one request to the daemon, from a device that is signed in.
type visit struct {
	exchange
	console *Console
	door    *door
	device  device.Device
	records uint64 // before the page looked, so that it claims none that it has missed
}

// A router adds the daemon's pages.
type router struct {
	*Console
	routes[*visit]
}

func (c *Console) router(mux *http.ServeMux) router {
	return router{c, routes[*visit]{func(pattern string, serve func(*visit)) {
		mux.HandleFunc(pattern, func(_ http.ResponseWriter, request *http.Request) {
			v := request.Context().Value(visitKey{}).(*visit)
			v.Request, v.records = request, c.records()
			serve(v)
		})
	}}}
}

func (c *Console) pages() *http.ServeMux {
	mux := http.NewServeMux()
	r := c.router(mux)
	r.handle("GET /", func(v *visit) { v.fail(errNoPage) })
	r.handle("POST /stir", func(v *visit) { v.WriteHeader(http.StatusNoContent) }) // every form is a sign of life
	r.addQueue()
	r.addActivity()
	r.addStrategy()
	r.addOutcome()
	r.addCouncil()
	r.addEvidence()
	r.addDevices()
	return mux
}

func (c *Console) records() uint64 {
	size, _ := ledger.Size(c.Guard.Ledger) // a page can do without
	return size
}

var tabs = []tab{{"queue", "Queue"}, {"activity", "Activity"}, {"strategy", "Strategy"}, {"outcome", "Outcome"}, {"council", "Council"}, {"evidence", "Evidence"}}

func (v *visit) base() string { return v.door.base() }

func (v *visit) frame() frame {
	if v.device.ID == "" {
		return frame{}
	}
	return frame{Tabs: tabs, Hold: v.console.Instance.Hold(), Records: v.records}
}

func (v *visit) keepNotice(n notice) { v.console.notices.Store(v.device.ID, n) }

func (v *visit) takeNotice() notice {
	said, _ := v.console.notices.LoadAndDelete(v.device.ID)
	n, _ := said.(notice)
	return n
}

func (v *visit) explain(err error) (int, string) {
	if isOwnRefusal(err) {
		return http.StatusNotFound, sentence(err)
	} else if v.console.IsRefusal(err) {
		return http.StatusConflict, sentence(err)
	}
	return http.StatusInternalServerError, sentence(err)
}

func (v *visit) welcome() (bool, error) {
	err := v.identify()
	if errors.Is(err, device.ErrUnknown) {
		return false, nil
	}
	return err == nil, err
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

// asOperator is an errand to the gate about a workspace. It has no variables if `writ console` has not run since the daemon started.
func (v *visit) asOperator(workspace, id string) gate.Errand {
	r := gate.Errand{Workspace: workspace, ID: id, Operator: true, Device: v.device.Label(), Env: v.console.openingIn(workspace).Env}
	if len(r.Env) == 0 { // another folder's may still have the seats' keys
		r.Env = v.console.lastOpening().Env
	}
	return r
}
