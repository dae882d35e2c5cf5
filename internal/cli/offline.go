package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// newOfflineRoot holds the commands for a root's own machine. They need no set-up, and start no daemon.
func newOfflineRoot(a *app) *cobra.Command {
	return parent("root", "Keep a root on another machine", newRootNew(a), newRootSign(a), newRootAnchor(a))
}

func newRootNew(a *app) *cobra.Command {
	var encrypt bool
	var passphraseFile string
	command := &cobra.Command{
		Use:     "new ROOT",
		Short:   "Make a root, in a new file",
		Example: "  writ root new --passphrase team-root.key",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if _, err := os.Lstat(args[0]); err == nil {
				return fmt.Errorf("%s is there already, and may be a root", args[0])
			}
			var words string
			if encrypt || passphraseFile != "" {
				if words, err = passphraseFrom(passphraseFile, true)(); err != nil {
					return err
				}
			}
			root, err := authority.NewRoot()
			if err == nil {
				err = root.Save(args[0], words)
			}
			if err != nil {
				return err
			} else if a.json {
				return a.out.json(map[string]any{"root": root.Public.ID(), "file": args[0]})
			}
			a.out.linef("Wrote the root %s to %s. Keep a copy: there is no other.", root.Public.ID()[:shortHash], args[0])
			return nil
		},
	}
	command.Flags().BoolVar(&encrypt, "passphrase", false, "encrypt the file")
	command.Flags().StringVar(&passphraseFile, "passphrase-file", "", passphraseHelp)
	return command
}

func newRootSign(a *app) *cobra.Command {
	var (
		s          signing
		output, id string
		yes        bool
	)
	command := &cobra.Command{
		Use:   "sign ROOT REQUEST --id ID -o FILE",
		Short: "Show a request, and sign its commission",
		Long: "The id was printed with the request. Bring it another way than the file, as it shows that nobody put\n" +
			"in a key of their own. The commission states that the root is offline, which only you can make true.",
		Example: "  writ root sign team-root.key request.json --id 5c1e07a2b93f9a61 -o commission.json",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			if output == "" || output == standardOutput || id == "" {
				return withHint(errors.New("it needs -o FILE for the commission, and the request's --id"), "`writ authority show` prints the id, where the request was made.")
			}
			return a.signOffline(args[0], args[1], id, output, s, yes)
		},
	}
	s.addFlags(command.Flags())
	command.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write")
	command.Flags().StringVar(&id, "id", "", "the request's `ID`")
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return command
}

func (a *app) signOffline(rootPath, requestPath, id, output string, s signing, yes bool) error {
	terms, termsErr := s.terms(format.Offline)
	file, err := readInput(requestPath, format.MaxLine)
	if err = cmp.Or(termsErr, err); err != nil {
		return err
	}
	request, err := authority.ParseRequest(file)
	if err != nil {
		return fmt.Errorf("%s: %w", requestPath, err)
	}
	if request.ID() != id {
		return daemon.Refusal(requestPath + " is not the request with that id: it is an older one, or was changed on its way")
	}
	if !a.json {
		a.out.request(request, s.days)
	}
	if !yes {
		if agreed, err := a.confirm("Sign it?"); err != nil || !agreed {
			return cmp.Or(err, errNo)
		}
	}
	root, _, err := authority.LoadRoot(rootPath, passphraseFrom(s.passphraseFile, false))
	if err != nil {
		return err
	}
	line, err := root.Sign(request, terms)
	if err == nil {
		err = a.writeFile(output, append(line, '\n'))
	}
	if err != nil {
		return err
	} else if a.json {
		return a.out.json(map[string]any{"commission": format.CommissionID.Digest(line), "file": output})
	}
	a.out.linef("Wrote %s. Where the request was made: writ authority install %s", output, output)
	return nil
}

// request prints whole hashes, as they are there to be compared.
func (p *printer) request(r authority.Request, days int) {
	c := r.Commission
	p.linef("Commission %d of the ledger %s, which has %s", c.Serial, c.Ledger, words.Plural(int(c.Head.Size), "record"))
	p.field("tenant", c.Tenant)
	p.field("valid", "for "+words.Plural(days, "day"))
	if r.NewRoot {
		p.field("root", "this one takes the ledger on")
	}
	p.field("key", c.Key.ID())
	p.field("product", fmt.Sprintf("%s %s", c.Product.Name, c.Product.Version))
	for _, program := range slices.Sorted(maps.Keys(c.Code)) {
		p.field(program, c.Code[program])
	}
	for _, revocation := range c.Revokes {
		p.field("revokes", fmt.Sprintf("%s, sparing %s", revocation.Key, words.Plural(len(revocation.Spared), "checkpoint")))
	}
	if c.Lost != nil {
		p.field("lost", p.paint(red, fmt.Sprintf("the ledger no longer reaches a checkpoint of %d records", c.Lost.Size)))
	}
}

func newRootAnchor(a *app) *cobra.Command {
	var output, passphraseFile string
	command := &cobra.Command{
		Use:     "anchor ROOT",
		Short:   "Print an anchor of this root alone",
		Long:    "It fits every ledger that only this root has commissioned. It lists no revocation: `writ anchor` does.",
		Example: "  writ root anchor team-root.key -o team.anchor",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, _, err := authority.LoadRoot(args[0], passphraseFrom(passphraseFile, false))
			if err != nil {
				return err
			}
			return a.writeFile(output, format.NewAnchor(root.Public).File())
		},
	}
	command.Flags().StringVarP(&output, "output", "o", standardOutput, "the `FILE` to write")
	command.Flags().StringVar(&passphraseFile, "passphrase-file", "", passphraseHelp)
	return command
}
