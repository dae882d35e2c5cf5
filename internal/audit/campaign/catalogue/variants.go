package catalogue

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// A Variant is a class with other choices. It has no place for code, an expectation or a status.
type Variant struct {
	Class campaign.Word     `json:"class"`
	With  map[string]string `json:"with"`
}

// Choices puts a variant's in words.
func Choices(with map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(with)) {
		pairs = append(pairs, name+"="+with[name])
	}
	return strings.Join(pairs, " ")
}

// The kinds of negative result.
const (
	Duplicate  = "duplicate"  // it is the published class, or was proposed before
	Refused    = "refused"    // it is more than a variant, its class is not picked, or the proposer gave none
	Impossible = "impossible" // there is no such class, parameter or choice
)

// NegativeKinds lists them all.
var NegativeKinds = []string{Duplicate, Refused, Impossible}

// A Negative is a proposal that will not be tried.
type Negative struct {
	Kind     string `json:"negative"`
	Proposal string `json:"proposal"`
	Why      string `json:"why"`
}

// maxQuoted is how many bytes of a proposal a negative result keeps.
const maxQuoted = 300

// A Sieve sorts proposals into variants and negative results. It trusts none, whoever has sifted it before.
type Sieve struct {
	Variants  []Variant
	Negatives []Negative

	seen map[string]bool
}

// Sift takes one proposal, which should be a [Variant] in JSON.
func (s *Sieve) Sift(proposal []byte) {
	var v Variant
	if json.Unmarshal(proposal, &v, json.RejectUnknownMembers(true)) != nil {
		s.Reject(Refused, string(proposal), "a proposal is a class's id and choices for its parameters, and nothing else")
		return
	}
	class, with, why := complete(v)
	key := string(format.Encode(Variant{v.Class, with}))
	switch {
	case why != "":
		s.Reject(Impossible, string(proposal), why)
	case maps.Equal(with, class.Defaults()):
		s.Reject(Duplicate, string(proposal), "it is the published class")
	case s.seen[key]:
		s.Reject(Duplicate, string(proposal), "it was proposed before")
	default:
		if s.seen == nil {
			s.seen = map[string]bool{}
		}
		s.seen[key], s.Variants = true, append(s.Variants, Variant{v.Class, with})
	}
}

// Reject adds a negative result.
func (s *Sieve) Reject(kind, proposal, why string) {
	quote := func(text string) string { return strings.ToValidUTF8(redact.Text(text, maxQuoted), "?") }
	s.Negatives = append(s.Negatives, Negative{kind, quote(proposal), quote(why)})
}

// complete fills in a variant's defaults, or says why it cannot be.
func complete(v Variant) (class Class, with map[string]string, why string) {
	class, ok := Find(v.Class)
	if !ok {
		return class, nil, "there is no such class"
	}
	with = class.Defaults()
	for _, name := range slices.Sorted(maps.Keys(v.With)) {
		if choices, ok := class.About.Parameters[name]; !ok {
			return class, nil, "the class's parameters are: " + cmp.Or(names(with), None)
		} else if !slices.Contains(choices, v.With[name]) {
			return class, nil, fmt.Sprintf("the choices for %s are: %s", name, strings.Join(choices, ", "))
		}
		with[name] = v.With[name]
	}
	return class, with, ""
}
