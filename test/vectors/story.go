package vectors

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/transparency-dev/merkle/compact"
)

// Unless a vector says otherwise, records start at nine, are signed at ten, and are judged a minute later.
const (
	notBefore = "2027-01-01T00:00:00.000000Z"
	signedAt  = "2027-01-04T10:00:00.000000Z"
	judgedAt  = "2027-01-04T10:01:00Z"
	notAfter  = "2027-04-01T00:00:00.000000Z"
)

var (
	firstCode  = object{"writ": hashOf("writ 1.0.0"), "writ-hook": hashOf("writ-hook 1.0.0")}
	secondCode = object{"writ": hashOf("writ 1.1.0"), "writ-hook": hashOf("writ-hook 1.1.0")}
)

// A story is a ledger being written, the package made of it, and how that is to be verified.
type story struct {
	entries   []entry
	chain     []commission
	clock     time.Time
	tenant    any // what each new record carries
	run       string
	workspace string
	policies  map[string]string // digests, by workspace
	calls     int
	tasks     int
	bookings  int

	export
	expected

	anchor, at, earlier string
	options             []string
}

func newStory() *story {
	return &story{
		clock:    time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC),
		tenant:   absent,
		policies: map[string]string{},
		export:   export{scope: "ledger", shown: map[uint64]bool{}},
		anchor:   usualAnchor(),
		at:       judgedAt,
	}
}

func (s *story) size() uint64 {
	if len(s.entries) == 0 {
		return 0
	}
	return s.last().end()
}

func (s *story) last() *entry { return &s.entries[len(s.entries)-1] }

func (s *story) add(kind string, members ...object) *story {
	record := merge(object{"index": s.size(), "time": stamp(s.clock), "type": kind, "tenant": s.tenant}, members...)
	s.entries = append(s.entries, entry{index: s.size(), record: record})
	s.clock = s.clock.Add(time.Millisecond)
	return s
}

// skipTo stands made-up subtrees in for the records before an index. Only a partial package can follow.
func (s *story) skipTo(index uint64) {
	for _, id := range compact.RangeNodes(s.size(), index, nil) {
		s.entries = append(s.entries, entry{index: s.size(), level: id.Level, hash: sum(fmt.Sprint(id))})
	}
}

func (s *story) require(options ...string) { s.options = append(s.options, options...) }

type commission struct {
	body     object
	line, id string
	root     *root
	key      *instance
}

// terms say how a commission differs from the usual next one.
type terms struct {
	root    *root
	key     *instance
	members object
	legs    func([]object) []object // changes the envelope before anything names its id
}

// issue has a root sign the next commission, over the ledger as it stands.
func (s *story) issue(t terms) *story {
	if t.root == nil {
		t.root = firstRoot()
	}
	if t.key == nil {
		t.key = firstKey()
	}
	body := merge(object{
		"code": firstCode, "custody": "passphrase", "head": headOf(s.entries), "key": encode(t.key.public),
		"ledger": "ledger-1", "tenant": "acme", "not_before": notBefore, "not_after": notAfter,
		"previous": s.inForce().id, "product": object{"name": "writ", "version": "1.0.0"},
		"revokes": array{}, "root": t.root.public, "serial": len(s.chain) + 1,
	}, t.members)
	legs := t.root.envelope("writ/commission", body)
	if t.legs != nil {
		legs = t.legs(legs)
	}
	text := line("commission", body, legs)
	id := digest("writ/commission-id", strings.TrimSuffix(text, "\n"))
	s.chain = append(s.chain, commission{body, text, id, t.root, t.key})
	s.borders = append(s.borders, s.size())
	return s
}

func (s *story) inForce() commission {
	if len(s.chain) == 0 {
		return commission{}
	}
	return s.chain[len(s.chain)-1]
}

// install records the last commission.
func (s *story) install() *story {
	s.tenant = s.inForce().body["tenant"]
	return s.add("commission", object{"commission": s.inForce().id})
}

func (s *story) start(changes ...object) *story {
	code := any(firstCode)
	if len(s.chain) > 0 {
		code = s.inForce().body["code"]
	}
	return s.add("start", merge(object{"commission": s.inForce().id, "code": code}, changes...))
}

func (s *story) commission(t terms) *story { return s.issue(t).install().start() }

// enter begins a run, which later calls belong to.
func (s *story) enter(run, workspace string) *story {
	s.run, s.workspace = run, workspace
	return s.add("run", object{"run": run, "agent": "claude", "workspace": workspace})
}

func (s *story) stop(changes ...object) *story {
	return s.add("stop", merge(object{"run": s.run}, changes...))
}

func source(layer, text string) object {
	return object{"layer": layer, "name": layer + ".cedar", "text": text}
}

func policyDigest(sources ...object) string { return digest("writ/policy", canonical(sources)) }

// policy puts just these sources in force in the run's workspace.
func (s *story) policy(sources ...object) *story {
	s.policies[s.workspace] = policyDigest(sources...)
	return s.add("policy", object{"workspace": s.workspace, "digest": s.policies[s.workspace], "sources": sources})
}

// rules puts the usual profile in force, with more sources.
func (s *story) rules(more ...object) *story {
	return s.policy(slices.Concat([]object{source("profile", profile)}, more)...)
}

func (s *story) trust(digest string) *story {
	return s.add("trust", object{"workspace": s.workspace, "digest": digest})
}

// The openings that tables share. Sharing them also shares their commissions.

func blank(*story) {}

// begun is records 0 to 4: start, commission, start, run and policy.
func begun(s *story) { s.start().commission(terms{}).settle() }

func (s *story) settle() *story { return s.enter("run-1", "/home/ada/shop").rules() }

// worked is begun, and then records 5 to 17.
func worked(s *story) {
	begun(s)
	s.work()
}

// work is a read (two records), a command in the box (three), an approved command (seven) and a stop.
func (s *story) work() *story {
	s.call(reading).decide().result()
	s.call(building).decide().execute().exit()
	s.call(fetching).queue().answer("once").grant().execute().exit()
	return s.stop()
}
