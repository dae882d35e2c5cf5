package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cedar-policy/cedar-go"

	"github.com/writ/writ/internal/guard/action"
)

// ErrNoNarrowRule is the error for an action that no one narrow rule would allow.
var ErrNoNarrowRule = errors.New("no one narrow rule covers this action")

// A Narrow rule permits one command prefix, host or MCP tool in one workspace.
type Narrow struct {
	Covers string `json:"covers"` // in plain words
	Text   string `json:"text"`   // in Cedar
}

// Narrow writes the rule that would turn a review into an allow. prefix gives
// the leading words that stand for a command, if any are narrow enough.
func (p *Policy) Narrow(q Question, prefix func(command string) (string, bool)) (Narrow, error) {
	var held []action.Effect
	for _, reason := range p.Decide(q).Reasons {
		for _, i := range reason.Effects {
			held = append(held, q.Effects[i])
		}
	}
	if len(held) == 0 {
		return Narrow{}, ErrNoNarrowRule
	}
	conditions := []string{"context.workspace == " + quote(q.Workspace)}
	var covers string
	switch first := held[0]; {
	case first.Has(action.MCP):
		covers = "the MCP tool " + first.Target
		conditions = append(conditions, "resource == Tool::"+quote(first.Target))
	case first.Kind == action.Network && first.Command == "" && first.Source == "" && first.Target != "":
		covers = q.Tool + " of " + first.Target
		conditions = append(conditions, "context.tool == "+quote(q.Tool))
	default:
		words, ok := prefix(first.Command)
		if !ok || first.Command == "" {
			return Narrow{}, ErrNoNarrowRule
		}
		covers = "commands that start with `" + words + "`"
		// The same words name another script in another folder.
		if first.Kind == action.Execute && first.Zone != "" {
			conditions = append(conditions, "!(resource is Program) || resource.name == "+quote(first.Target))
		}
		pattern := cedar.NewPattern(words+" ", cedar.Wildcard{}).MarshalCedar()
		conditions = append(conditions, fmt.Sprintf("context.command == %s || context.command like %s", quote(words), pattern))
	}
	rule := Narrow{Covers: covers, Text: write(covers, held, conditions)}

	// The proof that the rule covers all that was held is to try it.
	wider, err := p.With(Source{Layer: User, Path: "new rule", Text: rule.Text})
	if err != nil || !wider.Decide(q).Unattended() {
		return Narrow{}, errors.Join(ErrNoNarrowRule, err)
	}
	return rule, nil
}

// write keeps the rule to the kinds of effect, and the hosts, that were held.
func write(covers string, held []action.Effect, conditions []string) string {
	var actions, hosts []string
	var publishes, files bool
	for _, e := range held {
		if e.Kind != action.Unknown {
			actions = append(actions, "Action::"+quote(string(e.Kind)))
		}
		if e.Kind == action.Network {
			hosts = append(hosts, "Host::"+quote(e.Target))
		}
		publishes = publishes || e.Has(action.Publishes)
		files = files || resourceOf(e).Type == "File"
	}
	if files {
		conditions = append(conditions, `!(resource is File) || resource in Zone::"workspace"`)
	}
	if hosts != nil {
		conditions = append(conditions, "!(resource is Host) || resource in "+set(hosts))
		if !publishes {
			conditions = append(conditions, "!context.publishes")
		}
	}
	return fmt.Sprintf("@reason(%s)\npermit (principal, action in %s, resource)\nwhen { %s };\n",
		quote("The operator always allows "+covers+" here."), set(actions), strings.Join(conditions, " }\nwhen { "))
}

func quote(text string) string { return string(cedar.String(text).MarshalCedar()) }

func set(members []string) string {
	slices.Sort(members)
	return "[" + strings.Join(slices.Compact(members), ", ") + "]"
}
