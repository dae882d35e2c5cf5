package report

import (
	"slices"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

var ownMaker, otherMaker = marks{self: true}, marks{}

func changes(c *sitting.Comparison) []doc.Block {
	blocks := []doc.Block{doc.Say("No claim has two usable checks, so there is nothing to compare.")}
	if c.Changed.Of > 0 {
		blocks = []doc.Block{
			doc.Say("Checked by another maker, the self-checked verdict changed in %s.", c.Changed),
			doc.Say("The other maker gave less credit than the self-checked verdict in %d, and more in %d.", c.Stricter, c.Laxer),
			doc.Note("A change does not show which checker is right, and includes the models' own randomness."),
		}
	}
	if c.Unusable > 0 {
		blocks = append(blocks, doc.Say("Left out: %s, as a check failed or was not made.", count(c.Unusable, "pair")))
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

func pairs(c *sitting.Comparison, anchored bool) []doc.Block {
	counted, _ := sorted(c)
	return doc.Explained("Those that changed come first.", pairTable(counted, anchored))
}

func leftOut(c *sitting.Comparison, anchored bool) []doc.Block {
	_, unusable := sorted(c)
	return pairTable(unusable, anchored)
}

func pairTable(all []sitting.Pair, anchored bool) []doc.Block {
	if len(all) == 0 {
		return nil
	}
	return []doc.Block{doc.Table{Head: []string{"Id", "Author", "Own maker", "Other maker"}, Quoted: "Claim", Rows: doc.Each(all, func(p sitting.Pair) doc.Row {
		r := doc.Row{Quote: doc.QuotedLine(p.Text), Cells: []doc.Line{{doc.ID.Of(p.ID)}, doc.Say("%s", p.Author), ownMaker.outcome(p.Own), otherMaker.outcome(p.Other)}}
		if anchored {
			r.Bookmark = doc.Bookmark(p.ID)
		}
		return r
	})}}
}

func (m marks) outcome(check *sitting.Check) doc.Line {
	switch {
	case check == nil:
		return doc.Line{doc.Caution.Label(notChecked)}
	case check.Failure != "":
		return doc.Line{doc.Caution.Label("no verdict: " + spaced(check.Failure)), doc.Aside.F("(%s)", check.Seat)}
	}
	return doc.Line{m.verdict(check.Verdict), doc.Aside.F("(%s)", check.Seat)}
}

func pairChecks(c *sitting.Comparison) []doc.Block {
	return doc.Each(slices.Concat(sorted(c)), func(p sitting.Pair) doc.Block {
		e := doc.Entry{Bookmark: doc.Bookmark(p.ID), Blocks: []doc.Block{doc.Line{doc.ID.Of(p.ID), doc.Aside.Of("claimed by " + p.Author)}, doc.Quoted(p.Text)}}
		if p.Own != nil {
			e.Blocks = append(e.Blocks, ownMaker.check(*p.Own)...)
		}
		if p.Other != nil {
			e.Blocks = append(e.Blocks, otherMaker.check(*p.Other)...)
		}
		return e
	})
}
