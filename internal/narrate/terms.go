package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// terms are all that a statement says, for whoever signs it or lives under it.
type terms []Line

func (t *terms) add(label, form string, args ...any) {
	*t = append(*t, Line{Label: label, Text: fmt.Sprintf(form, args...)})
}

// RegistryTerms says all that a registry does. Ids are whole, as they are there to be compared. Without a survey nothing is said of what was drawn.
func RegistryTerms(r *format.Registry, survey *mandate.Survey) []Line {
	var t terms
	for _, root := range r.Roots {
		t.add("root", "%s, which is %s", root.Name, root.ID)
	}
	t.add("order", "%s", precedence(r.Roots))
	t.add("policy", "%s alone signs the team's policy", r.Roots[0].Name)
	t.add("mandates", "%s", map[bool]string{
		true: "every action and every approval needs one", false: "none is needed, so no draw has precedence over a constraint",
	}[r.Mandates])
	for _, resource := range r.Resources {
		text := string(resource.Name)
		if !resource.Funds.IsNothing() {
			text += fmt.Sprintf(", with funds of %s in all", resource.Funds)
		}
		if survey != nil && survey.Drawn[resource.Name] != "0" {
			text += fmt.Sprintf("; %s drawn or granted", survey.Drawn[resource.Name])
		}
		t.add("resource", "%s", text)
	}
	for _, m := range r.Actions {
		t.add("action", "%s: %s", m.Kind, mapping(m))
	}
	for _, c := range r.Constraints {
		text := fmt.Sprintf(constraintForms[c.Type], c.Root, c.Resource, c.Amount) + with(", ", Window(c.From, c.Until))
		if survey != nil && c.Type == format.Budget {
			text += fmt.Sprintf("; %s used", survey.Budgets[c.Name])
		}
		t.add(c.Type, "%s: %s", c.Name, text)
	}
	return t
}

var constraintForms = map[string]string{
	format.Floor:  "%[1]s keeps at least %[3]s in %[2]s",
	format.Budget: "%[1]s lets at most %[3]s be drawn from %[2]s",
	format.Freeze: "%[1]s lets nothing draw on %[2]s",
}

func precedence(roots []format.ListedRoot) string {
	roots = slices.SortedStableFunc(slices.Values(roots), func(a, b format.ListedRoot) int { return cmp.Compare(a.Rank, b.Rank) })
	if roots[0].Rank == roots[len(roots)-1].Rank {
		return "no root precedes another, so a conflict waits for a resolution"
	}
	var text strings.Builder
	for i, root := range roots {
		if i > 0 {
			text.WriteString(map[bool]string{true: " and ", false: ", then "}[root.Rank == roots[i-1].Rank])
		}
		text.WriteString(string(root.Name))
	}
	return text.String() + "; a draw by an earlier root overrides a later one's constraint"
}

func mapping(m format.Mapping) string {
	what := cmp.Or(with("the MCP tool ", m.Tool), "`"+strings.Join(m.Command, " ")+"`")
	switch {
	case m.Argument != "":
		return fmt.Sprintf("%s draws from %s the amount in its argument %s", what, m.Resource, m.Argument)
	case m.Amount.IsNothing():
		return fmt.Sprintf("%s draws on %s with no amount, so only a freeze holds it", what, m.Resource)
	}
	return fmt.Sprintf("%s draws %s from %s", what, m.Amount, m.Resource)
}

// Moment spells a statement's time.
func Moment(t format.Time) string { return strings.Replace(fmt.Sprintf("%.19s UTC", t), "T", " ", 1) }

// Window says when something holds, or "" if it always does.
func Window(from, until format.Time) string {
	var ends []string
	if from != draft.Earliest {
		ends = append(ends, "from "+Moment(from))
	}
	if until != draft.Latest {
		ends = append(ends, "until "+Moment(until))
	}
	return strings.Join(ends, " ")
}

// MandateTerms says all that a mandate gives.
func MandateTerms(m *format.Mandate) []Line {
	var t terms
	t.add("holder", "%s", cmp.Or(holders[m.Holder], m.Holder))
	t.add("may", "%s", List(m.Kinds))
	for _, workspace := range m.Workspaces {
		t.add("in", "%s", cmp.Or(map[string]string{"*": "every workspace"}[workspace], workspace+" and under it"))
	}
	for _, l := range m.Limits {
		t.add("limit", "%s: at most %s at a time, and %s in all", l.Resource, l.Each, cmp.Or(l.Total, "any amount"))
	}
	if len(m.Limits) == 0 {
		t.add("limit", "it can draw no amount from any resource")
	}
	t.add("valid", "%s", cmp.Or(Window(m.NotBefore, m.NotAfter), "for ever"))
	if m.Parent != "" {
		t.add("parent", "%s", m.Parent)
	}
	if m.Depth > 0 && m.Key != "" {
		t.add("pass on", "up to %s, first by the key %s", words.Plural(int(m.Depth), "step"), m.Key)
	} else {
		t.add("pass on", "no")
	}
	return t
}

var holders = map[string]string{mandate.AnyAgent: "every agent", mandate.Operator: "the operator of any machine that adopts it"}

// ConflictTerms says what a conflict is about. The registry is the one that it arose under.
func ConflictTerms(k *mandate.Conflict, r *format.Registry) []Line {
	var t terms
	t.add("draw", "%s%s", mandate.Describe(k.Reservation.Draw), with(", on machine ", k.Reservation.Machine))
	t.add("action", "%.16s, at %s", k.Reservation.ActionHash, Moment(k.Time))
	for _, c := range r.Constraints {
		if slices.Contains(k.Constraints, c.Name) {
			t.add("breaks", "%s", mandate.DescribeConstraint(c))
		}
	}
	if !k.Drawn.IsNothing() {
		t.add("after", "%s drawn or granted", k.Drawn)
	}
	t.add("state", "%s", map[string]string{
		format.Open: "open: it waits for a resolution", format.Upheld: "upheld: the constraint stands, unless a resolution allows the action",
		mandate.Allowed: "allowed once, until " + Moment(k.Expires),
	}[k.State])
	return t
}
