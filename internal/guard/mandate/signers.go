package mandate

import (
	"slices"

	"github.com/writ/writ/verify/format"
)

// Unsigned names the roots that a registry lists, and that are not among its signers.
func Unsigned(r *format.Registry, signers []format.Hash) []string {
	return (&Signed{Signers: signers}).missing(r.Roots)
}

// Unanswered names the root of each of these constraints, unless it or one that precedes it is a signer.
func Unanswered(r *format.Registry, constraints []format.Name, signers []format.Hash) (silent []string) {
	c := Charter{Registry: r}
	for _, name := range constraints {
		owner := c.rootOf(*find(r.Constraints, func(x format.Constraint) bool { return x.Name == name }))
		if !slices.ContainsFunc(signers, func(id format.Hash) bool { return id == owner.ID || c.Root(id) != nil && c.Root(id).Rank < owner.Rank }) {
			silent = append(silent, string(owner.Name))
		}
	}
	return silent
}
