package report

import (
	"slices"

	"github.com/writ/writ/internal/council/sitting"
)

var ownMaker, otherMaker = marks{self: true}, marks{}

func changes(c *sitting.Comparison) []block {
	blocks := []block{say("No claim has two usable checks, so there is nothing to compare.")}
	if c.Changed.Of > 0 {
		blocks = []block{
			say("Checked by another maker, the self-checked verdict changed in %s.", c.Changed),
			say("The other maker gave less credit than the self-checked verdict in %d, and more in %d.", c.Stricter, c.Laxer),
			note("A change does not show which checker is right, and includes the models' own randomness."),
		}
	}
	if c.Unusable > 0 {
		blocks = append(blocks, say("Left out: %s, as a check failed or was not made.", count(c.Unusable, "pair")))
	}
	return blocks
}

// sorted parts the pairs that count, changed ones first, from those that do not.
func sorted(c *sitting.Comparison) (counted, unusable []sitting.Pair) {
	var same []sitting.Pair
	for _, p := range c.Pairs {
		switch {
		case p.Own == nil || p.Other == nil || p.Own.Failure != "" || p.Other.Failure != "":
			unusable = append(unusable, p)
		case p.Own.Verdict != p.Other.Verdict:
			counted = append(counted, p)
		default:
			same = append(same, p)
		}
	}
	return append(counted, same...), unusable
}

func pairs(c *sitting.Comparison, anchored bool) []block {
	counted, _ := sorted(c)
	return explained("Those that changed come first.", pairTable(counted, anchored))
}

func leftOut(c *sitting.Comparison, anchored bool) []block {
	_, unusable := sorted(c)
	return pairTable(unusable, anchored)
}

func pairTable(all []sitting.Pair, anchored bool) []block {
	if len(all) == 0 {
		return nil
	}
	return []block{table{Head: []string{"Id", "Author", "Own maker", "Other maker"}, Quoted: "Claim", Rows: mapped(all, func(p sitting.Pair) row {
		r := row{Quote: quotedLine(p.Text), Cells: []line{{claimID.of(p.ID)}, say("%s", p.Author), ownMaker.outcome(p.Own), otherMaker.outcome(p.Other)}}
		if anchored {
			r.Anchor = anchor(p.ID)
		}
		return r
	})}}
}

func (m marks) outcome(check *sitting.Check) line {
	switch {
	case check == nil:
		return line{caution.label(notChecked)}
	case check.Failure != "":
		return line{caution.label("no verdict: " + spaced(check.Failure)), aside.f("(%s)", check.Seat)}
	}
	return line{m.verdict(check.Verdict), aside.f("(%s)", check.Seat)}
}

func pairChecks(c *sitting.Comparison) []block {
	return mapped(slices.Concat(sorted(c)), func(p sitting.Pair) block {
		e := entry{anchor(p.ID), []block{line{claimID.of(p.ID), aside.of("claimed by " + p.Author)}, quoted(p.Text)}}
		if p.Own != nil {
			e.Blocks = append(e.Blocks, ownMaker.check(*p.Own)...)
		}
		if p.Other != nil {
			e.Blocks = append(e.Blocks, otherMaker.check(*p.Other)...)
		}
		return e
	})
}
