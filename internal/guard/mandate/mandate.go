package mandate

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// The holders of mandates. An agent's name or a person's address follows the first two.
const (
	Agent    = "agent:"
	Person   = "person:"
	AnyAgent = Agent + "*"
	Operator = "operator" // whoever has a machine's own credential
)

// A Mandate is one that was adopted.
type Mandate struct {
	*format.Mandate
	ID     format.Hash `json:"id"`
	Issuer format.Hash `json:"issuer"`

	index  uint64
	parent *Mandate
}

// chain yields the mandate, its parent and so on.
func (m *Mandate) chain() iter.Seq[*Mandate] {
	return func(yield func(*Mandate) bool) {
		for link := m; link != nil && yield(link); {
			link = link.parent
		}
	}
}

// Root returns the id of the root from which it comes.
func (m *Mandate) Root() (id format.Hash) {
	for link := range m.chain() {
		id = link.Issuer
	}
	return id
}

// Mandates returns all that were adopted, oldest first.
func (c *Charter) Mandates() []*Mandate {
	return slices.SortedFunc(maps.Values(c.mandates), func(a, b *Mandate) int { return cmp.Compare(a.index, b.index) })
}

const revoked = "revoked"

// Lapse says why a mandate does not stand, or is "".
func (c *Charter) Lapse(id format.Hash, now time.Time) string {
	m := c.mandates[id]
	for link := range m.chain() {
		if c.revoked[link.ID] {
			return revoked
		}
	}
	switch at := format.TimeOf(now); {
	case m == nil:
		return "unknown"
	case c.Root(m.Root()) == nil:
		return "from a root that has left the registry"
	case at < m.NotBefore:
		return "not yet valid"
	case at >= m.NotAfter:
		return "expired"
	}
	return ""
}

// Covers reports whether a mandate stands, is one of these holders', and gives all that the action needs.
func (c *Charter) Covers(id format.Hash, q policy.Question, now time.Time, holders ...string) bool {
	m := c.mandates[id]
	if c.Lapse(id, now) != "" || !slices.Contains(holders, m.Holder) || !includes(m.Workspaces, q.Workspace) {
		return false
	}
	for _, e := range q.Effects {
		if !slices.Contains(m.Kinds, format.Name(e.Kind)) && (q.Draw == nil || e.Kind != action.Execute) {
			return false
		}
	}
	return q.Draw == nil || m.allows(*q.Draw)
}

func (m *Mandate) allows(d format.Draw) bool {
	limit := limitOf(m.Mandate, d.Resource)
	return slices.Contains(m.Kinds, d.Kind) && (d.Amount.IsNothing() || limit != nil && d.Amount.Compare(limit.Each) <= 0)
}

// Covering returns the holders' mandates that cover an action, those of the roots with most precedence first.
func (c *Charter) Covering(q policy.Question, now time.Time, holders ...string) (ids []format.Hash) {
	for _, holder := range holders {
		for _, m := range c.byHolder[holder] {
			if c.Covers(m.ID, q, now, holder) {
				ids = append(ids, m.ID)
			}
		}
	}
	rank := func(id format.Hash) uint64 { return c.Root(c.mandates[id].Root()).Rank }
	slices.SortStableFunc(ids, func(a, b format.Hash) int { return cmp.Compare(rank(a), rank(b)) })
	return ids
}

// Require is [Charter.Covering], with a refusal if the tenant uses mandates and none does. If it uses none, there are none.
func (c *Charter) Require(q policy.Question, now time.Time, holders ...string) ([]format.Hash, error) {
	if !c.UsesMandates() {
		return nil, nil
	}
	if ids := c.Covering(q, now, holders...); ids != nil {
		return ids, nil
	}
	var needs []string
	for _, e := range q.Effects {
		if q.Draw == nil || e.Kind != action.Execute {
			needs = append(needs, string(e.Kind))
		}
	}
	if q.Draw != nil {
		needs = append(needs, Describe(*q.Draw))
	}
	slices.Sort(needs)
	return nil, deny(NoMandate, "no mandate of %s covers this in %s: %s", holders[0], cmp.Or(q.Workspace, "no workspace"), strings.Join(slices.Compact(needs), ", "))
}

// AgentHolders are those whose mandates an agent acts under.
func AgentHolders(agent string) []string { return []string{Agent + agent, AnyAgent} }

// OperatorHolders are those whose mandates a machine's own operator approves under.
func (c *Charter) OperatorHolders() []string {
	if c.Hub == nil {
		return []string{Operator}
	}
	return []string{Person + string(c.Hub.Enrolment.Owner), Operator}
}

// Describe puts a draw in words.
func Describe(d format.Draw) string {
	if d.Amount.IsNothing() {
		return fmt.Sprintf("%s on %s", d.Kind, d.Resource)
	}
	return fmt.Sprintf("%s of %s from %s", d.Kind, d.Amount, d.Resource)
}

func includes(workspaces []string, path string) bool {
	return slices.ContainsFunc(workspaces, func(top string) bool {
		rest, under := strings.CutPrefix(path, top)
		return top == "*" || under && (rest == "" || rest[0] == '/' || rest[0] == '\\')
	})
}

func limitOf(m *format.Mandate, resource format.Name) *format.Limit {
	return find(m.Limits, func(l format.Limit) bool { return l.Resource == resource })
}

// Narrows returns a refusal that says how a mandate gives more than the one that it is passed on from, or nil.
func Narrows(m, parent *format.Mandate) error {
	const wider = "passing a mandate on can only narrow it, and "
	switch {
	case parent.Depth == 0:
		return refuse("the mandate that it comes from may not be passed on")
	case m.Depth > 0 && parent.Depth == 1:
		return refuse(wider + "its parent's depth of 1 ends with this step: take out `pass_on`")
	case m.Depth >= parent.Depth:
		return refuse(wider+"its depth must be below %d", parent.Depth)
	case m.NotBefore < parent.NotBefore:
		return refuse(wider+"its parent's time begins at %.19s UTC", parent.NotBefore)
	case m.NotAfter > parent.NotAfter:
		return refuse(wider+"its parent's time ends at %.19s UTC", parent.NotAfter)
	}
	for _, kind := range m.Kinds {
		if !slices.Contains(parent.Kinds, kind) {
			return refuse(wider+"its parent lacks the kind %s", kind)
		}
	}
	for _, workspace := range m.Workspaces {
		if !includes(parent.Workspaces, workspace) {
			return refuse(wider+"its parent lacks the workspace %s", workspace)
		}
	}
	for _, l := range m.Limits {
		if most := limitOf(parent, l.Resource); most == nil {
			return refuse(wider+"its parent can draw nothing from %s", l.Resource)
		} else if l.Each.Compare(most.Each) > 0 || most.Total != "" && (l.Total == "" || format.Amount(l.Total).Compare(format.Amount(most.Total)) > 0) {
			return refuse(wider+"its parent has less of %s: %s at a time, and %s in all", l.Resource, most.Each, cmp.Or(most.Total, "any amount"))
		}
	}
	return nil
}
