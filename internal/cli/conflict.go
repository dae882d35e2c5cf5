package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

const maxConflictList = 64 << 20

// A listedConflict has all that a signer on another machine needs. Its id covers the draw, the tenant and the registry.
type listedConflict struct {
	*mandate.Conflict
	Tenant   format.Name      `json:"tenant"`
	Registry *format.Registry `json:"registry"`

	fromFile bool
}

func listConflicts(s mandate.Survey) (all []listedConflict) {
	for _, k := range s.Conflicts {
		all = append(all, listedConflict{Conflict: k, Tenant: s.Tenant, Registry: s.Registry})
	}
	return all
}

func conflictID(k listedConflict) format.Hash { return k.ID }

func (k listedConflict) fitsID() bool {
	registry := format.Body{Tenant: k.Tenant, Registry: k.Registry}
	return k.Conflict != nil && registry.Check() == nil && k.Reservation.Registry == registry.ID() && k.Reservation.ConflictAt(k.Index) == k.ID &&
		k.Drawn != "" && k.Reservation.Draw.Amount != "" && !slices.ContainsFunc(k.Constraints, func(name format.Name) bool {
		return !slices.ContainsFunc(k.Registry.Constraints, func(c format.Constraint) bool { return c.Name == name })
	})
}

func newConflict(a *app) *cobra.Command {
	return parent("conflict", "List and resolve draws that would break a root's constraint", newConflictList(a), newConflictResolve(a))
}

func newConflictList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the conflicts, oldest first",
		Long:    "A conflict is listed until its action goes through or the registry changes.\nWith --json, the list is a file for `writ conflict resolve` on another machine.",
		Example: "  writ conflict list\n  writ conflict list --json > conflicts.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			s, err := a.survey(command.Context())
			if err != nil {
				return err
			} else if a.json {
				return printAll(a.out, listConflicts(s))
			}
			for _, k := range s.Conflicts {
				a.out.linef("%s", a.out.paint(bold, fmt.Sprintf("Conflict %.16s", k.ID)))
				a.out.terms(narrate.ConflictTerms(k, s.Registry))
				a.out.linef("")
			}
			if len(s.Conflicts) == 0 {
				a.out.linef("No conflict holds an action. `writ log --type conflict` has those that precedence overrode, or that have ended.")
			} else {
				a.out.linef("A root ends one with `writ conflict resolve ID`.")
			}
			return nil
		},
	}
}

func newConflictResolve(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "resolve (ID | FILE [ID]) (--allow | --refuse) --key KEY... -o OUT",
		Short: "Show a conflict, and sign its end",
		Long: "ID is the start of the conflict's id. On a machine that cannot look it up, give a FILE from\n" +
			"`writ conflict list --json`, or the whole id with --tenant. FILE can also be a resolution that others have signed.\n" +
			"To allow the action takes the root of each constraint that it breaks, or one that precedes it. Any party can refuse it.",
		Example: "  writ conflict resolve 3f9a61c2 --allow --key risk.key -o resolution.json && writ adopt resolution.json",
		Args:    cobra.RangeArgs(1, 2),
	}
	flags := command.Flags()
	allow := flags.Bool("allow", false, "let that exact action through, once")
	refuse := flags.Bool("refuse", false, "uphold the constraint")
	period := flags.Duration("for", 24*time.Hour, "allow the action for this `TIME`, as in 90m or 48h")
	tenant := flags.String("tenant", "", "the `NAME` of the tenant, with a whole id")
	return a.signs(command, func(command *cobra.Command, args []string) (p proposal, err error) {
		switch {
		case *allow == *refuse:
			return p, errors.New("give one of --allow and --refuse")
		case *period <= 0:
			return p, errors.New("--for must be more than zero")
		case *refuse && flags.Changed("for"):
			return p, errors.New("--for goes with --allow: a refusal does not run out")
		}
		p, k, err := a.findConflict(command.Context(), args, *tenant)
		if err != nil {
			return p, err
		}
		r := p.Body.Resolution
		if p.Signers == nil {
			if r.Allow, r.Expires = *allow, draft.Latest; *allow {
				r.Expires = format.TimeOf(time.Now().Add(*period))
			}
		} else if r.Allow != *allow || flags.Changed("for") {
			return p, daemon.Refusal(fmt.Sprintf("%s is %s, and a signature cannot change its terms", args[0], narrate.Statement(p.Body)))
		}
		if k != nil && (k.State == mandate.Allowed || k.State == format.Upheld && *refuse) {
			return p, daemon.Refusal(fmt.Sprintf("the conflict %.16s is %s already", k.ID, k.State))
		}
		p.describeResolution(k)
		return p, nil
	})
}

// findConflict returns a resolution that names its conflict, and the conflict if that is known.
func (a *app) findConflict(ctx context.Context, args []string, tenant string) (p proposal, k *listedConflict, err error) {
	id := args[0]
	if isFile(args[0]) || len(args) > 1 {
		data, err := readInput(args[0], maxConflictList)
		if err != nil {
			return p, nil, err
		} else if !looksSigned(data) {
			if k, err = pickListed(args[0], data, append(args, "")[1]); err != nil {
				return p, nil, err
			}
			return resolutionOf(k.Tenant, k.ID), k, nil
		}
		file, err := parseStatement(args[0], data)
		if err != nil {
			return p, nil, err
		} else if file.Body.Resolution == nil {
			return p, nil, notA("resolution", args[0], file.Body)
		}
		p.Signed, id, tenant = *file.Signed, string(file.Body.Resolution.Conflict), string(file.Body.Tenant)
	}
	k, s, err := lookUp(ctx, a, "conflict", id, tenant, listConflicts, conflictID)
	if k != nil {
		id = string(k.ID)
	}
	if p.Signers == nil {
		p = resolutionOf(s.Tenant, format.Hash(id))
	}
	return p, k, err
}

func resolutionOf(tenant format.Name, conflict format.Hash) proposal {
	return proposing(format.Body{Tenant: tenant, Resolution: &format.Resolution{Conflict: conflict}})
}

func pickListed(path string, data []byte, start string) (*listedConflict, error) {
	var all []listedConflict
	data = bytes.TrimSpace(data)
	for decoder := jsontext.NewDecoder(bytes.NewReader(data)); len(all) == 0 || decoder.InputOffset() < int64(len(data)); {
		k := listedConflict{fromFile: true}
		if err := json.UnmarshalDecode(decoder, &k); err != nil {
			return nil, fmt.Errorf("%s is not a list of conflicts from `writ conflict list --json`", path)
		} else if !k.fitsID() {
			return nil, daemon.Refusal(fmt.Sprintf("%s: conflict %d does not fit its id: list them again", path, len(all)+1))
		}
		all = append(all, k)
	}
	k, err := pickByID(all, "conflict", start, conflictID)
	if err != nil {
		return nil, withHint(fmt.Errorf("%s: %w", path, err), "Put the start of the conflict's id after the file.")
	}
	return k, nil
}

func (p *proposal) describeResolution(k *listedConflict) {
	r := p.Body.Resolution
	p.terms = []narrate.Line{{Label: "conflict", Text: string(r.Conflict)}}
	if k == nil {
		p.terms = append(p.terms, narrate.Line{Text: "what it is about is not known on this machine"})
	} else {
		p.terms = append(p.terms, narrate.ConflictTerms(k.Conflict, k.Registry)...)
	}
	if k != nil && k.fromFile {
		p.terms = append(p.terms, narrate.Line{Label: "not shown", Text: "the id vouches for the draw and the registry; what it breaks, and after how much, is the file's word"})
	}
	if !r.Allow {
		p.terms = append(p.terms, narrate.Line{Label: "refuse", Text: "the action stays denied for as long as it would break a constraint"})
		return
	}
	p.terms = append(p.terms, narrate.Line{Label: "allow", Text: "that exact action may break those constraints once, until " + narrate.Moment(r.Expires)})
	if k == nil {
		p.notes = []string{"It needs the root of each constraint that the action breaks, or one that precedes it."}
		return
	}
	p.awaits = func(signers []format.Hash) []string { return mandate.Unanswered(k.Registry, k.Constraints, signers) }
}
