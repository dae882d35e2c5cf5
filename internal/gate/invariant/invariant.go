// Package invariant holds a change, or a whole tree, to what standing rules check
// by themselves: patterns, import boundaries and bindings.
package invariant

import (
	"fmt"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/host/git"
)

// Check returns the violations that a change introduces.
func Check(rules []rule.Rule, c change.Change) ([]finding.Finding, error) {
	var findings []finding.Finding
	for _, d := range c.Files {
		for _, r := range rules {
			if d.To == "" || !r.Covers(d.To) || len(r.Forbid) == 0 {
				continue
			}
			data, err := c.Head.Read(d.To)
			if err != nil {
				return nil, err
			}
			old, _ := c.Base.Read(d.From)
			f := source.Read(d.To, data)
			for _, p := range r.Forbid {
				if all := p.FindAllStringIndex(f.Text, -1); len(all) > len(p.FindAllIndex(old, -1)) {
					findings = append(findings, finding.Finding{Rule: r.ID, Result: finding.Fail, File: d.To, Line: f.Line(all[0][0]), Message: fmt.Sprintf("This matches the forbidden pattern `%s`.", p.Text)})
				}
			}
		}
	}
	return findings, nil
}

// CheckAll holds every file of a tree to the rules.
func CheckAll(rules []rule.Rule, t change.Tree) ([]finding.Finding, error) {
	paths, err := t.Paths()
	if err != nil {
		return nil, err
	}
	c := change.Change{Base: change.Texts{}, Head: t}
	for _, path := range paths {
		c.Files = append(c.Files, git.Difference{To: path})
	}
	return Check(rules, c)
}
