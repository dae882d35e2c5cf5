package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/shell"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/host/saved"
)

// A Card is a request as the operator sees it.
type Card struct {
	approval.Request
	Preview string         `json:"preview"`          // the exact command or diff
	Gets    []string       `json:"gets,omitempty"`   // what a command would have beyond the usual box
	Always  *policy.Narrow `json:"always,omitempty"` // what "always" would allow, if it can be chosen
	Held    string         `json:"held,omitempty"`   // why a draw that was just approved could not be reserved
}

// Pending returns the open requests, oldest first, under today's policy.
func (g *Guard) Pending() ([]*approval.Request, error) {
	if err := g.Refresh(); err != nil {
		return nil, err
	}
	all, err := approval.All(g.Ledger)
	var open []*approval.Request
	for _, request := range all {
		if request.State == approval.Open {
			open = append(open, request)
		}
	}
	return open, err
}

// Card adds to a request what the operator needs to answer it.
func (g *Guard) Card(request *approval.Request) (Card, error) {
	sealed, err := approval.Preview(g.Ledger, request.ID)
	if err != nil {
		return Card{}, err
	}
	card := Card{Request: *request, Preview: "(Writ's key has changed, so this request can no longer be used.)"}
	if exact, err := g.Key.Unseal(sealed); err == nil {
		card.Preview = string(exact)
	}
	rules, err := g.Rules(request.Workspace)
	if err != nil {
		return card, nil //nolint:nilerr // the request can be seen, though not answered
	}
	if request.Boxed {
		card.Gets = box.Openings(pick(request.Effects, rules.Uncontained(request.Question)))
	}
	if rule, err := rules.Narrow(request.Question, shell.Prefix); err == nil && request.Risk != policy.High && request.Draw == nil {
		card.Always = &rule
	}
	return card, nil
}

// Answer records the operator's answer, and returns the request as it then stands.
func (g *Guard) Answer(answer approval.Answer) (Card, error) {
	g.answering.Lock()
	defer g.answering.Unlock()
	g.Desk.Stir(g.Now())
	if err := g.Refresh(); err != nil {
		return Card{}, err
	}
	request, err := approval.Get(g.Ledger, answer.ID)
	if err != nil {
		return Card{}, err
	}
	rules, err := g.Rules(request.Workspace)
	if err = errors.Join(err, request.Check(answer, g.Now())); err != nil {
		return Card{}, err
	}
	var rule policy.Narrow
	if answer.Choice == approval.Always {
		if rule, err = rules.Narrow(request.Question, shell.Prefix); err != nil {
			return Card{}, err
		}
	}
	lifetime := rules.Approvals.Grant
	if answer.Choice == approval.ForRun {
		lifetime = rules.Approvals.Run
	}
	answer.Hash, answer.Note = request.ActionHash, redact.Text(answer.Note, maxText)

	defer g.Desk.Announce()
	err = g.underCharter(func(tx *ledger.Tx, c *mandate.Charter) (err error) {
		if request, err = approval.Get(tx, answer.ID); err != nil {
			return err
		}
		return request.Answer(tx, c, answer, rule.Text, lifetime)
	})
	if err != nil {
		return Card{}, err
	}
	card := Card{Request: *request}
	if answer.Choice == approval.Always {
		card.Always = &rule
		err = errors.Join(g.AddRule(rule), g.Refresh())
	}
	held, drawErr := g.followAnswer(request)
	card.Held = held
	return card, errors.Join(err, drawErr)
}

// Hear counts a vote from the hub. One that is old, or about a request that has gone, is not counted.
func (g *Guard) Hear(ballot approval.Ballot) (counted bool, err error) {
	g.answering.Lock()
	defer g.answering.Unlock()
	rules, err := g.Rules("")
	if err != nil {
		return false, err
	}
	defer g.Desk.Announce()
	var request *approval.Request
	err = g.underCharter(func(tx *ledger.Tx, c *mandate.Charter) (err error) {
		if request, err = approval.Get(tx, ballot.Vote.Request); err != nil {
			return err
		}
		return request.Hear(tx, c, ballot, rules.Approvals.Grant)
	})
	if approval.IsRefusal(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = g.followAnswer(request)
	return true, err
}

// followAnswer reserves or releases a request's draw, and says why if a grant's is held.
func (g *Guard) followAnswer(request *approval.Request) (held string, err error) {
	if request.State == approval.Rejected {
		return "", g.release()
	}
	err = g.reserveGranted(request)
	if denial, denied := errors.AsType[*mandate.Refusal](err); denied {
		return denial.Why, nil
	}
	return "", err
}

// AlwaysFile is where an answer of "always" adds its rule.
func (a *Assessor) AlwaysFile() string { return filepath.Join(a.Dirs.Policy(), "always.cedar") }

// RuleFor returns the narrow rule that would allow a command at the top of a workspace.
func (a *Assessor) RuleFor(workspace string, env map[string]string, command string) (policy.Narrow, error) {
	proposed := action.Action{Tool: "Bash", Dir: workspace, Op: action.Shell{Command: command}}
	result := a.Assess(Proposal{Action: proposed, Workspace: workspace, Env: env})
	if result.Boxed = false; !result.Judged() || result.Rules.Decide(result.Question).Verdict != policy.Review {
		return policy.Narrow{}, policy.ErrNoNarrowRule
	}
	return result.Rules.Narrow(result.Question, shell.Prefix)
}

// AddRule adds a rule to the user's own.
func (a *Assessor) AddRule(rule policy.Narrow) error {
	text, err := saved.ReadFile(a.AlwaysFile())
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte("// Each answer of \"always\" adds a rule here. Edit or delete them freely.\n")
	} else if err != nil {
		return err
	}
	return durable.WriteFile(a.AlwaysFile(), fmt.Appendf(text, "\n%s", rule.Text), 0o600)
}

// ErrRulesChanged is the error for trusting rules other than the ones that were shown.
var ErrRulesChanged = errors.New("the repository's rules have changed since they were shown")

// Trust lets a workspace's own rules permit, for as long as they have this
// digest. An empty digest takes the trust back.
func (g *Guard) Trust(trust TrustRecord) error {
	if trust.Digest != "" {
		_, digest, err := Offered(trust.Workspace)
		if err != nil {
			return err
		}
		if digest != trust.Digest {
			return ErrRulesChanged
		}
	}
	err := g.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(trust)
		return errors.Join(err, tx.Exec("INSERT OR REPLACE INTO trust VALUES (?, ?)", trust.Workspace, trust.Digest))
	})
	return errors.Join(err, g.Refresh())
}
