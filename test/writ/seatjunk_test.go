package writ_test

import (
	"fmt"
	"testing"

	"github.com/writ/writ/internal/host/model/modeltest"
)

func TestJunkThatPanicsAClientLeavesTheGateStanding(t *testing.T) {
	url := modeltest.Serve(t, "gemini", func(modeltest.Received) modeltest.Scripted { return modeltest.Scripted{Raw: `{"candidates":"x"}`} })
	p := &panel{planner: newPlanner(t, fmt.Sprintf("seats:\n- {name: g, provider: gemini, model: m, base_url: %q}\n", url), "")}
	p.write(".writ/rules/honest.md", "---\njudge: true\n---\nThe app makes no false claim.\n")
	p.Writ("outcome", "approve")
	p.semantic("review_required", "not in this provider's format")
}
