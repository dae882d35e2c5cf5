package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/console/qr"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/words"
)

// whiteOnBlack uses the two colours that a terminal's theme leaves alone.
const whiteOnBlack style = "38;5;231;48;5;16"

func newPair(a *app) *cobra.Command {
	var pairing console.Pairing
	command := &cobra.Command{
		Use:   "pair",
		Short: "Pair a phone, by a QR code",
		Long: "Print a QR code that signs one phone in, once. The daemon listens on your local network, over TLS,\n" +
			"only while a phone is paired or invited. A new code ends the one before.",
		Example: "  writ console pair --name \"Work phone\"\n  writ console pair --address 192.168.1.20:7443",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			offer, err := ask(command.Context(), a, daemon.PairPhone, pairing)
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(offer)
			}
			return a.out.offer(offer)
		},
	}
	command.Flags().StringVar(&pairing.Name, "name", "", "the phone's `NAME` in records; by default its browser and system")
	command.Flags().StringVar(&pairing.Address, "address", "", "listen at this `IP[:PORT]`; by default where phones are paired, or at this machine's private address")
	command.Flags().BoolVarP(&pairing.Move, "yes", "y", false, "go ahead if a new address revokes the phones that are paired")
	return command
}

// offer prints the code last, so that a short terminal shows all of it.
func (p *printer) offer(offer console.Offer) error {
	code, err := qr.Encode(offer.URL)
	if err != nil {
		return err
	}
	p.linef("Scan the code or open this link on the phone. It works once, within %s.", words.Roughly(device.CodeLifetime))
	p.linef("  %s\n", offer.URL)
	p.linef("%s", console.FingerprintAdvice)
	half := len(offer.Fingerprint) / 2
	p.linef("  %s\n  %s\n", p.paint(bold, offer.Fingerprint[:half]), p.paint(bold, offer.Fingerprint[half+1:]))
	for _, line := range code.Lines() {
		p.linef("%s", p.paint(whiteOnBlack, line))
	}
	return nil
}

func newDevices(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "devices",
		Short:   "List the browsers and phones that are signed in",
		Example: "  writ console devices",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			devices, err := ask(command.Context(), a, daemon.ListDevices, "")
			if err != nil {
				return err
			} else if a.json {
				return printAll(a.out, devices)
			}
			for _, d := range devices {
				a.out.linef("%s  %-7s  %s  %s", d.ID, d.Kind, a.out.paint(bold, d.Name),
					a.out.paint(dim, "admitted "+words.Roughly(time.Since(d.Admitted))+" ago, expires in "+words.Roughly(time.Until(d.Expires))))
			}
			if len(devices) == 0 {
				a.out.linef("No device is signed in. Run `writ console` for a browser, or `writ console pair` for a phone.")
			}
			return nil
		},
	}
}

func newRevokeDevice(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "revoke ID",
		Short:   "Lock a browser or a phone out, at once",
		Example: "  writ console revoke 7c1d09ab",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			revoked, err := ask(command.Context(), a, daemon.RevokeDevice, args[0])
			if err != nil {
				return withHint(err, "`writ console devices` lists their ids.")
			} else if a.json {
				return a.out.json(revoked)
			}
			a.out.linef("Revoked %s.", revoked.Label())
			return nil
		},
	}
}
