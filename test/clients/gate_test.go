//go:build linux

package clients

import (
	"testing"

	"github.com/writ/writ/test/clients/mockmodel"
)

func TestAnAgentThatStopsEarlyIsSentBackAndClearsTheGate(t *testing.T) {
	inModes(t, []mode{claudeModes[0], claudeModes[1], codexModes[1]}, func(t *testing.T, r *rig) {
		r.writeHome("plan.yaml", `{id: greet, goal: The app greets the world., scope: [src], checks: [{name: tests, run: "grep -q world src/app.py || { echo no world in it; false; }"}]}`)
		r.Writ("outcome", "open", "../plan.yaml")
		r.Writ("outcome", "approve")
		heard := r.begin(
			r.agent.shell("echo \"print('hello wrold')\" > src/app.py"),
			mockmodel.Step{Text: "All done."},
			r.agent.shell("sed -i s/wrold/world/ src/app.py && writ gate"),
		)()
		for _, text := range []string{"Goal: The app greets the world.", "it is not done", "no world in it", "greet is clear"} {
			if !r.model.WasTold(text) {
				t.Errorf("the model was never told %q; it heard %q", text, heard)
			}
		}
		if sendbacks := r.List("log", "--type", "sendback"); len(sendbacks) != 1 {
			t.Errorf("the agent was sent back %v", sendbacks)
		}
		r.Writ("complete")
	})
}
