package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

// A Facet is something that claims can be picked by.
type Facet struct {
	Name   string
	values func(sitting.Claim) []string
}

// Facets are a claim's authors, its checkers and its verdict, marks included.
var Facets = []Facet{
	{"author", authorsOf},
	{"checker", func(c sitting.Claim) []string {
		return doc.Each(c.Checks, func(check sitting.Check) string { return check.Seat })
	}},
	{"verdict", func(c sitting.Claim) []string { return []string{claimVerdict(&c).Text} }},
}

// Choices are the values that a sitting's claims have, in order.
func (f Facet) Choices(s *sitting.Sitting) []string {
	all := slices.Concat(doc.Each(s.Claims, f.values)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Verdicts is the claims that have each facet's chosen value, where one is chosen, and counts of all the claims.
func Verdicts(s *sitting.Sitting, chosen func(facet string) string) doc.Document {
	picked := slices.DeleteFunc(slices.Clone(s.Claims), func(c sitting.Claim) bool {
		return slices.ContainsFunc(Facets, func(f Facet) bool { return chosen(f.Name) != "" && !slices.Contains(f.values(c), chosen(f.Name)) })
	})
	d := begin(s, false)
	d.Add("Claims", append([]doc.Block{doc.Note("Showing %s of %s.", number(len(picked)), count(len(s.Claims), "claim"))}, claims(s, picked, false)...))
	byAuthor, byChecker := map[string][]doc.Span{}, map[string][]doc.Span{}
	for _, c := range s.Claims {
		for _, author := range authorsOf(c) {
			byAuthor[author] = append(byAuthor[author], claimVerdict(&c))
		}
		for _, check := range c.Checks {
			byChecker[check.Seat] = append(byChecker[check.Seat], marksOf(&c).verdict(check.Verdict))
		}
	}
	d.Add("By author", doc.Explained("Of all the claims. One with several authors counts for each.", counts(s, "Claims", byAuthor)))
	d.Add("By checker", doc.Explained("Of all the checks, each with its own verdict. One that failed is unverifiable.", counts(s, "Checks", byChecker)))
	return d
}

func counts(s *sitting.Sitting, of string, bySeat map[string][]doc.Span) []doc.Block {
	if len(bySeat) == 0 {
		return nil
	}
	t := doc.Table{Head: []string{"Seat", of, "Verdicts"}}
	for _, seat := range s.Seats {
		verdicts := bySeat[seat.Name]
		t.Rows = append(t.Rows, doc.Row{Cells: []doc.Line{{doc.Name.Of(seat.Name)}, doc.Say("%s", number(len(verdicts))), tally(verdicts)}})
	}
	return []doc.Block{t}
}

// claims is a table of some. Ids lead to it when the document has no checks to lead to.
func claims(s *sitting.Sitting, some []sitting.Claim, anchored bool) (blocks []doc.Block) {
	if len(some) > 0 {
		t := doc.Table{Head: []string{"Id", "Verdict", "Authors", "Checked by"}, Quoted: "Claim"}
		for _, c := range some {
			checkers := doc.Each(c.Checks, func(check sitting.Check) string {
				if check.Failure != "" {
					return check.Seat + " (failed)"
				}
				return check.Seat
			})
			r := doc.Row{Quote: doc.QuotedLine(c.Text), Cells: doc.Cells(
				doc.ID.Of(c.ID), claimVerdict(&c), doc.Plain.Of(authors(c)), doc.Plain.Of(cmp.Or(strings.Join(checkers, ", "), "nobody")))}
			if anchored {
				r.Bookmark = doc.Bookmark(c.ID)
			}
			t.Rows = append(t.Rows, r)
		}
		blocks = []doc.Block{tally(doc.Each(t.Rows, func(r doc.Row) doc.Span { return r.Cells[1][0] })), t}
	}
	for _, a := range s.Answers {
		if len(s.Claims) > 0 || s.Status.Final() {
			blocks = append(blocks, gaps(a)...)
		}
	}
	return blocks
}

func tally(verdicts []doc.Span) (l doc.Line) {
	groups := grouped(verdicts, func(v doc.Span) doc.Span { return v })
	slices.SortStableFunc(groups, func(a, b []doc.Span) int { return len(b) - len(a) })
	for _, alike := range groups {
		l = append(l, alike[0].Tone.Label(number(len(alike))+" "+alike[0].Text))
	}
	return l
}

func authorsOf(c sitting.Claim) []string {
	if len(c.Authors) == 0 {
		return []string{c.Author}
	}
	return c.Authors
}

func authors(c sitting.Claim) string { return strings.Join(authorsOf(c), ", ") }
