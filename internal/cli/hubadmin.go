package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/host/saved"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

func newHubTenantAdd(k *keeping) *cobra.Command {
	command := &cobra.Command{Use: "add NAME", Short: "Add a team, whose data no other can see", Args: cobra.ExactArgs(1), Example: "  writ hub tenant add acme --admin lead@example.com"}
	admin := command.Flags().String("admin", "", "make the `PERSON` with this e-mail address its first admin")
	return k.onHub(command, func(ctx context.Context, h *team.Hub, args []string) error {
		tenant := format.Name(args[0])
		person, err := team.ParsePerson(*admin)
		if err != nil && *admin != "" {
			return err
		}
		if err = h.AddTenant(ctx, tenant); err == nil && person != "" {
			err = h.Keeper(tenant).SetRole(ctx, person, team.Admin)
		}
		if err != nil {
			return err
		}
		return k.tell(map[string]any{"tenant": tenant}, "Added the tenant %s. `writ hub invite OWNER` makes a token for its first machine.", tenant)
	})
}

func newHubTenantList(k *keeping) *cobra.Command {
	return k.onHub(&cobra.Command{
		Use: "list", Short: "List the tenants", Args: cobra.NoArgs,
		Example: "  writ hub tenant list",
	}, func(ctx context.Context, h *team.Hub, _ []string) error {
		tenants, err := h.Tenants(ctx)
		for _, tenant := range tenants {
			err = k.tell(map[string]any{"tenant": tenant}, "%s", tenant)
		}
		return err
	})
}

func newHubRole(k *keeping) *cobra.Command {
	command := &cobra.Command{
		Use: "role PERSON ROLE", Short: "Make someone a viewer, an approver or an admin, or with none remove them", Args: cobra.ExactArgs(2),
		Example: "  writ hub role dev@example.com approver",
	}
	return k.onTenant(command, func(ctx context.Context, m team.Member, args []string) error {
		person, err := team.ParsePerson(args[0])
		if err != nil {
			return err
		}
		role := team.Role(args[1])
		if role == "none" {
			role = ""
		}
		if err := m.SetRole(ctx, person, role); err != nil {
			return err
		}
		return k.tell(team.Person{Person: person, Role: role}, "The role of %s in %s is now: %s.", person, m.Tenant, args[1])
	})
}

func newHubPeople(k *keeping) *cobra.Command {
	return k.onTenant(&cobra.Command{
		Use: "people", Short: "List those with a role", Args: cobra.NoArgs,
		Example: "  writ hub people --tenant acme",
	}, func(ctx context.Context, m team.Member, _ []string) error {
		people, err := m.People(ctx)
		for _, p := range people {
			err = k.tell(p, "%-8s  %s", p.Role, p.Person)
		}
		if err == nil && len(people) == 0 && !k.json {
			k.out.linef("Nobody has a role in %s. `writ hub role PERSON ROLE` gives one.", m.Tenant)
		}
		return err
	})
}

func newHubInvite(k *keeping) *cobra.Command {
	command := &cobra.Command{
		Use: "invite OWNER", Short: "Print a token with which one machine can join", Args: cobra.ExactArgs(1),
		Long:    fmt.Sprintf("The owner is the e-mail address of whoever runs the machine's agents. The token works once, within %.0f hours.", team.TokenLife.Hours()),
		Example: "  writ hub invite dev@example.com > token",
	}
	return k.onTenant(command, func(ctx context.Context, m team.Member, args []string) error {
		owner, err := team.ParsePerson(args[0])
		if err != nil {
			return err
		}
		token, err := m.Invite(ctx, owner)
		if err != nil {
			return err
		}
		return k.tell(map[string]any{"token": token.String(), "tenant": m.Tenant, "owner": owner}, "%s", token)
	})
}

func newHubMachines(k *keeping) *cobra.Command {
	return k.onTenant(&cobra.Command{
		Use: "machines", Short: "List the machines, forked ones first", Args: cobra.NoArgs,
		Example: "  writ hub machines",
	}, func(ctx context.Context, m team.Member, _ []string) error {
		machines, err := m.Machines(ctx)
		for _, e := range machines {
			err = k.tell(e, "%s  %-7s  %s  %s, %s, seen %s", e.ID, e.State, e.Owner, e.Name, words.Plural(int(e.Records), "record"), e.Seen.Local().Format(time.DateTime))
		}
		if err == nil && len(machines) == 0 && !k.json {
			k.out.linef("No machine has joined %s. `writ hub invite OWNER` makes a token for one.", m.Tenant)
		}
		return err
	})
}

func newHubRetire(k *keeping) *cobra.Command {
	command := &cobra.Command{
		Use: "retire MACHINE", Short: "Lock a machine out for good, and keep the copy of its ledger", Args: cobra.ExactArgs(1),
		Example: "  writ hub retire alt3y6ylqoeqtk2nyqzngz7zcd",
	}
	return k.onTenant(command, func(ctx context.Context, m team.Member, args []string) error {
		if err := m.Retire(ctx, format.Name(args[0])); err != nil {
			return err
		}
		return k.tell(map[string]any{"id": args[0], "state": team.Retired}, "Retired %s. With a new token its ledger can join as a new machine.", args[0])
	})
}

func newHubAdopt(k *keeping) *cobra.Command {
	command := &cobra.Command{
		Use: "adopt FILE...", Short: "Put signed statements in force for the whole tenant, in order", Args: cobra.MinimumNArgs(1),
		Example: "  writ hub adopt registry.json policy.json",
	}
	return k.onTenant(command, func(ctx context.Context, m team.Member, paths []string) error {
		for _, path := range paths {
			file, err := saved.ReadFile(path)
			if err != nil {
				return err
			} else if err := m.Adopt(ctx, file); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			} else if err := k.tell(map[string]any{"file": path, "tenant": m.Tenant}, "Adopted %s for %s.", path, m.Tenant); err != nil {
				return err
			}
		}
		return nil
	})
}
