package console

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/narrate"
)

// maxPaths is how many of a plan's paths are listed.
const maxPaths = 500

type undoPage struct {
	*undo.Plan // nil if there is nothing to undo
	Nothing    string
	Run, Step  string
	All, Force string // "yes", or ""
}

func (p undoPage) Caveat() string             { return narrate.Caveat(p.Plan) }
func (undoPage) State(step *undo.Step) string { return narrate.Step(step) }
func (p undoPage) Brief(step *undo.Step) string {
	return narrate.Action("", step.Summary, policy.Question{Workspace: p.Workspace})
}

// Listed puts conflicts first, and git's own files last.
func (p undoPage) Listed() []undo.Item {
	rank := func(item undo.Item) int {
		return slices.Index([]bool{item.Conflict != "", !item.Git, true}, true)
	}
	return slices.SortedStableFunc(slices.Values(p.Changes), func(a, b undo.Item) int { return rank(a) - rank(b) })[:min(len(p.Changes), maxPaths)]
}

// undoRequest is for one step of a run, or with none for the whole run. It never means "the last", which may be another by now.
func (v *visit) undoRequest() (undo.Request, error) {
	run, step := v.FormValue("run"), v.FormValue("step")
	workspace := v.console.Guard.KnownWorkspace(run)
	if run == "" || workspace == "" {
		return undo.Request{}, refusal("Writ keeps snapshots only for a run that it knows, in a workspace.")
	}
	return undo.Request{
		Workspace: workspace, ID: cmp.Or(step, run), Run: step == "",
		All: v.FormValue("all") != "", Force: v.FormValue("force") != "", Digest: v.PostFormValue("digest"),
	}, nil
}

func (v *visit) previewUndo() (any, error) {
	request, err := v.undoRequest()
	if err != nil {
		return nil, err
	}
	page := undoPage{Run: v.FormValue("run"), Step: v.FormValue("step"), All: v.FormValue("all"), Force: v.FormValue("force")}
	page.Plan, err = v.console.Guard.Journal.Preview(request)
	// The journal takes the start of an id, which may be the start of another run's.
	if err == nil && request.Run && !slices.ContainsFunc(page.Steps, func(step *undo.Step) bool { return step.Run == page.Run }) {
		err = undo.ErrNothing
	}
	if errors.Is(err, undo.ErrNothing) {
		page.Plan, page.Nothing, err = nil, sentence(err), nil
	}
	return page, err
}

func (v *visit) undo() (string, error) {
	request, err := v.undoRequest()
	if err != nil {
		return "", err
	}
	result, err := v.console.Guard.Journal.Undo(request)
	if err != nil {
		return "", err
	}
	lines := narrate.Undone(result)
	for _, note := range result.Failed[:min(len(result.Failed), examplesShown)] {
		lines = append(lines, note.Path+": "+note.Why)
	}
	if result.Restored == 0 || len(result.Failed) > 0 {
		return "", refusal(strings.Join(lines, "\n"))
	}
	return strings.Join(lines, "\n"), nil
}
