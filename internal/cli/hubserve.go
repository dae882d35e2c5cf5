package cli

import (
	"log/slog"
	"net"
	"net/netip"
	"os"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/hub"
	"github.com/writ/writ/internal/hub/team"
)

func newHubServe(k *keeping) *cobra.Command {
	var c hub.Config
	var private []net.IPNet
	command := &cobra.Command{
		Use: "serve", Short: "Run one replica of the hub", Args: cobra.NoArgs,
		Long:    "Replicas share nothing but the database. The log is JSON, on standard error.",
		Example: "  writ hub serve --database postgres://writ@localhost/writ --listen 127.0.0.1:8080",
		RunE: func(*cobra.Command, []string) (err error) {
			if c.Open, err = k.opener(team.Open); err != nil {
				return err
			}
			for _, network := range private {
				c.WebhookPrivate = append(c.WebhookPrivate, netip.MustParsePrefix(network.String()))
			}
			c.Provider.ClientSecret = os.Getenv(hubOIDCSecretVariable)
			slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
			ctx, cancel := interruptible()
			defer cancel()
			return hub.Serve(ctx, c)
		},
	}
	flags := command.Flags()
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:8080", "the `ADDR` to serve on; with port 0 the log says which it got")
	flags.StringVar(&c.URL, "url", "", "the `URL` at which people reach the hub")
	flags.StringVar(&c.CertFile, "tls-cert", "", "serve HTTPS with the certificates in this PEM `FILE`, read again when it changes")
	flags.StringVar(&c.KeyFile, "tls-key", "", "the PEM `FILE` of the certificate's key")
	flags.BoolVar(&c.BehindProxy, "behind-proxy", false, "only a proxy can connect: allow plain HTTP, and believe the last address in X-Forwarded-For")
	flags.StringVar(&c.Provider.Issuer, "oidc-issuer", "", "the `URL` of the OpenID Connect provider that signs people in")
	flags.StringVar(&c.Provider.ClientID, "oidc-client-id", "", "the hub's `ID` there (and set "+hubOIDCSecretVariable+")")
	flags.StringVar(&c.MetricsListen, "metrics-listen", "", "serve Prometheus /metrics on this `ADDR`")
	flags.Float64Var(&c.MachineRate, "machine-rate", hub.DefaultMachineRate, "how many `CALLS` a second each machine may make, or 0 for any number")
	flags.DurationVar(&c.Drain, "drain", 0, "once told to stop, fail /readyz but go on serving for this `TIME`")
	flags.IPNetSliceVar(&private, "webhook-private", nil, "let webhooks go to these private `NETWORKS`, such as 10.1.0.0/16")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	command.MarkFlagsRequiredTogether("oidc-issuer", "oidc-client-id")
	return command
}
