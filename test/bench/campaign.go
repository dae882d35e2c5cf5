//go:build linux

package main

import (
	"fmt"
	"path/filepath"
)

func (l *lab) campaign() {
	u := l.user(setting{0, smallRepository, "standard", 0})
	run, report := u.trial(nil, "56 held, 0 breached", "writ", "campaign", "run"), u.trial(nil, "[ok]", "writ", "campaign", "report")
	took := run.once()
	folder := must(filepath.Glob(filepath.Join(u.dirs.Campaigns(), "*")))[0]
	judge := u.trial(nil, "56 held", "writ-verify", "--anchor", filepath.Join(folder, "anchor.json"), "--campaign", folder)
	race(5, judge, report)
	header("`writ campaign run`", "`writ-verify --campaign`", "`writ campaign report`")
	row(fmt.Sprintf("%.0f s", took.Seconds()), ms(judge.median()), ms(report.median()))
}
