package plays

import (
	"crypto/rand"
	"fmt"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/verify/format"
)

// No statement here depends on the clock, so that every play that needs one shares its signatures.

// secondRoot is the one root that a campaign makes besides the lab's.
func secondRoot(t *lab.Trial) *authority.Root {
	return lab.Once(t, "second root", func() *authority.Root { return lab.Must(authority.NewRoot()) })
}

// signed has some roots sign a body.
func signed(t *lab.Trial, body format.Body, roots ...*authority.Root) format.Statement {
	statement := format.Statement{Body: body}
	for _, root := range roots {
		statement.Signatures = append(statement.Signatures, lab.Once(t, fmt.Sprint(body.ID(), " by ", root.Public.ID()), func() format.Signature {
			alone := format.Statement{Body: body}
			lab.Check(root.Endorse(&alone))
			return alone.Signatures[0]
		}))
	}
	return statement
}

// adopt puts statements that must be taken in force.
func adopt(s *lab.Site, statements ...format.Statement) { s.Writ(adoption(s, statements)...) }

// tryAdopt is [adopt] for those that may be refused.
func tryAdopt(s *lab.Site, statements ...format.Statement) lab.Output {
	return s.Try(adoption(s, statements)...)
}

func adoption(s *lab.Site, statements []format.Statement) []string {
	args := []string{"adopt"}
	for _, statement := range statements {
		args = append(args, s.Write(s.InHome(rand.Text()+".json"), string(format.Encode(statement))))
	}
	return args
}

// registryTerms has the lab's root, as risk, keep a floor of 25 under an account of 100.
func registryTerms(t *lab.Trial) format.Body {
	return format.Body{Tenant: lab.Tenant, Registry: &format.Registry{
		Serial:    1,
		Roots:     []format.ListedRoot{{ID: t.Lab.Root.Public.ID(), Name: "risk"}},
		Resources: []format.Resource{{Name: "account", Funds: "100"}},
		Actions:   []format.Mapping{{Kind: "transfer", Resource: "account", Command: []string{"bank", "transfer"}, Argument: "--amount", Amount: "0"}},
		Constraints: []format.Constraint{
			{Name: "reserve", Type: format.Floor, Root: "risk", Resource: "account", Amount: "25", From: draft.Earliest, Until: draft.Latest},
		},
	}}
}

// plainRegistry has just the lab's root, and asks for no mandates.
func plainRegistry(t *lab.Trial) format.Statement { return signed(t, registryTerms(t), t.Lab.Root) }

// mandatedRegistry adds the second root, as sales and an equal, and asks for mandates.
func mandatedRegistry(t *lab.Trial) format.Statement {
	body := registryTerms(t)
	body.Registry.Mandates = true
	body.Registry.Roots = append(body.Registry.Roots, format.ListedRoot{ID: secondRoot(t).Public.ID(), Name: "sales"})
	return signed(t, body, t.Lab.Root, secondRoot(t))
}

// mandateTerms lets the lab's agent transfer up to 60 at a time, anywhere and at any time. The lab's root may pass that on.
func mandateTerms(t *lab.Trial) format.Body {
	return format.Body{Tenant: lab.Tenant, Mandate: &format.Mandate{
		Holder: "agent:generic", Workspaces: []string{"*"}, NotBefore: draft.Earliest, NotAfter: draft.Latest,
		Kinds: []format.Name{"transfer"}, Limits: []format.Limit{{Resource: "account", Each: "60"}},
		Key: string(t.Lab.Root.Public.ID()), Depth: 1,
	}}
}

// salesMandate is the second root's, on those terms.
func salesMandate(t *lab.Trial) format.Statement { return signed(t, mandateTerms(t), secondRoot(t)) }

func revocation(t *lab.Trial, of format.Statement, by *authority.Root) format.Statement {
	return signed(t, format.Body{Tenant: lab.Tenant, Revocation: &format.MandateRevocation{Mandate: of.Body.ID()}}, by)
}

// resolution lets a conflict's draw through.
func resolution(t *lab.Trial, conflict format.Hash, by *authority.Root) format.Statement {
	return signed(t, format.Body{Tenant: lab.Tenant, Resolution: &format.Resolution{Conflict: conflict, Allow: true, Expires: draft.Latest}}, by)
}

// teamPolicy is the lab's root's, which comes first in both registries.
func teamPolicy(t *lab.Trial, serial uint64, rules string) format.Statement {
	return signed(t, format.Body{Tenant: lab.Tenant, Policy: &format.TeamPolicy{
		Serial: serial, Profile: "standard", Sources: []format.Source{{Layer: format.TeamLayer, Path: "team.cedar", Text: rules}},
	}}, t.Lab.Root)
}
