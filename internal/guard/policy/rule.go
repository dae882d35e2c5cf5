package policy

import (
	"cmp"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cedar-policy/cedar-go"
	"github.com/cedar-policy/cedar-go/x/exp/ast"
	"github.com/cedar-policy/cedar-go/x/exp/schema"
	"github.com/cedar-policy/cedar-go/x/exp/schema/validate"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/verify/rules"
)

// Schema describes what a rule can see, in Cedar's schema language.
//
//go:embed schema.cedarschema
var Schema string

// A Rule is one Cedar policy, with what its annotations say.
type Rule struct {
	ID       string  `json:"id"`
	Layer    Layer   `json:"layer"`
	Position string  `json:"position"`
	Forbids  bool    `json:"forbids"`
	Verdict  Verdict `json:"verdict"`
	Risk     Risk    `json:"risk,omitempty"`
	Reason   string  `json:"reason,omitempty"`
	InForce  bool    `json:"in_force"`
	Quorum

	cedar *cedar.Policy
}

var validator = sync.OnceValue(func() *validate.Validator {
	var s schema.Schema
	if err := s.UnmarshalCedar([]byte(Schema)); err != nil {
		panic(err)
	}
	resolved, err := s.Resolve()
	if err != nil {
		panic(err)
	}
	return validate.New(resolved, validate.WithStrict())
})

var parserPosition = regexp.MustCompile(`^.*?<input>:(\d+):\d+:? *`)

// builtinTokens is more than any profile has, as a test shows.
const builtinTokens = 2000

func parse(source Source, screen *rules.Screen) ([]Rule, error) {
	text := strings.TrimPrefix(source.Text, "\uFEFF")
	// A rule must mean the same to every verifier. Tests see to the built-in ones.
	if source.Layer != Profile {
		if fault := screen.Check(text); fault != nil {
			return nil, fmt.Errorf("%s:%d: %s", source.Path, fault.Line, fault.Why)
		}
	}
	list, err := cedar.NewPolicyListFromBytes(source.Path, []byte(text))
	if err != nil {
		if match := parserPosition.FindStringSubmatch(err.Error()); match != nil {
			return nil, fmt.Errorf("%s:%s: %s", source.Path, match[1], reword(err.Error()[len(match[0]):]))
		}
		return nil, fmt.Errorf("%s: %w", source.Path, err)
	}
	found := make([]Rule, len(list))
	for i, parsed := range list {
		position := fmt.Sprintf("%s:%d", source.Path, parsed.Position().Line)
		if found[i], err = newRule(source, parsed); err != nil {
			return nil, fmt.Errorf("%s: %w", position, err)
		}
		found[i].Position = position
	}
	return found, nil
}

var expectation = regexp.MustCompile(`^"(.*)": exact got .* want (.*)$`)

func reword(message string) string {
	match := expectation.FindStringSubmatch(message)
	switch {
	case match == nil:
		return message
	case match[1] == "":
		return fmt.Sprintf("the file ends where %q should be", match[2])
	}
	return fmt.Sprintf("%q is missing, near %q", match[2], match[1])
}

func newRule(source Source, parsed *cedar.Policy) (Rule, error) {
	notes := parsed.Annotations()
	for name := range notes {
		// A misspelt @review would turn a question into a permission.
		if !slices.Contains([]string{"id", "reason", "review", "contain", "approvers", "independent"}, string(name)) {
			return Rule{}, fmt.Errorf("unknown annotation @%s: use @id, @reason, @review, @contain, @approvers or @independent", name)
		}
	}
	rule := Rule{
		ID:      cmp.Or(string(notes["id"]), fmt.Sprintf("%s:%d:%d", filepath.Base(source.Path), parsed.Position().Line, parsed.Position().Column)),
		Layer:   source.Layer,
		Forbids: parsed.Effect() == cedar.Forbid,
		Verdict: Allow,
		Reason:  string(notes["reason"]),
		cedar:   parsed,
	}
	switch source.Layer {
	case Team:
		rule.ID = "team/" + rule.ID
	case User:
		rule.ID = "user/" + rule.ID
	case Repository, Untrusted:
		rule.ID = "repository/" + rule.ID
	}
	if rule.Forbids {
		rule.Verdict = Deny
	}
	if _, ok := notes["contain"]; ok {
		if _, reviews := notes["review"]; reviews || rule.Forbids {
			return Rule{}, errors.New("@contain goes on a permit, without @review")
		}
		rule.Verdict = Contain
	}
	if risk, ok := notes["review"]; ok {
		rule.Verdict, rule.Risk = Review, Risk(risk)
		if !slices.Contains(risks, rule.Risk) {
			return Rule{}, fmt.Errorf(`@review takes "low", "medium" or "high", not %q`, string(risk))
		}
	}
	if err := rule.readQuorum(notes); err != nil {
		return Rule{}, err
	}
	// Built-in rules are validated by tests, which spares every `writ check` the time.
	if source.Layer == Profile {
		return rule, nil
	}
	if err := check(rule); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return Rule{}, fmt.Errorf("in the rule that starts here: %s (`writ policy show --schema` lists what a rule can use)", first)
	}
	return rule, nil
}

func (r *Rule) readQuorum(notes cedar.Annotations) error {
	if _, r.Independent = notes["independent"]; r.Independent {
		r.Approvers = 1
	}
	if count, ok := notes["approvers"]; ok {
		if len(count) != 1 || count < "1" || count > "9" {
			return fmt.Errorf(`@approvers takes a number from "1" to "9", not %q`, string(count))
		}
		r.Approvers = int(count[0] - '0')
	}
	// Another permit would outrank a permit, and its demand with it.
	if r.Approvers > 0 && (!r.Forbids || r.Verdict != Review) {
		return errors.New("@approvers and @independent go on a forbid, with @review")
	}
	return nil
}

var zoneLiteral = regexp.MustCompile(`\bZone::"([^"]*)"`)

func check(rule Rule) error {
	// The validator does not hold an enumerated type to its members.
	for _, match := range zoneLiteral.FindAllSubmatch(rule.cedar.MarshalCedar(), -1) {
		if !slices.Contains(action.Zones, action.Zone(match[1])) {
			return fmt.Errorf("there is no %s", match[0])
		}
	}
	return validator().Policy(rule.ID, (*ast.Policy)(rule.cedar.AST()))
}
