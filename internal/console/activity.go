package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/writ/writ/internal/console/index"
	"github.com/writ/writ/internal/guard/policy"
)

const (
	// patience is how long a page waits for the index before it shows how far that has got.
	patience  = 500 * time.Millisecond
	pageOfRun = 50
	pageFound = 30
	pageRuns  = 15
	maxSearch = 500
)

// activity is what the Activity pages keep between visits.
type activity struct {
	index       *index.Index
	suggestions suggestions
}

// addActivity needs r.mu, which the caller of routes holds.
func (r router) addActivity() {
	a := &activity{index: index.New(filepath.Join(r.Guard.Dirs.Console(), "index.db"), r.Guard.Ledger.Reader)}
	r.closers = append(r.closers, a.index.Close)
	r.handle("GET /activity", a.page(func(v *visit, x index.View) (string, any, error) {
		f, err := v.filters(x)
		if err != nil {
			return "", nil, err
		} else if id := v.FormValue("run"); id != "" {
			return v.timeline(x, id, f.Before)
		} else if f.Any() {
			return v.search(x, f)
		}
		return a.overview(v, x, f)
	}))
	r.handle("GET /activity/rule", a.page((*visit).previewRule))
	r.form("/activity/rule", (*visit).adoptRule)
	r.page("/activity/undo", "activity-undo", (*visit).previewUndo)
	r.form("/activity/undo", (*visit).undo)
}

// page shows what look finds in the index, in the template that it names.
func (a *activity) page(look func(*visit, index.View) (template string, data any, err error)) func(*visit) {
	return func(v *visit) {
		var template string
		var data any
		err := a.index.Look(patience, func(x index.View) (err error) {
			template, data, err = look(v, x)
			return err
		})
		if behind, is := errors.AsType[index.Behind](err); is {
			template, data = "activity", activityPage{Behind: &behind}
		} else if err != nil {
			v.fail(err)
			return
		}
		v.render(http.StatusOK, template, data)
	}
}

// An activityPage has its filters, and one of the rest.
type activityPage struct {
	filters
	Behind   *index.Behind
	Overview *overview
	Run      *index.Run
	Entries  []entry
	Further  string // the address of the next page
	Cut      bool   // the search stopped before it had a page
}

// filters are what the search form says, and what it could.
type filters struct {
	index.Query
	Period             string
	Agents, Workspaces []string
}

func (filters) Verdicts() []policy.Verdict { return policy.Verdicts }
func (filters) Periods() []period          { return periods }

func (f filters) Any() bool {
	return cmp.Or(f.Text, string(f.Verdict), f.Agent, f.Workspace, f.Period) != ""
}

func (v *visit) filters(x index.View) (f filters, err error) {
	f.Text, f.Verdict, f.Period = strings.TrimSpace(v.FormValue("q")), policy.Verdict(v.FormValue("verdict")), v.FormValue("period")
	f.Agent, f.Workspace = v.FormValue("agent"), v.FormValue("w")
	if len(f.Text) > maxSearch {
		return f, refusal(fmt.Sprintf("A search takes at most %d bytes. Try a few words of it.", maxSearch))
	} else if f.Verdict != "" && !slices.Contains(policy.Verdicts, f.Verdict) {
		return f, refusal(fmt.Sprintf("A verdict is one of %v.", policy.Verdicts))
	}
	if f.Period != "" {
		p, err := periodNamed(f.Period)
		if err != nil {
			return f, err
		}
		f.Since = v.console.Guard.Now().Add(-p.length())
	}
	if f.Before, err = v.recordIndex("before"); err != nil {
		return f, err
	}
	f.Agents, f.Workspaces, err = x.Places()
	return f, err
}

func (v *visit) recordIndex(field string) (uint64, error) {
	n, err := strconv.ParseUint(cmp.Or(v.FormValue(field), "0"), 10, 63)
	if err != nil {
		return 0, refusal(fmt.Sprintf("The field `%s` takes the index of a record.", field))
	}
	return n, nil
}

// further is this page's address from an earlier index, or "" for 0.
func (v *visit) further(before uint64) string {
	if before == 0 {
		return ""
	}
	fields := v.URL.Query()
	fields.Set("before", fmt.Sprint(before))
	return (&url.URL{Path: "activity", RawQuery: fields.Encode()}).String()
}

func (v *visit) search(x index.View, f filters) (string, any, error) {
	found, further, err := x.Search(f.Query, pageFound)
	if err != nil {
		return "", nil, err
	}
	firsts := make([]uint64, len(found))
	for i, action := range found {
		firsts[i] = action.Index
	}
	entries, err := x.Entries(firsts)
	page := activityPage{filters: f, Further: v.further(further), Cut: further != 0 && len(found) < pageFound}
	if err == nil {
		page.Entries, err = v.tell(entries)
	}
	return "activity", page, err
}

func (v *visit) timeline(x index.View, id string, before uint64) (string, any, error) {
	run, found, err := x.Run(id)
	if !found {
		return "", nil, cmp.Or[error](err, refusal("The ledger has no such run. The Activity page lists those that it has."))
	}
	entries, further, err := x.Timeline(run, before, pageOfRun)
	page := activityPage{Run: &run, Further: v.further(further)}
	if page.Before = before; err == nil {
		page.Entries, err = v.tell(entries)
	}
	return "activity", page, err
}
