package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

func newMandate(a *app) *cobra.Command {
	return parent("mandate", "Sign, revoke and list delegations to agents and people", newMandateSign(a), newMandateRevoke(a), newMandateList(a))
}

func newMandateSign(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "sign FILE --key KEY [--from PARENT] -o OUT",
		Short: "Show a mandate, and sign it",
		Long: "It needs no set-up, and starts no daemon. A small mandate:\n\n" +
			"  tenant: acme\n  holder: agent:claude\n  kinds: [read, write, execute, transfer]\n  workspaces: [/srv/books]\n" +
			"  limits:\n    - {resource: account, each: 60, total: 100}\n  until: 2030-12-31",
		Example: "  writ mandate sign claude.yaml --key treasury.key -o claude.json\n  writ mandate sign narrower.yaml --from lead.json --key lead.key -o narrower.json",
		Args:    cobra.ExactArgs(1),
	}
	from := command.Flags().String("from", "", "pass on the signed mandate in this `FILE`, which also gives what is left out")
	return a.signs(command, func(_ *cobra.Command, args []string) (p proposal, err error) {
		var parent *format.Body
		if command.Flags().Changed("from") {
			file, err := readMandate(*from)
			if err != nil {
				return p, err
			}
			parent = &file.Body
		}
		yaml, signed, err := readDraft(args[0])
		if err != nil {
			return p, err
		} else if signed != nil {
			return p, withHint(fmt.Errorf("%s is signed already, and a mandate has one signature", args[0]), "To pass it on, write a narrower one, and give this with --from.")
		}
		if p.Body, err = draft.Mandate(args[0], yaml, parent); err != nil {
			return p, err
		}
		m := p.Body.Mandate
		if m.NotAfter <= format.TimeOf(time.Now()) {
			return p, daemon.Refusal(fmt.Sprintf("%s: it ended at %s", args[0], narrate.Moment(m.NotAfter)))
		}
		p.terms, p.notes = narrate.MandateTerms(m), unknownAgent(m.Holder)
		p.admit = func(keys []format.Hash) error {
			if len(keys) > 1 {
				return errors.New("a mandate has one signature: give one --key")
			} else if parent != nil && parent.Mandate.Key != string(keys[0]) {
				return daemon.Refusal(fmt.Sprintf("only the key %.16s may pass on %s, and this one is %.16s", parent.Mandate.Key, *from, keys[0]))
			}
			return nil
		}
		if parent != nil {
			err = mandate.Narrows(m, parent.Mandate)
		}
		return p, err
	})
}

// unknownAgent only warns, as the machine that adopts the mandate may have a later Writ.
func unknownAgent(holder string) []string {
	known := []string{guard.ProxyAgent, guard.ScriptAgent}
	for _, client := range adapters.All() {
		known = append(known, client.Name())
	}
	if name, isAgent := strings.CutPrefix(holder, mandate.Agent); isAgent && holder != mandate.AnyAgent && !slices.Contains(known, name) {
		return []string{fmt.Sprintf("No agent is called %s. Writ knows %s.", name, narrate.List(slices.Sorted(slices.Values(known))))}
	}
	return nil
}

func readMandate(path string) (statementFile, error) {
	file, err := readStatement(path)
	if err == nil && file.Body.Mandate == nil {
		err = notA("mandate", path, file.Body)
	}
	return file, err
}

func newMandateRevoke(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "revoke MANDATE --key KEY -o OUT",
		Short: "Sign the end of a mandate, and of all that were passed on from it",
		Long: "MANDATE is its signed file, or the start of its id, or on a machine that has not adopted it the whole id with --tenant.\n" +
			"The key is the one that signed it, or one that it comes from. Nothing changes until the revocation is adopted.",
		Example: "  writ mandate revoke claude.json --key treasury.key -o revoked.json && writ adopt revoked.json",
		Args:    cobra.ExactArgs(1),
	}
	tenant := command.Flags().String("tenant", "", "the `NAME` of the tenant, with a whole id")
	return a.signs(command, func(command *cobra.Command, args []string) (proposal, error) {
		if isFile(args[0]) {
			file, err := readMandate(args[0])
			if err != nil {
				return proposal{}, err
			}
			return revocation(file.Body.Tenant, &mandate.Mandate{Mandate: file.Body.Mandate, ID: file.Body.ID(), Issuer: file.Signers[0]}), nil
		}
		match, s, err := lookUp(command.Context(), a, "mandate", args[0], *tenant,
			func(s mandate.Survey) []mandate.Surveyed { return s.Mandates }, func(m mandate.Surveyed) format.Hash { return m.ID })
		if match == nil {
			return revocation(s.Tenant, &mandate.Mandate{ID: format.Hash(args[0])}), err
		}
		return revocation(s.Tenant, match.Mandate), nil
	})
}

// revocation takes a mandate of which only the id may be known.
func revocation(tenant format.Name, m *mandate.Mandate) proposal {
	p := proposing(format.Body{Tenant: tenant, Revocation: &format.MandateRevocation{Mandate: m.ID}})
	p.terms = []narrate.Line{{Label: "ends", Text: string(m.ID)}, {Text: "and every mandate that was passed on from it"}}
	if m.Mandate == nil {
		p.terms = append(p.terms, narrate.Line{Text: "what it gives is not known on this machine"})
		return p
	}
	p.terms = append(p.terms, narrate.MandateTerms(m.Mandate)...)
	if m.Parent != "" {
		p.notes = []string{fmt.Sprintf("It counts only from the key that signed the mandate, %.16s, or one that signed a mandate above it.", m.Issuer)}
	}
	p.admit = func(keys []format.Hash) error {
		if m.Parent == "" && !slices.Contains(keys, m.Issuer) {
			return daemon.Refusal(fmt.Sprintf("only the key that signed it, %.16s, can revoke it", m.Issuer))
		}
		return nil
	}
	return p
}

func newMandateList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the mandates that were adopted, and whether each stands",
		Example: "  writ mandate list",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := a.survey(command.Context())
			if err != nil {
				return err
			} else if a.json {
				return printAll(a.out, s.Mandates)
			}
			for _, m := range s.Mandates {
				from := fmt.Sprintf("%.16s", m.Root)
				if root := (&mandate.Charter{Registry: s.Registry}).Root(m.Root); root != nil {
					from = string(root.Name)
				}
				a.out.linef("%s  from %s, %s", a.out.paint(bold, fmt.Sprintf("Mandate %.16s", m.ID)), from,
					a.out.paint(map[bool]style{true: green, false: red}[m.Lapse == ""], cmp.Or(m.Lapse, "stands")))
				a.out.terms(narrate.MandateTerms(m.Mandate.Mandate))
				for _, term := range mandate.Idle(m.Mandate.Mandate, s.Registry) {
					a.out.field("idle", term)
				}
				a.out.linef("")
			}
			if len(s.Mandates) == 0 {
				a.out.linef("No mandate was adopted.")
			} else if !s.Registry.Mandates {
				a.out.linef("The registry does not say `mandates: true`, so these neither give nor limit anything.")
			}
			for _, gap := range s.Gaps() {
				a.out.linef("%s", gap)
			}
			return nil
		},
	}
}
