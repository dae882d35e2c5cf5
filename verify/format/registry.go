package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The limits of a registry, and of what is kept under one.
const (
	MaxConflicts    = 1000
	MaxReservations = 5000

	maxRoots        = 32
	maxRegistryList = 256
	maxCommandWords = 16
)

// A Registry lists a tenant's roots, their shared resources and their constraints on those.
type Registry struct {
	Actions     List[Mapping]    `json:"actions"`
	Constraints List[Constraint] `json:"constraints"`
	Mandates    bool             `json:"mandates"` // every action and approval needs one
	Resources   List[Resource]   `json:"resources"`
	Roots       List[ListedRoot] `json:"roots"`
	Serial      uint64           `json:"serial"`
}

// A ListedRoot precedes those of a higher rank.
type ListedRoot struct {
	ID   Hash   `json:"id"`
	Name Name   `json:"name"`
	Rank uint64 `json:"rank"`
}

// A Resource is something that actions draw on.
type Resource struct {
	Funds Amount `json:"funds"` // all that it was ever given
	Name  Name   `json:"name"`
}

// A Mapping says which command or MCP tool draws on a resource, and where its amount is.
type Mapping struct {
	Amount   Amount       `json:"amount"` // of each draw, where there is no argument
	Argument string       `json:"argument"`
	Command  List[string] `json:"command"`
	Kind     Name         `json:"kind"`
	Resource Name         `json:"resource"`
	Tool     string       `json:"tool"`
}

// A Constraint is one root's standing demand on a resource.
type Constraint struct {
	Amount   Amount `json:"amount"`
	From     Time   `json:"from"`
	Name     Name   `json:"name"`
	Resource Name   `json:"resource"`
	Root     Name   `json:"root"`
	Type     string `json:"type"`
	Until    Time   `json:"until"`
}

// The types of constraint.
const (
	Floor  = "floor"
	Budget = "budget"
	Freeze = "freeze"
)

// EffectKinds are the kinds that a mandate can give without a registry's naming them.
var EffectKinds = []Name{"read", "write", "delete", "execute", "network", "secret", "unknown"}

func (r *Registry) check() error {
	if len(r.Roots) == 0 || len(r.Roots) > maxRoots || max(len(r.Actions), len(r.Constraints), len(r.Resources)) > maxRegistryList {
		return errors.New("a registry has from 1 to 32 roots, and at most 256 resources, actions and constraints each")
	}
	hasResource := func(name Name) bool {
		return slices.ContainsFunc(r.Resources, func(s Resource) bool { return s.Name == name })
	}
	for _, a := range r.Actions {
		switch {
		case !hasResource(a.Resource):
			return fmt.Errorf("the action %s draws on %s, which is not among the resources", a.Kind, a.Resource)
		case (a.Tool == "") == (len(a.Command) == 0) || len(a.Command) > maxCommandWords:
			return fmt.Errorf("the action %s needs either a tool or a command of at most 16 words", a.Kind)
		case slices.Contains(EffectKinds, a.Kind):
			return fmt.Errorf("%s is a kind of effect, and cannot also be an action's", a.Kind)
		}
	}
	for _, c := range r.Constraints {
		switch {
		case !hasResource(c.Resource):
			return fmt.Errorf("the constraint %s is on %s, which is not among the resources", c.Name, c.Resource)
		case !slices.ContainsFunc(r.Roots, func(root ListedRoot) bool { return root.Name == c.Root }):
			return fmt.Errorf("the constraint %s is from %s, which is not among the roots", c.Name, c.Root)
		case c.Type != Floor && c.Type != Budget && c.Type != Freeze:
			return fmt.Errorf("the constraint %s is not a floor, a budget or a freeze", c.Name)
		}
	}
	return cmp.Or(
		distinct("roots", r.Roots, func(root ListedRoot) Name { return root.Name }),
		distinct("roots", r.Roots, func(root ListedRoot) Hash { return root.ID }),
		distinct("resources", r.Resources, func(s Resource) Name { return s.Name }),
		distinct("constraints", r.Constraints, func(c Constraint) Name { return c.Name }),
	)
}

func distinct[T any, K ~string](what string, list []T, key func(T) K) error {
	seen := map[K]bool{}
	for _, item := range list {
		if seen[key(item)] {
			return fmt.Errorf("%s is among the %s twice", key(item), what)
		}
		seen[key(item)] = true
	}
	return nil
}
