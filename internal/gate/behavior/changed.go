package behavior

import (
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
)

const filesNamed = 5

// Changed gives a finding for each folder that differs from what was approved.
// Its waiver lasts for as long as the folder holds what it does now.
func Changed(approved, now *Manifest) (findings []finding.Finding) {
	for _, name := range namesOf(approved.top(), now.top()) {
		present := named(now.top(), name)
		var d differences
		if d.compare(name, named(approved.top(), name), present); d.count == 0 {
			continue
		}
		files := "1 file"
		if d.count > 1 {
			files = fmt.Sprintf("%d files", d.count)
		}
		if more := d.count - len(d.first); more > 0 {
			d.first = append(d.first, fmt.Sprintf("and %d more", more))
		}
		findings = append(findings, finding.Finding{
			Rule: "dependencies-changed", Result: finding.Fail, File: printable(name),
			Message: fmt.Sprintf("The installed dependencies in %s differ in %s from those approved.", printable(name), files),
			Detail:  strings.Join(d.first, "\n"),
			Waiver:  finding.WaiverFor("dependencies-changed", name, hex.EncodeToString(listing([]node{present}))),
		})
	}
	return findings
}

// Disturbed names the folders that were written to between two surveys, even if
// they were put back. A check sees them live, so ask this of surveys made before and after it.
func Disturbed(before, after *Manifest) []string {
	return slices.DeleteFunc(namesOf(before.top(), after.top()), func(name string) bool {
		return untouched(named(before.top(), name), named(after.top(), name))
	})
}

func untouched(a, b node) bool {
	return a.Name == b.Name && a.Stamp == b.Stamp && a.sameContent(b) && slices.EqualFunc(a.Children, b.Children, untouched)
}

type differences struct {
	count int
	first []string
}

func (d *differences) compare(at string, old, present node) {
	if old.sameContent(present) {
		return
	}
	was, is := old.Sum != "" && old.Kind != folder, present.Sum != "" && present.Kind != folder
	switch {
	case was && is:
		d.note("changed", at)
	case was:
		d.note("removed", at)
	case is:
		d.note("added", at)
	}
	for _, name := range namesOf(old.Children, present.Children) {
		d.compare(path.Join(at, name), named(old.Children, name), named(present.Children, name))
	}
}

func (d *differences) note(how, file string) {
	if d.count++; d.count <= filesNamed {
		d.first = append(d.first, how+" "+printable(file))
	}
}

func namesOf(some, others []node) (names []string) {
	for _, n := range slices.Concat(some, others) {
		names = append(names, n.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// printable quotes a name that could pass for more lines, or steer a terminal.
func printable(name string) string {
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != name {
		return quoted
	}
	return name
}
