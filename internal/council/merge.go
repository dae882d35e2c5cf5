package council

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/council/sitting"
)

const mergeDuty = `The material lists numbered claims from several answers. Do not judge whether they are true.
Under "same", group the claims that say the same thing in other words, so that one could not be true without the others. Claims that ` +
	`differ in a figure, a name or a negation are not the same. Under "conflicts", pair the claims that cannot both be true. Either list may be empty.`

var mergeSchema = object("same", listOf(object("claims", listOf(anInteger))), "conflicts", listOf(object("first", anInteger, "second", anInteger)))

// A merger is a seat's view of which claims, numbered from 1, go together.
type merger struct {
	Same []struct {
		Claims []int `json:"claims"`
	} `json:"same"`
	Conflicts []pairing `json:"conflicts"`
}

type pairing struct {
	First  int `json:"first"`
	Second int `json:"second"`
}

// gather makes the sitting's claims from the drafts. It reports false if they cannot be told:
// with a duplicate unmerged, a maker might be given its own claim to check.
func (m *meeting) gather(drafts []draft, present []string) bool {
	if slices.ContainsFunc(drafts, func(d draft) bool { return d.unread }) || !slices.ContainsFunc(drafts, func(d draft) bool { return d.Extractor != "" }) {
		return false
	}
	claims := distinct(drafts)
	var said merger
	if len(claims) > 1 && len(drafts) > 1 {
		numbered := make([]map[string]any, len(claims))
		for i, claim := range claims {
			numbered[i] = map[string]any{"number": i + 1, "claim": claim.Text}
		}
		var by string
		if said, by = (task[merger]{
			stage: sitting.Merging, prompt: prompt(mergeDuty, map[string]any{"claims": numbered}, mergeSchema),
			read: decoded(func(said *merger) error { return said.check(len(claims)) }),
		}).first(m, present); by == "" {
			return false
		}
	}
	m.Claims, m.Conflicts = said.apply(claims)
	return true
}

// distinct merges the claims that are the same to the letter.
func distinct(drafts []draft) (claims []sitting.Claim) {
	for _, d := range drafts {
		for _, text := range d.claims {
			claim := sitting.Claim{Text: text, Authors: []string{d.Seat}}
			if i := slices.IndexFunc(claims, func(c sitting.Claim) bool { return strings.TrimSuffix(c.Text, ".") == strings.TrimSuffix(text, ".") }); i >= 0 {
				claims[i].Authors = union(claims[i].Authors, claim.Authors)
			} else {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

func (said *merger) check(count int) error {
	if said.Same == nil || said.Conflicts == nil {
		return errors.New(`it lacks "same" or "conflicts"`)
	}
	var numbers []int
	for _, group := range said.Same {
		numbers = append(numbers, group.Claims...)
	}
	for _, pair := range said.Conflicts {
		numbers = append(numbers, pair.First, pair.Second)
	}
	if len(numbers)+len(said.Same) > 20*count || slices.ContainsFunc(numbers, func(n int) bool { return n < 1 || n > count }) {
		return errors.New("it names a claim that is not there, or too many")
	}
	return nil
}

// apply merges the groups, but never two claims that conflict or that each have a figure that the other lacks.
func (said *merger) apply(claims []sitting.Claim) (merged []sitting.Claim, conflicts []sitting.Conflict) {
	group := make([]int, len(claims)) // each claim's, named by the first in it
	for i := range group {
		group[i] = i
	}
	apart := said.apart(claims)
	for _, same := range said.Same {
		numbers := union(nil, same.Claims)
		for i, later := range numbers {
			for _, earlier := range numbers[:i] {
				if a, b := group[earlier-1], group[later-1]; a != b && mayJoin(apart, group, a, b) {
					rename(group, max(a, b), min(a, b))
				}
			}
		}
	}
	at := map[int]int{} // each group's place among the merged
	for i, claim := range claims {
		if group[i] == i {
			claim.ID, claim.Author, claim.Verdict = fmt.Sprint("C", len(merged)+1), claim.Authors[0], sitting.Unverifiable
			at[i], merged = len(merged), append(merged, claim)
			continue
		}
		into := &merged[at[group[i]]]
		// The most exact wording is the one that is checked.
		if len(figures(claim.Text)) > len(figures(into.Text)) {
			into.Text, claim.Text = claim.Text, into.Text
		}
		into.Authors, into.Wordings = union(into.Authors, claim.Authors), append(into.Wordings, claim.Text)
	}
	for _, same := range said.Same {
		var authors []string
		for _, n := range same.Claims {
			authors = union(authors, claims[n-1].Authors)
		}
		for _, n := range same.Claims {
			claim := &merged[at[group[n-1]]]
			claim.Alike = union(claim.Alike, authors)
		}
	}
	for _, pair := range said.Conflicts {
		a, b := at[group[pair.First-1]], at[group[pair.Second-1]]
		if conflict := (sitting.Conflict{merged[min(a, b)].ID, merged[max(a, b)].ID}); a != b && !slices.Contains(conflicts, conflict) {
			conflicts = append(conflicts, conflict)
		}
	}
	return merged, conflicts
}

// apart lists, for each claim, those that it may not be merged with.
func (said *merger) apart(claims []sitting.Claim) [][]int {
	apart, figuresOf := make([][]int, len(claims)), make([][]string, len(claims))
	part := func(i, j int) { apart[i], apart[j] = append(apart[i], j), append(apart[j], i) }
	for i, claim := range claims {
		figuresOf[i] = figures(claim.Text)
		for j, earlier := range figuresOf[:i] {
			if len(without(figuresOf[i], earlier)) > 0 && len(without(earlier, figuresOf[i])) > 0 {
				part(i, j)
			}
		}
	}
	for _, pair := range said.Conflicts {
		part(pair.First-1, pair.Second-1)
	}
	return apart
}

func mayJoin(apart [][]int, group []int, a, b int) bool {
	for i, others := range apart {
		if group[i] == a && slices.ContainsFunc(others, func(j int) bool { return group[j] == b }) {
			return false
		}
	}
	return true
}

func rename(group []int, from, to int) {
	for i := range group {
		if group[i] == from {
			group[i] = to
		}
	}
}
