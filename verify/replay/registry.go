package replay

import (
	"math/big"
	"slices"
	"strings"

	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

// A registry is the one in force, with each name looked up and each amount read once.
type registry struct {
	*format.Registry
	id          format.Hash
	constraints []*constraint
	longest     int // the most words in an action's command
}

type constraint struct {
	format.Constraint
	root    format.ListedRoot
	tally   fingerprint
	ceiling *big.Int // the most that the tally may reach
}

func newRegistry(body *format.Body) *registry {
	g := &registry{Registry: body.Registry, id: body.ID()}
	for _, stated := range g.Constraints {
		c := &constraint{Constraint: stated, tally: tallyOf("constraint", string(stated.Name), stated.Resource), ceiling: stated.Amount.Units()}
		c.root = g.Roots[slices.IndexFunc(g.Roots, func(root format.ListedRoot) bool { return root.Name == c.Root })]
		if c.Type == format.Floor {
			funds := g.Resources[slices.IndexFunc(g.Resources, func(s format.Resource) bool { return s.Name == c.Resource })].Funds
			c.tally, c.ceiling = resourceTally(c.Resource), c.ceiling.Sub(funds.Units(), c.ceiling)
		}
		g.constraints = append(g.constraints, c)
	}
	for _, a := range g.Actions {
		g.longest = max(g.longest, len(a.Command))
	}
	return g
}

// root returns nil for an id that is not listed.
func (g *registry) root(id format.Hash) *format.ListedRoot {
	if i := slices.IndexFunc(g.Roots, func(root format.ListedRoot) bool { return root.ID == id }); i >= 0 {
		return &g.Roots[i]
	}
	return nil
}

// offers reports whether there is a registry, with an action that makes such a draw.
func (g *registry) offers(draw *format.Draw) bool {
	return g != nil && slices.ContainsFunc(g.Actions, func(a format.Mapping) bool { return a.Kind == draw.Kind && a.Resource == draw.Resource })
}

var mcp = rules.TraitNamed["mcp"]

func executes(e *rules.Effect) bool { return rules.Kinds[e.Kind] == "execute" }

// isNamedBy reports whether there is a registry, with an action that the effect is.
func (g *registry) isNamedBy(e rules.Effect) bool {
	if g == nil || len(g.Actions) == 0 || !executes(&e) {
		return false
	}
	if e.Traits&mcp != 0 {
		tool := e.Target.Text()
		return tool != "" && slices.ContainsFunc(g.Actions, func(a format.Mapping) bool { return a.Tool == tool })
	}
	words := strings.SplitN(e.Command.Text(), " ", g.longest+1)
	words[0] = words[0][strings.LastIndexByte(words[0], '/')+1:]
	return slices.ContainsFunc(g.Actions, func(a format.Mapping) bool {
		return len(a.Command) > 0 && slices.Equal([]string(a.Command), words[:min(len(words), len(a.Command))])
	})
}
