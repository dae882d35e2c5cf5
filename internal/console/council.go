package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/council"
	"github.com/writ/writ/internal/council/report"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
	"github.com/writ/writ/internal/narrate"
)

const (
	maxSittings  = 200
	verdictsView = "verdicts"
)

func (r router) addCouncil() {
	r.page("/council", "council", (*visit).sittings)
	r.page("/council/{id}", "council-sitting", (*visit).showSitting)
	r.handle("GET /council/{id}/{ending}", (*visit).saveSitting)
}

type sittingsPage struct {
	Latest  []listedSitting
	Older   int
	Running bool
}

type listedSitting struct {
	council.Listing
	Matter, State, Class string
}

func (v *visit) sittings() (any, error) {
	all, err := v.console.Council.List()
	page := sittingsPage{Older: max(len(all)-maxSittings, 0)}
	for _, l := range slices.Backward(all[page.Older:]) {
		state, class := report.Status(l.Status)
		page.Latest = append(page.Latest, listedSitting{l, narrate.Matter(l.Question, l.Compares), state, class})
		page.Running = page.Running || l.Status == sitting.Running
	}
	return page, err
}

func (v *visit) findSitting() (*sitting.Sitting, error) {
	id, known := v.PathValue("id"), false
	if err := v.console.Council.Ledger.Row("SELECT count(*) FROM sittings WHERE id = ?", id).Scan(&known); err != nil {
		return nil, err
	} else if !known {
		return nil, refusal(fmt.Sprintf("There is no sitting %q. The Council page lists them.", id))
	}
	return v.console.Council.Show(v.Context(), council.Motion{Sitting: id})
}

type sittingPage struct {
	doc.Fragment
	Status     sitting.Status
	Path, View string
	Views      []tab // a comparison has only one
	Filters    []claimFilter
}

type claimFilter struct {
	Name, Chosen string
	Choices      []string
}

func (v *visit) showSitting() (any, error) {
	s, err := v.findSitting()
	if err != nil {
		return nil, err
	}
	page := sittingPage{Status: s.Status, Path: "council/" + s.ID, View: v.FormValue("view")}
	if s.Comparison == nil {
		page.Views = []tab{{"", "Summary"}, {verdictsView, "Verdicts"}}
		for _, stage := range report.Stages {
			page.Views = append(page.Views, tab{string(stage), report.StageTitle(stage)})
		}
	}
	var document doc.Document
	switch {
	case s.Comparison != nil:
		document, page.View = report.Whole(s), ""
	case page.View == "":
		document = report.Summary(s)
	case page.View == verdictsView:
		document, page.Filters = report.Verdicts(s, v.FormValue), claimFilters(s, v.FormValue)
	default:
		document = report.Stage(s, sitting.Stage(page.View))
	}
	checks := page.Path
	if s.Comparison == nil {
		checks = link(page.Path, "view", sitting.Checking)
	}
	page.Fragment = document.Fragment(checks)
	return page, nil
}

func claimFilters(s *sitting.Sitting, chosen func(string) string) (filters []claimFilter) {
	for _, facet := range report.Facets {
		f := claimFilter{facet.Name, chosen(facet.Name), facet.Choices(s)}
		// While a sitting runs, the last claim with the chosen verdict can get another.
		if f.Chosen != "" && !slices.Contains(f.Choices, f.Chosen) {
			f.Choices = append(f.Choices, f.Chosen)
		}
		filters = append(filters, f)
	}
	return filters
}

func (v *visit) saveSitting() {
	s, err := v.findSitting()
	if err != nil {
		v.fail(err)
		return
	}
	var text string
	switch v.PathValue("ending") {
	case "md":
		text = report.Whole(s).Markdown()
	case "html":
		text = report.Whole(s).HTML()
	case "json":
		var data []byte
		data, err = json.Marshal(s)
		text = string(data) + "\n"
	default:
		err = refusal("A sitting can be saved as md, json or html.")
	}
	if err != nil {
		v.fail(err)
		return
	}
	v.download("council-"+s.ID+"."+v.PathValue("ending"), strings.NewReader(text))
}
