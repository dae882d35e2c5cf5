package replay

import (
	"bytes"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

// A policy record weighs its length and the overhead. It is forgotten once it and the later ones weigh more than the memory.
const (
	PolicyOverhead = 1 << 10
	PolicyMemory   = 16 << 20
)

const (
	maxPolicyText = 1280 << 10
	// maxCompiled is the weight that is kept in compiled form, which is many times larger.
	maxCompiled = 1 << 20
	// tokenWeight is about the text for each token in usual rules. Denser ones compile to no less.
	tokenWeight = 5
)

type policies struct {
	inForce map[fingerprint]*policy // by workspace
	oldest  []*policy
	weight  int

	compiled       map[fingerprint]*rules.Policy // by digest
	compiledWeight int
}

type policy struct {
	workspace, digest fingerprint
	needsTrust        bool
	toTrust           fingerprint
	teamRules         format.Hash // the digest of its team's sources, or "" with none
	sources           canonical.Value
	weight            int
}

func (p *policies) add(c *Record) error {
	sources := c.sources
	if sources == nil {
		sources = canonical.Value("[]")
	}
	if !c.digest.Is(string(format.PolicyDigestLabel.Digest(sources))) {
		return format.PolicyDigest
	}
	var offered, ofTeam [][]byte
	text := 0
	for source := range sources.Elements() {
		text += len(source.Member("text").Text())
		if layer := source.Member("layer"); layer.Is(rules.Repository) || layer.Is(rules.Needs) {
			offered = append(offered, source)
		} else if layer.Is(rules.Team) || layer.Is(rules.TeamNeeds) {
			ofTeam = append(ofTeam, source)
		}
	}
	if text > maxPolicyText {
		return format.TooLarge
	}
	added := &policy{workspace: printOf(c.workspace), digest: printOf(c.digest), sources: bytes.Clone(sources), weight: len(c.line) + PolicyOverhead}
	if added.needsTrust = offered != nil; added.needsTrust {
		added.toTrust = printOfText(digestOf(offered))
	}
	if ofTeam != nil {
		added.teamRules = digestOf(ofTeam)
	}
	p.remember(added)
	return nil
}

func digestOf(sources [][]byte) format.Hash {
	return format.PolicyDigestLabel.Digest([]byte("[" + string(bytes.Join(sources, []byte(","))) + "]"))
}

func (p *policies) remember(added *policy) {
	if p.inForce == nil {
		p.inForce = map[fingerprint]*policy{}
	}
	p.inForce[added.workspace], p.oldest = added, append(p.oldest, added)
	for p.weight += added.weight; p.weight > PolicyMemory; {
		old := p.oldest[0]
		p.oldest[0], p.oldest, p.weight = nil, p.oldest[1:], p.weight-old.weight
		if p.inForce[old.workspace] == old {
			delete(p.inForce, old.workspace)
		}
	}
}

func (p *policies) compile(recorded *policy) *rules.Policy {
	if known := p.compiled[recorded.digest]; known != nil {
		return known
	}
	if p.compiledWeight += recorded.weight; p.compiled == nil || p.compiledWeight > maxCompiled {
		p.compiled, p.compiledWeight = map[fingerprint]*rules.Policy{}, recorded.weight
	}
	var sources []rules.Source
	for source := range recorded.sources.Elements() {
		sources = append(sources, rules.Source{Layer: source.Member("layer").Text(), Text: source.Member("text").Text()})
	}
	compiled := rules.Compile(sources)
	p.compiled[recorded.digest] = compiled
	p.compiledWeight += max(0, tokenWeight*compiled.Tokens-recorded.weight)
	return compiled
}
