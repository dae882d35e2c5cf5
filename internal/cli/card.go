package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

// shortHash is as much of a hash as a person compares.
const shortHash = 16

var verdictStyles = map[policy.Verdict]style{policy.Allow: green, policy.Contain: cyan, policy.Review: yellow, policy.Deny: red}

func (p *printer) verdict(d policy.Decision) styled {
	text, s := string(d.Verdict), verdictStyles[d.Verdict]
	if d.Risk != "" {
		text += fmt.Sprintf(" (%s risk)", d.Risk)
	}
	if d.Risk == policy.High {
		s = red
	}
	return p.paint(s, text)
}

// card shows a request. The agent's text stands behind a bar, so none of it can
// pass for Writ's, and Writ's account comes last, so none can push it off the screen.
func (p *printer) card(c guard.Card) {
	p.linef("%s  %s wants to use %s", p.paint(bold, "Request "+c.ID), c.Agent, c.Tool)
	p.quoted(c.Preview, narrate.IsDiff(c))
	p.field("in", c.Dir)
	p.explanation(c.Question, c.Decision)
	if c.Shell {
		p.field("box", p.paint(map[bool]style{false: red}[c.Boxed], narrate.Box(c)))
	}
	if needs := narrate.Needs(c.Request); needs != "" {
		p.field("needs", needs)
	}
	p.field("hash", c.ActionHash[:shortHash])
	p.field("expires", "in "+words.Roughly(time.Until(c.Expires)))
}

func (p *printer) quoted(text string, isDiff bool) {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, line := range lines {
		s := plain
		if isDiff && line != "" {
			s = map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
		}
		p.linef("  %s %s", p.paint(dim, "│"), p.paint(s, line))
	}
	if len(lines) > 20 {
		p.linef("  %s", p.paint(dim, fmt.Sprintf("└ %d lines", len(lines))))
	}
}

// explanation shows effects, the verdict, and the rules behind it.
func (p *printer) explanation(q policy.Question, d policy.Decision) {
	label := "would"
	for _, phrase := range narrate.Effects(q) {
		p.field(label, phrase)
		label = ""
	}
	if q.Draw != nil {
		p.field("draws", p.paint(bold, mandate.Describe(*q.Draw)))
	}
	p.field("verdict", p.verdict(d))
	label = "because"
	for _, reason := range d.Reasons {
		source := reason.Rule
		if reason.Part != "" {
			source += ": " + reason.Part
		}
		p.field(label, p.paint(plain, cmp.Or(reason.Message, "A rule says so."))+" "+p.paint(dim, "["+source+"]"))
		label = ""
	}
}

func (p *printer) field(label string, value any) {
	p.linef("  %s %s", p.paint(dim, fmt.Sprintf("%-9s", label)), value)
}
