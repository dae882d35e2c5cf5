package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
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
		return mapped(c.Checks, func(check sitting.Check) string { return check.Seat })
	}},
	{"verdict", func(c sitting.Claim) []string { return []string{claimVerdict(&c).Text} }},
}

// Choices are the values that a sitting's claims have, in order.
func (f Facet) Choices(s *sitting.Sitting) []string {
	all := slices.Concat(mapped(s.Claims, f.values)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Verdicts is the claims that have each facet's chosen value, where one is chosen, and counts of all the claims.
func Verdicts(s *sitting.Sitting, chosen func(facet string) string) Document {
	picked := slices.DeleteFunc(slices.Clone(s.Claims), func(c sitting.Claim) bool {
		return slices.ContainsFunc(Facets, func(f Facet) bool { return chosen(f.Name) != "" && !slices.Contains(f.values(c), chosen(f.Name)) })
	})
	d := begin(s, false)
	d.add("Claims", append([]block{note("Showing %s of %s.", number(len(picked)), count(len(s.Claims), "claim"))}, claims(s, picked, false)...))
	byAuthor, byChecker := map[string][]span{}, map[string][]span{}
	for _, c := range s.Claims {
		for _, author := range authorsOf(c) {
			byAuthor[author] = append(byAuthor[author], claimVerdict(&c))
		}
		for _, check := range c.Checks {
			byChecker[check.Seat] = append(byChecker[check.Seat], marksOf(&c).verdict(check.Verdict))
		}
	}
	d.add("By author", explained("Of all the claims. One with several authors counts for each.", counts(s, "Claims", byAuthor)))
	d.add("By checker", explained("Of all the checks, each with its own verdict. One that failed is unverifiable.", counts(s, "Checks", byChecker)))
	return d
}

func counts(s *sitting.Sitting, of string, bySeat map[string][]span) []block {
	if len(bySeat) == 0 {
		return nil
	}
	t := table{Head: []string{"Seat", of, "Verdicts"}}
	for _, seat := range s.Seats {
		verdicts := bySeat[seat.Name]
		t.Rows = append(t.Rows, row{Cells: []line{{name.of(seat.Name)}, say("%s", number(len(verdicts))), tally(verdicts)}})
	}
	return []block{t}
}

// claims is a table of some. Ids lead to it when the document has no checks to lead to.
func claims(s *sitting.Sitting, some []sitting.Claim, anchored bool) (blocks []block) {
	if len(some) > 0 {
		t := table{Head: []string{"Id", "Verdict", "Authors", "Checked by"}, Quoted: "Claim"}
		for _, c := range some {
			checkers := mapped(c.Checks, func(check sitting.Check) string {
				if check.Failure != "" {
					return check.Seat + " (failed)"
				}
				return check.Seat
			})
			r := row{Quote: quotedLine(c.Text), Cells: cells(
				claimID.of(c.ID), claimVerdict(&c), plain.of(authors(c)), plain.of(cmp.Or(strings.Join(checkers, ", "), "nobody")))}
			if anchored {
				r.Anchor = anchor(c.ID)
			}
			t.Rows = append(t.Rows, r)
		}
		blocks = []block{tally(mapped(t.Rows, func(r row) span { return r.Cells[1][0] })), t}
	}
	for _, a := range s.Answers {
		if len(s.Claims) > 0 || s.Status.Final() {
			blocks = append(blocks, gaps(a)...)
		}
	}
	return blocks
}

func tally(verdicts []span) (l line) {
	groups := grouped(verdicts, func(v span) span { return v })
	slices.SortStableFunc(groups, func(a, b []span) int { return len(b) - len(a) })
	for _, alike := range groups {
		l = append(l, alike[0].Tone.label(number(len(alike))+" "+alike[0].Text))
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
