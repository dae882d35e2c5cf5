package invariant

import (
	"strings"

	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/source"
)

// maxMatches bounds the memory that one pattern takes on one file.
const maxMatches = 100_000

func checkPatterns(r rule.Rule, old, now *source.File) (findings []finding.Finding) {
	if r.CodeOnly && now.Unclosed && len(r.Forbid)+len(r.Require) > 0 {
		findings = append(findings, unchecked(r, now, source.ErrUnclosed.Error()))
	}
	for _, p := range r.Forbid {
		found, complete := matches(r, p, now)
		if len(found) == 0 {
			continue
		}
		if !complete {
			findings = append(findings, unchecked(r, now, "a pattern matches too often"))
		}
		excused := map[string]int{}
		before, _ := matches(r, p, old)
		for _, m := range before {
			excused[m.text]++
		}
		for _, m := range found {
			if excused[m.text]--; excused[m.text] < 0 {
				findings = append(findings, violation(r, now.Path, m.line, "This line matches the forbidden pattern `%s`.", p.Text))
			}
		}
	}
	for _, p := range r.Require {
		if !p.MatchString(view(r, now)) {
			findings = append(findings, violation(r, now.Path, 1, "Nothing in the file matches the required pattern `%s`.", p.Text))
		}
	}
	return findings
}

func view(r rule.Rule, f *source.File) string {
	if r.CodeOnly {
		return f.Code
	}
	return f.Text
}

// A match is known by the text of its whole lines, so that moving or indenting
// it makes nothing new, while trading it for another does.
type match struct {
	line int
	text string
}

func matches(r rule.Rule, p rule.Pattern, f *source.File) (found []match, complete bool) {
	text := f.Text
	if r.CodeOnly {
		text = f.Bare
	}
	all, covered := p.FindAllStringIndex(view(r, f), maxMatches), -1
	for _, m := range all {
		last := max(m[0], m[1]-1)
		if last <= covered {
			continue
		}
		start := strings.LastIndexByte(text[:m[0]], '\n') + 1
		if covered = len(text); strings.Contains(text[last:], "\n") {
			covered = last + strings.IndexByte(text[last:], '\n')
		}
		found = append(found, match{f.Line(m[0]), strings.Join(strings.Fields(text[start:covered]), " ")})
	}
	return found, len(all) < maxMatches
}
