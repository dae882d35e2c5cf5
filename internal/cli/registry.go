package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

func newRegistry(a *app) *cobra.Command {
	return parent("registry", "Sign and show a team's roots, shared resources and constraints", newRegistrySign(a), newRegistryShow(a))
}

func newRegistrySign(a *app) *cobra.Command {
	return a.signs(&cobra.Command{
		Use:   "sign FILE --key KEY... -o OUT",
		Short: "Show a registry, and sign it",
		Long: "FILE is the registry's YAML, or one that others have signed. Each root that it lists must sign.\n" +
			"It needs no set-up, and starts no daemon. A small registry:\n\n" +
			"  tenant: acme\n  serial: 1\n  roots:\n    - {name: risk, anchor: risk.anchor}\n" +
			"  resources:\n    - {name: account, funds: 100}\n" +
			"  actions:\n    - {kind: transfer, resource: account, command: bank transfer, argument: --amount}\n" +
			"  constraints:\n    - {name: reserve, root: risk, resource: account, floor: 25}",
		Example: "  writ registry sign registry.yaml --key risk.key -o registry.json\n  writ registry sign registry.json --key treasury.key -o registry.json",
		Args:    cobra.ExactArgs(1),
	}, func(_ *cobra.Command, args []string) (p proposal, err error) {
		yaml, signed, err := readDraft(args[0])
		if signed != nil {
			p.Signed = *signed
		} else if err == nil {
			p.Body, err = draft.Registry(args[0], yaml)
		}
		if err != nil {
			return p, err
		}
		r := p.Body.Registry
		if r == nil {
			return p, notA("registry", args[0], p.Body)
		}
		p.terms = narrate.RegistryTerms(r, nil)
		p.awaits = func(signers []format.Hash) []string { return mandate.Unsigned(r, signers) }
		if r.Serial > 1 {
			p.notes = []string{"If it follows another registry, more than half of that one's roots must sign it too."}
			return p, nil
		}
		p.admit = func(keys []format.Hash) error {
			for _, key := range keys {
				if !slices.ContainsFunc(r.Roots, func(root format.ListedRoot) bool { return root.ID == key }) {
					return daemon.Refusal(fmt.Sprintf("the key %.16s is not among the registry's roots", key))
				}
			}
			return nil
		}
		return p, nil
	})
}

func newRegistryShow(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "show",
		Short:   "Show the registry in force, and what has been drawn",
		Example: "  writ registry show",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := a.survey(command.Context())
			switch {
			case err != nil:
				return err
			case s.Registry == nil:
				return withHint(daemon.Refusal("no registry is in force"), "`writ adopt FILE` takes a signed one, and `writ join URL` a hub's.")
			case a.json:
				return a.out.json(s)
			}
			a.out.linef("%s", a.out.paint(bold, "In force: "+narrate.Statement(format.Body{Tenant: s.Tenant, Registry: s.Registry})))
			a.out.terms(narrate.RegistryTerms(s.Registry, &s))
			for _, held := range s.InFlight {
				a.out.field("granted", fmt.Sprintf("%s, until %s", mandate.Describe(held.Draw), narrate.Moment(held.Until)))
			}
			a.out.field("id", s.RegistryID)
			return nil
		},
	}
}

func (a *app) survey(ctx context.Context) (mandate.Survey, error) {
	return daemon.Survey.Call(ctx, a.daemon(), struct{}{}, nil)
}

// lookUp finds what the start of an id stands for, and never sets Writ up on a signer's machine.
// A whole id with a tenant needs no finding, and then there may be no match.
func lookUp[T any](ctx context.Context, a *app, what, start, tenant string, list func(mandate.Survey) []T, idOf func(T) format.Hash) (match *T, s mandate.Survey, err error) {
	if start == "" || strings.Trim(start, "0123456789abcdef") != "" {
		err = errors.New("there is no such file, and that is not the start of an id")
	} else if _, err = os.Stat(a.dirs.Ledger()); err != nil {
		err = errors.New("there is no such file, and Writ is not set up here to look up an id")
	} else if s, err = a.survey(ctx); err == nil && tenant != "" && tenant != string(s.Tenant) {
		err = fmt.Errorf("this machine is not under the rules of %s", tenant)
	} else if err == nil {
		if match, err = pickByID(list(s), what, start, idOf); err == nil {
			return match, s, nil
		}
	}
	var whole format.Hash
	if tenant != "" && whole.UnmarshalText([]byte(start)) == nil {
		return nil, s, s.Tenant.UnmarshalText([]byte(tenant))
	}
	return nil, s, withHint(fmt.Errorf("%s: %w", start, err), "`writ %s list` shows them. On another machine, give a file, or the whole id with --tenant.", what)
}

func pickByID[T any](all []T, what, start string, idOf func(T) format.Hash) (*T, error) {
	all = slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !strings.HasPrefix(string(idOf(item)), start) })
	switch len(all) {
	case 0:
		return nil, daemon.Refusal("no " + what + " has an id that starts so")
	case 1:
		return &all[0], nil
	}
	return nil, fmt.Errorf("that fits %d %ss: give more of the id", len(all), what)
}

// isFile tells a file from an id.
func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil || path == "-"
}
