package draft

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/verify/format"
)

// MaxSerial is the largest count that JSON holds exactly.
const MaxSerial = 1<<53 - 1

type registryFile struct {
	Tenant      scalar       `yaml:"tenant"`
	Serial      scalar       `yaml:"serial"`
	Mandates    scalar       `yaml:"mandates"`
	Roots       []root       `yaml:"roots"`
	Precedence  []scalar     `yaml:"precedence"`
	Resources   []resource   `yaml:"resources"`
	Actions     []mapping    `yaml:"actions"`
	Constraints []constraint `yaml:"constraints"`
}

type root struct {
	Name scalar  `yaml:"name"`
	Ref  rootRef `yaml:",inline"`
}

type resource struct {
	Name  scalar `yaml:"name"`
	Funds scalar `yaml:"funds"`
}

type mapping struct {
	Kind     scalar `yaml:"kind"`
	Resource scalar `yaml:"resource"`
	Command  scalar `yaml:"command"`
	Tool     scalar `yaml:"tool"`
	Argument scalar `yaml:"argument"`
	Amount   scalar `yaml:"amount"`
}

type constraint struct {
	Name     scalar `yaml:"name"`
	Root     scalar `yaml:"root"`
	Resource scalar `yaml:"resource"`
	Floor    scalar `yaml:"floor"`
	Budget   scalar `yaml:"budget"`
	Freeze   scalar `yaml:"freeze"`
	From     scalar `yaml:"from"`
	Until    scalar `yaml:"until"`
}

// A registryReader checks the whole body after each item, so that a fault has a line.
type registryReader struct {
	*reader
	*format.Registry
	file registryFile
}

// Registry reads a registry. Its errors name the file and the line.
func Registry(path string, data []byte) (body format.Body, err error) {
	r := registryReader{Registry: new(format.Registry)}
	if r.reader, err = decode(path, data, &r.file); err != nil {
		return body, err
	}
	f := r.file
	body = format.Body{Tenant: r.name("tenant", f.Tenant), Registry: r.Registry}
	r.Serial = r.count("serial", f.Serial, MaxSerial)
	if r.Mandates = f.Mandates.is("true"); f.Mandates.given() && !r.Mandates && !f.Mandates.is("false") {
		r.fail(f.Mandates, "mandates must be true or false")
	}
	each(r.reader, "roots", f.Roots, r.addRoot)
	r.checkSoFar()
	r.rank()
	each(r.reader, "resources", f.Resources, func(s resource) {
		r.Resources = append(r.Resources, format.Resource{Name: r.name("name", s.Name), Funds: r.amount("funds", s.Funds)})
		r.checkSoFar()
	})
	each(r.reader, "actions", f.Actions, r.addAction)
	r.checkActions()
	each(r.reader, "constraints", f.Constraints, r.addConstraint)
	each(r.reader, "resources", f.Resources, func(s resource) {
		if s.Funds.given() && !slices.ContainsFunc(f.Constraints, func(c constraint) bool { return c.Floor.given() && c.Resource.text == s.Name.text }) {
			r.fail(s.Funds, "only a floor keeps draws within funds, and %s has none: add a constraint with `floor: 0`, or more", s.Name.text)
		}
	})
	return body, r.err
}

func (r registryReader) checkSoFar() { r.check(scalar{}, (&format.Body{Registry: r.Registry}).Check()) }

func (r registryReader) addRoot(listed root) {
	r.Roots = append(r.Roots, format.ListedRoot{Name: r.name("name", listed.Name), ID: r.root(listed.Ref), Rank: uint64(len(r.file.Precedence))})
	r.checkSoFar()
}

func (r registryReader) rank() {
	for rank, name := range r.file.Precedence {
		switch i := slices.IndexFunc(r.Roots, func(root format.ListedRoot) bool { return string(root.Name) == name.text }); {
		case i < 0:
			r.fail(name, "%.40q is not among the roots", name.text)
		case r.Roots[i].Rank < uint64(rank):
			r.fail(name, "%s is in the precedence twice", name.text)
		default:
			r.Roots[i].Rank = uint64(rank)
		}
	}
}

func (r registryReader) addAction(a mapping) {
	m := format.Mapping{
		Kind: r.name("kind", a.Kind), Resource: r.name("resource", a.Resource), Amount: r.amount("amount", a.Amount),
		Command: strings.Fields(a.Command.text), Tool: a.Tool.text, Argument: a.Argument.text,
	}
	if a.Amount.given() && a.Argument.given() {
		r.fail(a.Amount, "give either a fixed amount or the argument that holds it, and not both")
	}
	r.Actions = append(r.Actions, m)
	r.checkSoFar()
}

// checkActions finds the first that is at fault by halving, as each check compares every pair.
func (r registryReader) checkActions() {
	check := func(last int) error { return mandate.CheckMappings(r.Actions[:last+1]) }
	if first := sort.Search(len(r.Actions), func(i int) bool { return check(i) != nil }); first < len(r.Actions) {
		r.check(r.file.Actions[first].Kind, check(first))
	}
}

func (r registryReader) addConstraint(c constraint) {
	made := format.Constraint{Name: r.name("name", c.Name), Root: r.name("root", c.Root), Resource: r.name("resource", c.Resource), Amount: "0"}
	made.From, made.Until = r.window(c.From, c.Until, Earliest, Latest)
	switch floor, budget, freeze := c.Floor.given(), c.Budget.given(), c.Freeze.given(); {
	case floor && !budget && !freeze:
		made.Type, made.Amount = format.Floor, r.amount("floor", c.Floor)
	case budget && !floor && !freeze:
		made.Type, made.Amount = format.Budget, r.amount("budget", c.Budget)
	case c.Freeze.is("true") && !floor && !budget:
		made.Type = format.Freeze
	default:
		r.fail(c.Freeze, "a constraint is one of `floor: AMOUNT`, `budget: AMOUNT` and `freeze: true`")
	}
	r.Constraints = append(r.Constraints, made)
	r.checkSoFar()

	draws := slices.DeleteFunc(slices.Clone(r.Actions), func(m format.Mapping) bool { return m.Resource != made.Resource })
	switch {
	case len(draws) == 0:
		r.fail(c.Resource, "no action draws on %s, so this would hold nothing back", made.Resource)
	case made.Type != format.Freeze && !slices.ContainsFunc(draws, mandate.HasAmount):
		r.fail(cmp.Or(c.Floor, c.Budget), "no action on %s has an amount or an argument, so this %s would never be reached", made.Resource, made.Type)
	case made.Type == format.Floor && !slices.ContainsFunc(r.file.Resources, func(s resource) bool { return s.Name.text == c.Resource.text && s.Funds.given() }):
		r.fail(c.Floor, "a floor is what must be left of funds, and %s has none: give it `funds`", made.Resource)
	}
}
