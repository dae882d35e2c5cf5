package draft

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/verify/format"
)

type mandateFile struct {
	Tenant     scalar   `yaml:"tenant"`
	Holder     scalar   `yaml:"holder"`
	Kinds      []scalar `yaml:"kinds"`
	Workspaces []scalar `yaml:"workspaces"`
	Limits     []limit  `yaml:"limits"`
	From       scalar   `yaml:"from"`
	Until      scalar   `yaml:"until"`
	PassOn     *passOn  `yaml:"pass_on"`
}

type limit struct {
	Resource scalar `yaml:"resource"`
	Each     scalar `yaml:"each"`
	Total    scalar `yaml:"total"`
}

type passOn struct {
	Ref   rootRef `yaml:",inline"`
	Depth scalar  `yaml:"depth"`
}

var (
	holderForm = regexp.MustCompile(`^(operator|agent:(\*|[a-z0-9_-]{1,64})|person:[!-)+-~]{1,125}@[!-)+-~]{1,128})$`)
	driveForm  = regexp.MustCompile(`^[A-Za-z]:[\\/]`)
)

// Mandate reads a mandate. What it leaves out comes from its parent, if it has one, but for its holder and its passing on.
// Whether it narrows the parent is for the caller to ask.
func Mandate(path string, data []byte, parent *format.Body) (body format.Body, err error) {
	var f mandateFile
	r, err := decode(path, data, &f)
	if err != nil {
		return body, err
	}
	above := format.Mandate{NotBefore: Earliest, NotAfter: Latest}
	m := &format.Mandate{Holder: f.Holder.text}
	if body.Mandate = m; parent != nil {
		above, body.Tenant, m.Parent = *parent.Mandate, parent.Tenant, string(parent.ID())
		if f.Tenant.given() && f.Tenant.text != string(parent.Tenant) {
			r.fail(f.Tenant, "its parent is for the tenant %s", parent.Tenant)
		}
	} else if body.Tenant = r.name("tenant", f.Tenant); !f.Until.given() {
		r.fail(f.Until, "a mandate needs an end: give it `until`")
	}
	if r.need("holder", f.Holder) && !holderForm.MatchString(m.Holder) {
		r.fail(f.Holder, "the holder must be agent:NAME, agent:*, person:ADDRESS or operator")
	}
	m.Holder = strings.ToLower(m.Holder) // as a hub spells an address
	m.NotBefore, m.NotAfter = r.window(f.From, f.Until, above.NotBefore, above.NotAfter)
	m.Kinds = inherited(r, "kinds", f.Kinds, above.Kinds, func(s scalar) format.Name { return r.name("kind", s) })
	m.Workspaces = inherited(r, "workspaces", f.Workspaces, above.Workspaces, r.workspace)
	if f.Limits == nil {
		m.Limits = above.Limits
	}
	each(r, "limits", f.Limits, func(l limit) {
		m.Limits = append(m.Limits, r.limit(l, above.Limits))
		r.check(scalar{}, body.Check())
	})
	if r.section = "pass_on"; f.PassOn != nil {
		m.Key, m.Depth = string(r.root(f.PassOn.Ref)), r.count("depth", cmp.Or(f.PassOn.Depth, scalar{"1", 1}), format.MaxDepth)
	}
	r.section = ""
	r.check(scalar{}, body.Check())
	return body, r.err
}

// inherited reads a list that must not be empty, and is the parent's if it is left out.
func inherited[T any](r *reader, key string, given []scalar, parents []T, read func(scalar) T) (list []T) {
	if given == nil {
		list = parents
	}
	each(r, key, given, func(s scalar) { list = append(list, read(s)) })
	if r.section = key; len(list) == 0 {
		r.fail(scalar{}, "with no %s it would cover nothing", key)
	}
	return list
}

// workspace cleans a path by its own form, as the signer's system may not be the holder's.
func (r *reader) workspace(s scalar) string {
	clean := path.Clean(s.text)
	if driveForm.MatchString(s.text) {
		clean = s.text[:2] + strings.ReplaceAll(path.Clean(strings.ReplaceAll(s.text[2:], `\`, "/")), "/", `\`)
	}
	switch {
	case s.text == "*":
	case clean[0] != '/' && !driveForm.MatchString(s.text):
		r.fail(s, `the workspace %.80q is neither an absolute path nor "*"`, s.text)
	case strings.Contains(clean, "*"):
		r.fail(s, "a workspace is not a pattern: a folder includes all that is under it")
	case clean == "/" || strings.HasSuffix(clean, `:\`):
		r.fail(s, `write "*" for every workspace`)
	}
	return clean
}

func (r *reader) limit(l limit, parents []format.Limit) format.Limit {
	made := format.Limit{Resource: r.name("resource", l.Resource)}
	if i := slices.IndexFunc(parents, func(p format.Limit) bool { return p.Resource == made.Resource }); i >= 0 {
		made = parents[i]
	}
	total := r.amount("total", l.Total)
	if l.Total.given() {
		made.Total = string(total)
	}
	switch {
	case l.Each.given():
		if made.Each = r.amount("each", l.Each); l.Total.given() && made.Each.Compare(total) > 0 {
			r.fail(l.Each, "each is more than the total")
		}
	case l.Total.given() && (made.Each == "" || made.Each.Compare(total) > 0):
		made.Each = total
	case made.Each == "":
		r.fail(l.Resource, "a limit needs `each`, `total` or both")
	}
	return made
}
