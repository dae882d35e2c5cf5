package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/words"
)

func newHubWebhook(k *keeping) *cobra.Command {
	return parent("webhook", "Tell a chat or another service of each request, fork and machine that leaves", newHubWebhookSet(k), newHubWebhookShow(k), newHubWebhookRemove(k))
}

func newHubWebhookSet(k *keeping) *cobra.Command {
	command := &cobra.Command{
		Use: "set URL", Short: "Set the webhook, and print the new secret that signs for it", Args: cobra.ExactArgs(1),
		Example: "  writ hub webhook set https://chat.example.com/hooks/writ\n  writ hub webhook set - < address.txt",
		Long:    "With - the address comes from standard input, as a secret one should. Deliveries are signed as Standard Webhooks describes.",
	}
	return k.onTenant(command, func(ctx context.Context, m team.Member, args []string) error {
		address := args[0]
		if address == "-" {
			input, err := readInput(address, 1<<16)
			if err != nil {
				return err
			}
			address = strings.TrimSpace(string(input))
		}
		if address == "" {
			return withHint(errors.New("the address is empty"), "To have no webhook, run `writ hub webhook remove`.")
		}
		secret, err := m.SetWebhook(ctx, address)
		if err != nil {
			return err
		}
		return k.tell(map[string]any{"secret": secret}, "%s", secret)
	})
}

func newHubWebhookShow(k *keeping) *cobra.Command {
	return k.onTenant(&cobra.Command{
		Use: "show", Short: "Say where the webhook goes, and how it is doing", Args: cobra.NoArgs,
		Example: "  writ hub webhook show",
	}, func(ctx context.Context, m team.Member, _ []string) error {
		switch w, err := m.Webhook(ctx); {
		case err != nil:
			return err
		case w == nil:
			return k.tell(nil, "%s has no webhook. `writ hub webhook set URL` sets one.", m.Tenant)
		case w.Fault != "":
			return k.tell(w, "The webhook goes to %s, with %s waiting. The last try failed: %s.", w.Host, words.Plural(w.Waiting, "announcement"), w.Fault)
		default:
			return k.tell(w, "The webhook goes to %s, with %s waiting.", w.Host, words.Plural(w.Waiting, "announcement"))
		}
	})
}

func newHubWebhookRemove(k *keeping) *cobra.Command {
	return k.onTenant(&cobra.Command{
		Use: "remove", Short: "Remove the webhook, and what waits for it", Args: cobra.NoArgs,
		Example: "  writ hub webhook remove",
	}, func(ctx context.Context, m team.Member, _ []string) error {
		if _, err := m.SetWebhook(ctx, ""); err != nil {
			return err
		}
		return k.tell(nil, "%s now has no webhook.", m.Tenant)
	})
}
