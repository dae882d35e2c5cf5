//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// upkeep times what an operator does now and then.
func (l *lab) upkeep() {
	l.setUpAndUndo()
	fmt.Println()
	l.archive()
}

func (l *lab) setUpAndUndo() {
	header("Files", "`writ init`", "`writ doctor`", "`writ demo`", "`writ undo`, of one file", "`git stash`, of the same", "`writ uninstall`")
	for _, files := range []int{*files / 20, *files} {
		u := l.newcomer(setting{0, files, "standard", 0})
		once := func(want string, args ...string) string { return ms(u.trial(nil, want, "writ", args...).once()) }
		setUp, doctor, demo := once("Codex", "init", "--yes", "--agent", "codex"), once("ledger", "doctor"), once("verified", "demo")

		undo := u.trial(nil, "README.md", "writ", "undo", "--yes")
		undo.after = func() { check(os.WriteFile(filepath.Join(u.project, "README.md"), []byte("Changed.\n"), 0o600)) }
		stash := u.trial(nil, "Saved", must(exec.LookPath("git")), "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "stash")
		for range 7 {
			u.contained("echo " + fresh + " >> README.md").once()
			time.Sleep(thinkingTime)
			undo.times, stash.times = append(undo.times, undo.once()), append(stash.times, stash.once())
		}
		row(fmt.Sprint(files), setUp, doctor, demo, undo.against(stash), ms(stash.median()), once("", "uninstall", "--yes"))
		check(u.command("writ", "stop").Run())
	}
}

// archive also times a hook meanwhile, since it must wait while the ledger shrinks.
func (l *lab) archive() {
	header("Records", "`writ export` and `gzip`", "`writ archive`", "Slowest hook meanwhile", "Ledger before", "After", "Archive")
	for _, records := range []int{*records / 10, *records} {
		u := l.newcomer(setting{0, smallRepository, "standard", 0})
		check(os.MkdirAll(u.dirs.State, 0o700))
		u.fillLedger(records, "", func() time.Time { return time.Now().AddDate(-1, 0, 0) })
		u.setUp()
		size := func(path string) string { return fmt.Sprint(must(os.Stat(path)).Size()/1e6, " MB") }
		before, file := size(u.dirs.Ledger()), filepath.Join(u.dirs.User, "old.gz")
		plain := u.trial(nil, "Wrote", "/bin/sh", "-c", `"$0" export -o "$1" && gzip "$1"`, filepath.Join(l.bin, "writ"), filepath.Join(u.dirs.User, "all"))
		plain.times = append(plain.times, plain.once())

		archive, hook := u.trial(nil, "Wrote", "writ", "archive", "-o", file), u.ask(u.shell("cat README.md"), "allow")
		took := make(chan time.Duration, 1)
		go func() { took <- archive.once() }()
		var slowest time.Duration
		for ; len(took) == 0; time.Sleep(100 * time.Millisecond) {
			slowest = max(slowest, hook.once())
		}
		archive.times = append(archive.times, <-took)
		row(fmt.Sprint(records), ms(plain.median()), archive.against(plain), ms(slowest), before, size(u.dirs.Ledger()), size(file))
		check(u.command("writ", "stop").Run())
		check(os.RemoveAll(u.dirs.User))
	}
}
