package replay

import (
	"iter"
	"slices"
	"strings"

	"github.com/writ/writ/verify/format"
)

type mandate struct {
	*format.Mandate
	id, issuer, root format.Hash
	holder           fingerprint
	parent           *mandate
	revoked          bool
}

// chain yields the mandate, its parent and so on. One that is nil has none.
func (m *mandate) chain() iter.Seq[*mandate] {
	return func(yield func(*mandate) bool) {
		for link := m; link != nil && yield(link); {
			link = link.parent
		}
	}
}

// limit returns nil for a resource that the mandate has none of.
func (m *mandate) limit(resource format.Name) *format.Limit {
	if i := slices.IndexFunc(m.Limits, func(l format.Limit) bool { return l.Resource == resource }); i >= 0 {
		return &m.Limits[i]
	}
	return nil
}

func (m *mandate) gives(kind format.Name) bool { return slices.Contains(m.Kinds, kind) }

func (m *mandate) includes(path string) bool {
	return slices.ContainsFunc(m.Workspaces, func(workspace string) bool {
		rest, within := strings.CutPrefix(path, workspace)
		return workspace == "*" || within && (rest == "" || rest[0] == '/' || rest[0] == '\\')
	})
}

func (m *mandate) allowsLimit(l format.Limit) bool {
	own := m.limit(l.Resource)
	return own != nil && own.Each.Compare(l.Each) >= 0 &&
		(own.Total == "" || l.Total != "" && format.Amount(own.Total).Compare(format.Amount(l.Total)) >= 0)
}

func (m *mandate) narrows(parent *mandate) bool {
	return m.Depth < parent.Depth && m.NotBefore >= parent.NotBefore && m.NotAfter <= parent.NotAfter &&
		all(m.Kinds, parent.gives) && all(m.Workspaces, parent.includes) && all(m.Limits, parent.allowsLimit)
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

// mandate returns nil for one that is not known.
func (t *team) mandate(id format.Hash) *mandate { return t.mandates[printOfText(id)] }

func (t *team) issue(body *format.Body, by signers) error {
	m := &mandate{Mandate: body.Mandate, id: body.ID(), issuer: by[0], root: by[0], holder: printOfText(body.Mandate.Holder)}
	authorized := t.registry.root(m.issuer) != nil
	if m.Parent != "" {
		m.parent = t.mandate(format.Hash(m.Parent))
		authorized = m.parent != nil && m.parent.Key == string(m.issuer)
	}
	t.mandateBytes += len(format.Encode(body))
	switch {
	case t.mandate(m.id) != nil:
		return format.StaleStatement
	case len(by) != 1 || !authorized:
		return format.UnauthorizedStatement
	case m.parent != nil && !m.narrows(m.parent):
		return format.WidenedMandate
	case len(t.mandates) == format.MaxMandates || t.mandateBytes > format.MaxMandateBytes:
		return format.TooLarge
	case m.parent != nil:
		m.root = m.parent.root
	}
	if t.mandates == nil {
		t.mandates = map[fingerprint]*mandate{}
	}
	t.mandates[printOfText(m.id)] = m
	return nil
}

func (t *team) revoke(id format.Hash, by signers) error {
	m := t.mandate(id)
	for link := range m.chain() {
		if by.has(link.issuer) {
			m.revoked = true
			return nil
		}
	}
	return format.UnauthorizedStatement
}

func (t *team) stands(m *mandate, now format.Time) bool {
	for link := range m.chain() {
		if link.revoked {
			return false
		}
	}
	return m != nil && t.registry.root(m.root) != nil && m.NotBefore <= now && now < m.NotAfter
}

// A need is what a decision asks of a mandate.
type need struct {
	time      format.Time
	workspace string
	kinds     []format.Name
	draw      *format.Draw
}

func (t *team) covers(m *mandate, n *need) bool {
	if !t.stands(m, n.time) || !m.includes(n.workspace) || !all(n.kinds, m.gives) {
		return false
	}
	if n.draw == nil || n.draw.Amount.IsNothing() {
		return true
	}
	limit := m.limit(n.draw.Resource)
	return limit != nil && limit.Each.Compare(n.draw.Amount) >= 0
}
