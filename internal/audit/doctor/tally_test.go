package doctor

import (
	"reflect"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/guard"
)

func TestNoDecisionExplainsTwoCalls(t *testing.T) {
	codex, _ := adapters.Named("codex")
	calls := []agent.Recalled{
		{ID: "a", Tool: "Bash"}, {ID: "b", Tool: "Bash"}, {Tool: "Bash"},
		{Tool: "apply_patch"}, {Tool: "apply_patch"}, {ID: "c", Tool: "write_stdin"},
	}
	decisions := []decision{
		{Call: "a", Tool: "Bash"},
		{Call: "half", Parent: "a", Tool: "apply_patch"},
		{Call: "made-up", Tool: "apply_patch", Route: guard.Waiting},
		{Call: "made-up", Tool: "apply_patch", Route: guard.Granted},
		{Call: "elsewhere", Tool: "view_image"},
	}
	want := Tally{Calls: 6, Recorded: 2, KnownGaps: 1, Unexplained: 3, Decisions: 3, Missing: []Missing{
		{Tool: "Bash", Count: 2, IDs: []string{"b"}},
		{Tool: "apply_patch", Count: 1},
		{Tool: "write_stdin", Count: 1, IDs: []string{"c"}, Gap: "input typed into a running command"},
	}}
	if got := compare(calls, decisions, codex.About()); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
