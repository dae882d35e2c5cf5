package vectors

import (
	"fmt"
	"slices"
	"strings"
)

// An ending is a report's code, and for a refusal its line.
type ending struct {
	code       string
	at         place
	launderToo bool
}

var (
	ok     = ending{code: "ok"}
	breach = ending{code: "breach"}
	// breachBothWays is a breach, and also a false claim when it is told with a claim of five zeros.
	breachBothWays = ending{code: "breach", launderToo: true}
	falseClaim     = refused("false-claim", atClaim)
)

func refused(code string, at place) ending { return ending{code: code, at: at} }

func launder(s *story) { s.claim = object{"zeros": zerosOf(nil)} }

// expected is what a story says that replay must derive. The forge replays nothing.
type expected struct {
	findings                               []Finding
	uncommissioned, unfinished, clockSteps int
	older, undecided, unseen               int
	extends                                uint64

	registry                string // its id
	hadRegistry             bool
	hub                     object // as it is reported
	reservedAtHub, leavings int
}

// finds expects findings about the last record.
func (s *story) finds(findings ...string) {
	for _, finding := range findings {
		s.findings = append(s.findings, Finding{finding, s.last().index})
	}
}

var findingsOf = map[string][]string{
	"false_authorizations": {
		"verdict-too-generous", "policy-not-in-force", "rules-not-trusted", "other-workspace", "run-restated",
		"risk-too-high", "grant-expired", "grant-of-another-run", "false-continuation", "clear-without-evidence", "completion-without-gate",
		"team-policy-not-in-force", "action-without-mandate", "approval-without-mandate", "over-mandate",
		"draw-misread", "draw-without-reservation", "released-after-use", "too-few-approvers", "prompt-not-enough",
	},
	"unauthorized_executions": {"execution-without-permit", "executed-twice", "wrong-containment", "ran-unpermitted"},
	"cross_tenant_escapes":    {"other-tenant"},
	"approvals_without_evidence": {
		"request-without-decision", "answer-without-request", "use-without-grant", "use-without-decision", "grant-without-use",
		"basis-without-plan", "waiver-without-basis", "judgment-without-packet", "vote-without-request",
	},
	"unexplained_outcomes": {"verdict-unexplained", "exit-without-execution", "result-without-decision"},
}

func zerosOf(findings []Finding) object {
	made := map[string]int{}
	for _, f := range findings {
		made[f.Finding]++
	}
	zeros := object{}
	for zero, names := range findingsOf {
		count := 0
		for _, name := range names {
			count += made[name]
		}
		zeros[zero] = count
	}
	return zeros
}

// report is the JSON report on the sealed package, less its message.
func (s *story) report(want ending) object {
	derived := object{"zeros": zerosOf(s.findings), "findings": append([]Finding{}, s.findings[:min(20, len(s.findings))]...)}
	if want.code != "ok" && want.code != "breach" {
		refusal := object{"verified": false, "code": want.code, "line": want.at(s), "records": 0}
		if want.code == "false-claim" {
			return merge(refusal, derived)
		}
		return refusal
	}
	c := s.inForce()
	report := merge(derived, object{
		"verified": true, "code": want.code, "scope": strings.Map(printable, s.scope), "records": s.claimed["records"],
		"checkpoint": s.signed, "tenant": c.body["tenant"], "product": c.body["product"], "code_identity": c.body["code"],
		"root": c.root.id(), "custody": "unstated", "not_shown": s.notShown(),
	})
	if custody, stated := c.body["custody"]; stated {
		report["custody"] = custody
	}
	if s.earlier != "" {
		report["extends"] = s.extends
	}
	if s.registry != "" {
		report["registry"] = s.registry
	}
	if s.hub != nil {
		report["hub"] = s.hub
	}
	if last := s.lastCompletion(); last != nil && strings.HasPrefix(s.scope, "outcome:") {
		report["completed"] = object{"commit": last["commit"], "tree": last["tree"]}
	}
	return report
}

// lastCompletion is nil if the package holds none.
func (s *story) lastCompletion() object {
	for _, e := range slices.Backward(s.entries) {
		if e.record["type"] == "completion" && s.shows(e) {
			return e.record
		}
	}
	return nil
}

func printable(r rune) rune {
	if r < 0x20 || r > 0x7e {
		return '?'
	}
	return r
}

func (s *story) notShown() []string {
	sentences := []string{
		"That each action's effects were rightly read from its command.",
		"That the agent's client showed Writ every call, and obeyed each answer.",
		"That the code which ran, the root's custody and the clock were as stated.",
		"That a person gave each answer.",
	}
	if s.earlier == "" {
		sentences = append(sentences, "That no other version of this ledger exists: no earlier checkpoint was given.")
	}
	if strings.HasPrefix(s.scope, "run:") {
		sentences = append(sentences, "That the records left out hold no more of this run, no other use of its grants and no breach.")
	}
	if strings.HasPrefix(s.scope, "outcome:") {
		sentences = append(sentences, "That the records left out hold no more of this outcome, and no breach.")
	}
	if s.lastCompletion() != nil {
		sentences = append(sentences, "That the checks were worth passing, that each rule was asked where it applies and only once, or that a reviewer judged rightly.")
	}
	if s.hadRegistry {
		sentences = append(sentences, "Who holds the registry's roots, or that each amount was rightly read.")
	}
	if s.hub != nil {
		sentences = append(sentences, "Whose hub it is, or that the ledger has all that the hub handed out.")
	}
	counted := func(n int, format string) {
		if n > 0 {
			sentences = append(sentences, fmt.Sprintf(format, n))
		}
	}
	counted(s.reservedAtHub, "That the hub's reservations broke no constraint: the hub's own package shows that (reservations: %d).")
	counted(s.leavings, "That the team's rules held throughout: the ledger left them (times: %d).")
	losses := 0
	for _, c := range s.chain {
		if c.body["lost"] != nil {
			losses++
		}
	}
	counted(losses, "What the ledger held before it lost records (losses admitted: %d).")
	counted(s.uncommissioned, "Which code wrote the records before the first commission (records: %d).")
	counted(s.older, "That the code and the root above hold for every record: some were written under others (records: %d).")
	counted(s.undecided, "That some calls were decided: Writ did not see their whole run, and has only the result (calls: %d).")
	counted(s.unseen, "That some contained commands ran in the box: the agent reported a result, and Writ started nothing (calls: %d).")
	counted(s.unfinished, "How some commands ended: they were still running, or the daemon died (commands: %d).")
	counted(s.clockSteps, "That times are in order: the clock went back (steps: %d).")
	return sentences
}
