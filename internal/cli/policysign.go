package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/verify/format"
)

func newPolicySign(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "sign FOLDER --tenant NAME --serial N --key KEY -o OUT",
		Short: "Show a team's policy, and sign it",
		Long: "FOLDER has the team's .cedar files, and may have a needs.yaml. It can also be a policy that is signed already.\n" +
			"The registry's first root signs. It needs no set-up, and starts no daemon.",
		Example: "  writ policy sign team-policy --tenant acme --serial 1 --key security.key -o policy.json",
		Args:    cobra.ExactArgs(1),
	}
	flags := command.Flags()
	tenant := flags.String("tenant", "", "the tenant's `NAME`")
	serial := flags.Uint64("serial", 0, "a number `N` above that of the last policy")
	profile := flags.String("profile", config.Profiles[0], "the least strict `PROFILE` that a machine may use")
	return a.signs(command, func(_ *cobra.Command, args []string) (p proposal, err error) {
		if info, statErr := os.Stat(args[0]); statErr != nil || info.IsDir() {
			p, err = draftPolicy(args[0], *tenant, *profile, *serial)
		} else if flags.Changed("tenant") || flags.Changed("serial") || flags.Changed("profile") {
			err = fmt.Errorf("%s is not a folder: give the one that has the .cedar files, or a signed policy with no --tenant, --serial or --profile", args[0])
		} else if file, readErr := readStatement(args[0]); readErr != nil {
			err = readErr
		} else if p.Signed = *file.Signed; p.Body.Policy == nil {
			err = notA("policy", args[0], p.Body)
		}
		if err != nil {
			return p, err
		}
		p.sources, p.notes = mandate.Sources(p.Body.Policy), append(p.notes, "It counts only if the registry's first root signs it.")
		p.terms = []narrate.Line{
			{Label: "profile", Text: fmt.Sprintf("%s, or a stricter one", p.Body.Policy.Profile)},
			{Label: "machines", Text: "their own permits, needs and open hosts count for nothing; their own forbids still hold"},
		}
		return p, nil
	})
}

func draftPolicy(folder, tenant, profile string, serial uint64) (p proposal, err error) {
	body := &p.Body
	if tenant == "" || serial < 1 || serial > draft.MaxSerial {
		return p, errors.New("it needs a --tenant, and a --serial from 1 up")
	} else if err := body.Tenant.UnmarshalText([]byte(tenant)); err != nil {
		return p, fmt.Errorf("--tenant: %w", err)
	}
	body.Policy = &format.TeamPolicy{Profile: format.Name(profile), Serial: serial}
	if body.Policy.Sources, err = guard.ReadTeamFolder(folder); err != nil {
		return p, err
	} else if err := mandate.CheckPolicy(body.Policy); err != nil {
		return p, fmt.Errorf("in %s: %s", folder, err.Error()) // bad input, and not a refusal
	}
	others, err := guard.LeftOut(folder, body.Policy.Sources)
	if others != nil {
		p.notes = []string{fmt.Sprintf("Only the folder's own .cedar files and needs.yaml are read. Left out: %s.", narrate.List(others))}
	}
	return p, err
}
