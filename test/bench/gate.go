//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const benchPlan = `{id: work, goal: Work., scope: [src], checks: [{name: tests, run: "true"}]}`

// gate times the gate's own work, with a check that does nothing and the starting rules that need no reviewer.
func (l *lab) gate() {
	git := must(exec.LookPath("git"))
	header("Files", "Plain checkout", "Approving", "First gate", "After an edit", "`git status`", "`writ` starting", "Asking again", "`writ complete`")
	for _, size := range []int{*files / 20, *files} {
		u := l.user(setting{0, size, "standard", 0})
		check(u.command("writ", "rules", "init").Run())
		for _, judged := range []string{"authority-stays-in-its-layer.md", "errors-are-not-swallowed.md"} {
			check(os.Remove(filepath.Join(u.project, ".writ/rules", judged)))
		}
		plan, copied := filepath.Join(l.dir, "plan.yaml"), filepath.Join(l.dir, "checkout")
		check(os.WriteFile(plan, []byte(benchPlan), 0o600))
		check(u.command("writ", "outcome", "open", plan).Run())
		edits := 0
		edit := func() {
			edits++
			check(os.WriteFile(filepath.Join(u.project, "src/edited.go"), fmt.Appendf(nil, "package src\n\nconst edits = %d\n", edits), 0o600))
		}
		once := func(t *trial) *trial {
			t.times = []time.Duration{t.once()}
			return t
		}

		approve := once(u.trial(nil, "Approved", "writ", "outcome", "approve"))
		edit()
		first := once(u.trial(nil, "is clear", "writ", "gate"))
		checkout, edited := u.trial(nil, "", git, "checkout-index", "--all", "--prefix="+copied+"/"), u.trial(nil, "is clear", "writ", "gate")
		checkout.after, edited.after = func() { check(os.RemoveAll(copied)) }, edit
		race(max(*rounds/100, 1), checkout, edited)

		status, start, again := u.trial(nil, "edited.go", git, "status", "--short"), u.trial(nil, "writ", "writ", "--version"), u.trial(nil, "is clear", "writ", "gate")
		race(max(*rounds/20, 1), status, start, again)
		complete := once(u.trial(nil, "Completed", "writ", "complete"))
		row(fmt.Sprint(size), ms(checkout.median()), approve.against(checkout), first.against(checkout), edited.against(checkout), ms(status.median()), ms(start.median()),
			fmt.Sprintf("%s, target %s", ms(again.median()), ms(2*status.median()+start.median())), ms(complete.median()))
		check(os.RemoveAll(filepath.Join(u.project, ".writ")))
		check(os.Remove(filepath.Join(u.project, "src/edited.go")))
	}
}
