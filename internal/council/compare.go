package council

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/rate"
	"github.com/writ/writ/internal/host/model/seat"
)

// Limits on a file of claims.
const (
	MaxClaimsFile = 1 << 20
	maxGiven      = 500
)

// A Given is a claim to compare checkers on.
type Given struct {
	Text   string   `yaml:"claim" json:"text"`
	Author string   `yaml:"author" json:"author"`    // a seat, or a maker
	Others []string `yaml:"-" json:"also,omitempty"` // further makers that authored it
}

// ReadClaims reads a file of claims into a motion. Its errors name the file and the line.
func ReadClaims(path string, data []byte) (Motion, error) {
	var file struct {
		Question string  `yaml:"question"`
		Claims   []Given `yaml:"claims"`
	}
	if err := config.Decode(path, data, &file); err != nil {
		return Motion{}, err
	}
	if len(file.Claims) == 0 {
		return Motion{}, fmt.Errorf("%s:1: there are no claims: list them under \"claims\", each with a \"claim\" and an \"author\"", path)
	}
	for i, given := range file.Claims {
		if strings.TrimSpace(given.Text) == "" || given.Author == "" || len(given.Text) > maxClaimText {
			return Motion{}, fmt.Errorf("%s:%d: each needs a \"claim\" of up to %d bytes, and an \"author\"", path, config.LineOfItem(data, "claims", i), maxClaimText)
		}
	}
	return Motion{Question: file.Question, Claims: file.Claims}, nil
}

// contestable returns the claims of a finished sitting that some maker did not author.
func contestable(s *sitting.Sitting) (claims []Given) {
	if s == nil {
		return nil
	}
	for _, claim := range s.Claims {
		given := Given{Text: claim.Text, Author: claim.Author}
		for _, seat := range s.Seats {
			if slices.Contains(claim.Authors[1:], seat.Name) {
				given.Others = append(given.Others, seat.Maker)
			}
		}
		if !claim.Shared && !claim.SelfChecked {
			claims = append(claims, given)
		}
	}
	return claims
}

// settleGiven gives each claim a seat as its author, and refuses one that cannot be checked both ways.
func settleGiven(claims []Given, seats []sitting.Seat) (settled []Given, err error) {
	if len(claims) > maxGiven {
		return nil, fmt.Errorf("there are %d claims, and the limit is %d: split the file", len(claims), maxGiven)
	}
	for i, given := range claims {
		own := slices.IndexFunc(seats, func(s sitting.Seat) bool { return s.Name == given.Author })
		if own < 0 {
			own = slices.IndexFunc(seats, func(s sitting.Seat) bool { return s.Maker == seat.Maker(given.Author) })
		}
		if own < 0 {
			return nil, fmt.Errorf("the author of claim %d, %q, is neither a seat nor the maker of one: `writ seats` lists them", i+1, given.Author)
		}
		if !slices.ContainsFunc(seats, func(s sitting.Seat) bool {
			return s.Maker != seats[own].Maker && !slices.Contains(given.Others, s.Maker)
		}) {
			return nil, fmt.Errorf("no seat is from another maker than the author of claim %d: add one with `writ seats add`", i+1)
		}
		settled = append(settled, Given{line(given.Text, maxClaimText), seats[own].Name, given.Others})
	}
	return settled, nil
}

// compare gives both checkers of a claim the same prompt, so that only the maker differs.
func (m *meeting) compare() sitting.Status {
	bench := &bench{maker: m.maker, seats: m.present(), load: map[string]int{}}
	c := &sitting.Comparison{}
	var others []string
	for i, given := range m.matter.Claims {
		c.Pairs = append(c.Pairs, sitting.Pair{ID: fmt.Sprint("C", i+1), Text: given.Text, Author: given.Author})
		authors := append([]string{m.maker(given.Author)}, given.Others...)
		others = append(others, bench.pick(func(seat string) bool { return !slices.Contains(authors, m.maker(seat)) }))
	}
	each(m, others, func(i int, other string) {
		pair := &c.Pairs[i]
		into := []**sitting.Check{&pair.Own, &pair.Other}
		each(m, []string{pair.Author, other}, func(k int, seat string) { *into[k] = m.checkBy(seat, pair.ID, pair.Text) })
	})
	for _, pair := range c.Pairs {
		if pair.Own == nil || pair.Other == nil || pair.Own.Failure != "" || pair.Other.Failure != "" {
			c.Unusable++
		} else if own, other := slices.Index(sitting.Verdicts, pair.Own.Verdict), slices.Index(sitting.Verdicts, pair.Other.Verdict); other > own {
			c.Stricter++
		} else if other < own {
			c.Laxer++
		}
	}
	c.Changed, m.Comparison = rate.Of(c.Stricter+c.Laxer, len(c.Pairs)-c.Unusable), c
	if c.Changed.Of == 0 {
		return sitting.Incomplete
	} else if c.Unusable > c.Changed.Of && !m.halted() {
		m.Flags = []sitting.Flag{{Kind: sitting.Unchecked, Text: fmt.Sprintf("A check failed for %d of the %d claims.", c.Unusable, len(c.Pairs))}}
		return sitting.Flagged
	}
	return sitting.Answered
}
