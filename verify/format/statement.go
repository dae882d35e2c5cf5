package format

import (
	"cmp"
	"errors"
	"slices"
)

// The limits of statements.
const (
	MaxSignatures   = 64
	MaxMandates     = 10_000
	MaxMandateBytes = 16 << 20
	MaxDepth        = 8

	maxMandateList = 64
	maxTeamSources = 1000
)

// A Statement is what one or more roots have signed for a tenant.
type Statement struct {
	Body       Body            `json:"body"`
	Signatures List[Signature] `json:"signatures"`
}

// A Body has its tenant, and one of the rest.
type Body struct {
	Mandate    *Mandate           `json:"mandate,omitzero"`
	Policy     *TeamPolicy        `json:"policy,omitzero"`
	Registry   *Registry          `json:"registry,omitzero"`
	Resolution *Resolution        `json:"resolution,omitzero"`
	Revocation *MandateRevocation `json:"revocation,omitzero"`
	Tenant     Name               `json:"tenant"`
}

// A Signature carries its key, so that everything else can name a signer by id.
type Signature struct {
	Envelope Envelope `json:"envelope"`
	Signer   Root     `json:"signer"`
}

func (s *Signature) check() error { return s.Signer.check() }

func (s *Statement) check() error {
	if len(s.Signatures) == 0 || len(s.Signatures) > MaxSignatures {
		return errors.New("it has no signature, or too many")
	}
	return s.Body.Check()
}

// Signers returns the id of each signature's key, and whether all of them verify.
func (s *Statement) Signers() (ids []Hash, ok bool) {
	for _, signature := range s.Signatures {
		if signature.Signer.Check(StatementLabel, s.Body, signature.Envelope) != nil {
			return nil, false
		}
		ids = append(ids, signature.Signer.ID())
	}
	return ids, true
}

// ID names the statement, whoever has signed it.
func (b *Body) ID() Hash { return StatementID.Digest(Encode(b)) }

// Check holds a body to what the types alone do not.
func (b *Body) Check() error {
	present := []bool{b.Mandate != nil, b.Policy != nil, b.Registry != nil, b.Resolution != nil, b.Revocation != nil}
	switch {
	case len(slices.DeleteFunc(present, func(is bool) bool { return !is })) != 1:
		return errors.New("it must state exactly one thing")
	case b.Mandate != nil:
		return b.Mandate.check()
	case b.Policy != nil:
		return b.Policy.check()
	case b.Registry != nil:
		return b.Registry.check()
	}
	return nil
}

// A Mandate is a scoped delegation, from a root or from the holder of its parent.
type Mandate struct {
	Depth      uint64       `json:"depth"` // how many more times it may be passed on
	Holder     string       `json:"holder"`
	Key        string       `json:"key"` // the id of the key that may pass it on
	Kinds      List[Name]   `json:"kinds"`
	Limits     List[Limit]  `json:"limits"`
	NotAfter   Time         `json:"not_after"`
	NotBefore  Time         `json:"not_before"`
	Parent     string       `json:"parent"`
	Workspaces List[string] `json:"workspaces"`
}

// A Limit is how much of a resource a mandate may draw.
type Limit struct {
	Each     Amount `json:"each"`
	Resource Name   `json:"resource"`
	Total    string `json:"total"` // an amount, or "" for no limit
}

func (m *Mandate) check() error {
	switch {
	case m.Depth > MaxDepth:
		return errors.New("a mandate can be passed on at most 8 times")
	case max(len(m.Kinds), len(m.Limits), len(m.Workspaces)) > maxMandateList:
		return errors.New("a mandate has at most 64 kinds, limits and workspaces each")
	case m.Key != "" && !hashForm.MatchString(m.Key), m.Parent != "" && !hashForm.MatchString(m.Parent):
		return errors.New("its key or its parent is not an id")
	case slices.ContainsFunc(m.Limits, func(l Limit) bool { return !amountForm.MatchString(cmp.Or(l.Total, "0")) }):
		return errors.New("a total is not an amount")
	}
	return distinct("limits", m.Limits, func(l Limit) Name { return l.Resource })
}

// A MandateRevocation ends a mandate, and all that were passed on from it.
type MandateRevocation struct {
	Mandate Hash `json:"mandate"`
}

// A Resolution ends a conflict.
type Resolution struct {
	Allow    bool `json:"allow"`
	Conflict Hash `json:"conflict"`
	Expires  Time `json:"expires"`
}

// The layers of a team's policy.
const (
	TeamLayer      = "team"
	TeamNeedsLayer = "team-needs"
)

// A TeamPolicy is rules that a machine's own can only tighten.
type TeamPolicy struct {
	Profile Name         `json:"profile"`
	Serial  uint64       `json:"serial"`
	Sources List[Source] `json:"sources"`
}

// A Source is one file of a team's policy.
type Source struct {
	Layer string `json:"layer"`
	Path  string `json:"path"`
	Text  string `json:"text"`
}

func (p *TeamPolicy) check() error {
	if len(p.Sources) == 0 || len(p.Sources) > maxTeamSources || p.Sources[0].Layer != TeamLayer ||
		slices.ContainsFunc(p.Sources, func(s Source) bool { return s.Layer != TeamLayer && s.Layer != TeamNeedsLayer }) {
		return errors.New("a team's policy has from 1 to 1,000 files, and the first holds rules")
	}
	return nil
}
