//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

const ownRules = 30

// verify times the export and both verifiers, beside one core hashing the same file.
func (l *lab) verify() {
	typescript := must(filepath.Abs("verify/ts/dist/writ-verify.js"))
	header("Records", "Own rules", "Package", "Hashing it", "`writ-verify`", "On one core", "Peak memory", "TypeScript", "`writ export`", "Of one run")
	for _, s := range []setting{{*records / 10, smallRepository, "standard", 0}, {*records, smallRepository, "standard", 0}, {*records, smallRepository, "standard", ownRules}} {
		u := l.user(s)
		evidence, anchor := filepath.Join(l.dir, "evidence.writ"), filepath.Join(l.dir, "anchor.json")
		check(u.command("writ", "anchor", "-o", anchor).Run())
		run := regexp.MustCompile(`"run":"(\w+)"`).FindSubmatch(must(u.command("writ", "log", "--json", "--type", "run", "--last", "1").Output()))[1]
		export, exportRun := u.trial(nil, "Wrote", "writ", "export", "-o", evidence), u.trial(nil, "Wrote", "writ", "export", "--run", string(run), "-o", evidence+".run")
		export.times, exportRun.times = []time.Duration{export.once()}, []time.Duration{exportRun.once()}

		args := []string{"--anchor", anchor, evidence}
		hash, verifier := u.trial(nil, "hashed", "hash", evidence), u.trial(nil, "verified:", "writ-verify", args...)
		pinned := u.trial(nil, "verified:", must(exec.LookPath("taskset")), append([]string{"-c", "0"}, verifier.argv...)...)
		race(max(*rounds/40, 1), hash, verifier, pinned)
		second := "not built"
		if _, err := os.Stat(typescript); err == nil {
			second = ms(u.trial(nil, "verified:", must(exec.LookPath("node")), append([]string{typescript}, args...)...).once())
		}
		row(fmt.Sprint(s.records), fmt.Sprint(s.rules), fmt.Sprint(must(os.Stat(evidence)).Size()/1e6, " MB"), ms(hash.median()), verifier.against(hash),
			pinned.against(hash), peakMemory(u.command("writ-verify", args...)), second, ms(export.median()), ms(exportRun.median()))
	}
}

// peakMemory watches the process, since the figure that the kernel gives at its end can be this one's.
func peakMemory(cmd *exec.Cmd) string {
	check(cmd.Start())
	for peak := 0.0; ; {
		now, err := memory(cmd.Process.Pid, "VmHWM")
		if err != nil {
			check(cmd.Wait())
			return wholeMB(peak)
		}
		peak = now
		time.Sleep(time.Millisecond)
	}
}
