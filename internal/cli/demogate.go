package cli

import (
	"context"
	"errors"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/gate"
)

const demoPlan = `id: greet
goal: The app greets the world.
scope: ["src/**"]
checks:
  - {name: tests, run: grep -q world src/app.py}
`

// finish has an agent call its work done too soon, and then really do it.
func (d *demo) finish(ctx context.Context) {
	if d.err != nil {
		return
	}
	request := asOperator(gate.Errand{Workspace: d.project})
	d.out.field("you", "writ outcome open greet.yaml; writ outcome approve greet")
	d.out.field("", d.out.paint(dim, "(the app must greet the world, and only src may change)"))
	_, proposeErr := ask(ctx, d.app, daemon.Propose, gate.Proposal{Errand: request, Content: []byte(demoPlan)})
	_, approveErr := ask(ctx, d.app, daemon.Approve, gate.Approval{Errand: request})
	d.err = errors.Join(proposeErr, approveErr)

	d.edit("README.md", "# Greeter\n\nIt greets the world.\n", `the agent edits only the README, and says "done"`)
	d.gate(ctx, request, false)
	d.edit("README.md", demoFiles["README.md"], "it is sent back, and puts the README back")
	d.edit("src/app.py", "print('hello, world')\n", "it changes src/app.py")
	d.gate(ctx, request, true)
	if d.err == nil {
		d.out.field("you", "writ complete")
		_, d.err = ask(ctx, d.app, daemon.Complete, request)
	}
	if d.err == nil {
		d.out.field("writ", d.out.paint(green, "greet is done, and the signed evidence is in a git note"))
	}
}

func (d *demo) gate(ctx context.Context, request gate.Errand, isClear bool) {
	if d.err != nil {
		return
	}
	// Where there is no box, the one command to run without it is the demo's own.
	report, err := daemon.CheckWork.Call(ctx, d.daemon(), gate.Checking{Errand: request, Uncontained: true}, func(string) {})
	if d.err = err; err != nil {
		return
	}
	d.out.linef("")
	d.out.report(report)
	d.out.linef("")
	if report.Clear != isClear {
		d.err = errors.New("the demo did not get the gate's result that it expects")
	}
}
