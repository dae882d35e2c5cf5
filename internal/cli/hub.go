package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/verify/format"
)

// Secrets can come from the environment, where other users cannot read them.
const (
	hubDatabaseVariable   = "WRIT_HUB_DATABASE"
	hubPassphraseVariable = "WRIT_HUB_PASSPHRASE"
	hubOIDCSecretVariable = "WRIT_HUB_OIDC_SECRET"
)

// hubIdentity leaves the hook out, since a hub runs none.
var hubIdentity = sync.OnceValues(func() (authority.Identity, error) { return authority.OwnIdentity("") })

// A keeping is what the hub's commands share.
type keeping struct {
	*app
	database, tenant string
}

func newHub(a *app) *cobra.Command {
	k := &keeping{app: a}
	command := parent("hub", "Run and administer a team's server",
		newHubServe(k), parent("tenant", "Add and list tenants", newHubTenantAdd(k), newHubTenantList(k)),
		newHubRole(k), newHubPeople(k), newHubInvite(k), newHubMachines(k), newHubRetire(k), newHubAdopt(k),
		newHubExport(k), newHubAnchor(k), newHubCheckpoint(k), newHubWebhook(k))
	command.Long = "These commands go straight to the hub's database, as an admin of every tenant.\n" +
		"If the hub's root has a passphrase, give it in " + hubPassphraseVariable + "."
	command.PersistentFlags().StringVar(&k.database, "database", "", "PostgreSQL's `URL` (or set "+hubDatabaseVariable+")")
	command.PersistentFlags().StringVar(&k.tenant, "tenant", "", "the tenant's `NAME`, if there is more than one")
	return command
}

// opener returns what connects to the hub's database.
func (k *keeping) opener(open func(context.Context, string, string, authority.Identity) (*team.Hub, error)) (func(context.Context) (*team.Hub, error), error) {
	url := cmp.Or(k.database, os.Getenv(hubDatabaseVariable))
	if url == "" {
		return nil, withHint(errors.New("the hub's database is not named"), "Give --database postgres://USER:PASSWORD@HOST/NAME, or set %s.", hubDatabaseVariable)
	}
	identity, err := hubIdentity()
	return func(ctx context.Context) (*team.Hub, error) {
		return open(ctx, url, os.Getenv(hubPassphraseVariable), identity)
	}, err
}

// onHub completes a command that works on the whole hub.
func (k *keeping) onHub(command *cobra.Command, work func(context.Context, *team.Hub, []string) error) *cobra.Command {
	command.RunE = func(_ *cobra.Command, args []string) error {
		ctx, cancel := interruptible()
		defer cancel()
		open, err := k.opener(team.Visit)
		if err != nil {
			return err
		}
		h, err := open(ctx)
		if err != nil {
			return err
		}
		defer h.Close()
		err = work(ctx, h, args)
		if errors.Is(err, authority.ErrReplaced) {
			return withHint(daemon.Refusal(err.Error()), "Run this command with the very program that the replicas run.")
		} else if refusal := team.AsRefusal(err); refusal != nil && refusal.Status != http.StatusBadRequest {
			return daemon.Refusal(err.Error())
		}
		return err
	}
	return command
}

// onTenant completes a command that works on one tenant.
func (k *keeping) onTenant(command *cobra.Command, work func(context.Context, team.Member, []string) error) *cobra.Command {
	return k.onHub(command, func(ctx context.Context, h *team.Hub, args []string) error {
		if k.tenant != "" {
			return work(ctx, h.Keeper(format.Name(k.tenant)), args)
		}
		switch tenants, err := h.Tenants(ctx); {
		case err != nil:
			return err
		case len(tenants) == 0:
			return withHint(errors.New("the hub has no tenant yet"), "Run `writ hub tenant add NAME`.")
		case len(tenants) > 1:
			return withHint(fmt.Errorf("the hub has %d tenants", len(tenants)), "Name one with --tenant. `writ hub tenant list` shows them.")
		default:
			return work(ctx, h.Keeper(tenants[0]), args)
		}
	})
}

// tell prints a result, as JSON or as a line.
func (k *keeping) tell(value any, form string, args ...any) error {
	if k.json {
		return k.out.json(value)
	}
	k.out.linef(form, args...)
	return nil
}
