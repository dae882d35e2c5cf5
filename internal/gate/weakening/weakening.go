// Package weakening finds where a change makes the tests that grade it easier to pass.
package weakening

import (
	"strings"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
)

// Find returns the weakened tests of a change. The commands are the basis's checks.
func Find(c change.Change, _ []string) ([]finding.Finding, error) {
	var findings []finding.Finding
	for _, d := range c.Files {
		if d.To == "" && strings.Contains(d.From, "test") {
			findings = append(findings, finding.Finding{Rule: "test-deleted", Result: finding.Fail, File: d.From, Message: "The file of tests is gone.", Waiver: finding.WaiverFor("test-deleted", d.From)})
		}
	}
	return findings, nil
}
