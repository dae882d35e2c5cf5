package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

func newPolicy(a *app) *cobra.Command {
	return parent("policy", "Show, check, test, trust and sign rules", newPolicyShow(a), newPolicyLint(a), newPolicyTest(a), newPolicyTrust(a), newPolicySign(a))
}

// withChecker runs a command that looks at the rules of the present folder.
func (a *app) withChecker(run func(c *checker, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		c, err := a.newChecker("")
		if err != nil {
			return err
		}
		defer c.close()
		return run(c, args)
	}
}

const onlyTheTeam = "Under the team's policy a repository's permits and needs count for nothing. Ask whoever signs that policy to add them to it."

func (c *checker) underTeam() bool {
	charter, err := c.Charter()
	return err == nil && charter.Policy != nil
}

func newPolicyShow(a *app) *cobra.Command {
	var schema, source bool
	command := &cobra.Command{
		Use: "show", Short: "List the rules in force in this folder", Args: cobra.NoArgs,
		Example: "  writ policy show\n  writ policy show --source | less",
	}
	command.RunE = a.withChecker(func(c *checker, _ []string) error {
		if schema {
			a.out.raw([]byte(strings.TrimSpace(policy.Schema)))
			return nil
		}
		rules, err := c.Rules(c.workspace)
		switch {
		case err != nil:
			return err
		case a.json && source:
			return printAll(a.out, rules.Sources)
		case a.json:
			return printAll(a.out, rules.Rules)
		case source:
			a.out.sources(rules.Sources)
		default:
			c.printRules(rules)
		}
		return nil
	})
	command.Flags().BoolVar(&source, "source", false, "print the rules in Cedar")
	command.Flags().BoolVar(&schema, "schema", false, "print what a rule can use")
	return command
}

func (c *checker) printRules(rules guard.Rules) {
	width, team := 0, rules.Charter.Policy
	for _, rule := range rules.Rules {
		width = max(width, len(rule.ID))
	}
	for _, rule := range rules.Rules {
		verdict := c.out.paint(verdictStyles[rule.Verdict], fmt.Sprintf("%-13s", strings.TrimSpace(string(rule.Verdict)+" "+string(rule.Risk))))
		if !rule.InForce {
			verdict = c.out.paint(dim, fmt.Sprintf("%-13s", map[bool]string{true: "team only", false: "not trusted"}[team != nil]))
		}
		reason := rule.Reason
		if quorum := narrate.Quorum(rule.Quorum); quorum != "" {
			reason = strings.TrimSpace(reason + " Needs " + quorum + ".")
		}
		c.out.linef("%s %s %s", verdict, fmt.Sprintf("%-*s", width, rule.ID), c.out.paint(dim, reason))
	}
	c.out.linef("")
	c.out.field("profile", rules.Profile)
	if team != nil {
		c.out.field("team", fmt.Sprintf("policy %d of %s: only it can permit, so your permits and this repository's count for nothing", team.Serial, rules.Charter.Tenant))
	}
	c.out.field("yours", c.dirs.Policy())
	if c.workspace != "" {
		c.out.field("this repo", guard.RepositoryPolicy(c.workspace))
	}
	c.out.field("digest", rules.Digest[:shortHash])
}

func (p *printer) sources(sources []policy.Source) {
	for _, source := range sources {
		p.linef("%s", p.paint(bold, fmt.Sprintf("// %s (%s)", source.Path, source.Layer)))
		for line := range strings.Lines(source.Text) {
			p.linef("%s", p.paint(plain, strings.TrimRight(line, "\r\n")))
		}
		p.linef("")
	}
}

func newPolicyLint(a *app) *cobra.Command {
	command := &cobra.Command{
		Use: "lint", Short: "Check your configuration and rules, and this repository's", Args: cobra.NoArgs,
		Example: "  writ policy lint",
	}
	command.RunE = a.withChecker(func(c *checker, _ []string) error {
		offered, _, offerErr := guard.Offered(c.workspace)
		report := struct {
			OK        bool     `json:"ok"`
			Error     string   `json:"error,omitempty"`
			Rules     int      `json:"rules"`
			Untrusted []string `json:"untrusted"`
		}{}
		rules, err := c.Rules(c.workspace)
		if err = cmp.Or(err, offerErr, guard.Lint(offered)); err != nil {
			report.Error = err.Error()
		} else {
			report.OK, report.Rules = true, len(rules.Rules)
			for _, rule := range rules.Rules {
				if !rule.InForce {
					report.Untrusted = append(report.Untrusted, rule.Position)
				}
			}
		}
		err = nil
		switch {
		case a.json:
			err = a.out.json(report)
		case !report.OK:
			a.out.linef("%s", report.Error)
		default:
			for _, position := range report.Untrusted {
				a.out.linef("%s: this permit does nothing %s", position, map[bool]string{true: "under the team's policy", false: "until you run `writ policy trust`"}[c.underTeam()])
			}
			a.out.linef("%s, no errors.", words.Plural(report.Rules, "rule"))
		}
		if err == nil && !report.OK {
			return errNo
		}
		return err
	})
	return command
}

func newPolicyTrust(a *app) *cobra.Command {
	var yes, revoke bool
	command := &cobra.Command{
		Use:   "trust",
		Short: "Accept this repository's rules and needs, exactly as they are now",
		Long: "A repository's rules in .writ/policy can only tighten policy, and its\n.writ/needs.yaml does nothing, until you trust them.\n" +
			"Trust is for their exact content: any edit ends it.",
		Example: "  writ policy trust\n  writ policy trust --revoke",
		Args:    cobra.NoArgs,
	}
	command.RunE = a.withChecker(func(c *checker, _ []string) error {
		trust := guard.TrustRecord{Workspace: c.workspace}
		if !revoke && c.underTeam() {
			return withHint(daemon.Refusal("nothing was trusted"), onlyTheTeam)
		} else if !revoke {
			var err error
			if trust.Digest, err = c.offer(yes); err != nil {
				return err
			}
		}
		if err := a.daemon().Trust(command.Context(), trust); err != nil {
			return err
		}
		if a.json {
			return a.out.json(trust)
		}
		if revoke {
			a.out.linef("The rules of %s can now only tighten policy.", c.workspace)
		} else {
			a.out.linef("Trusted the rules of %s, until they change.", c.workspace)
		}
		return nil
	})
	command.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	command.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return command
}

// offer shows the repository's rules, and returns their digest if the operator accepts them.
func (c *checker) offer(yes bool) (string, error) {
	sources, digest, err := guard.Offered(c.workspace)
	if err != nil {
		return "", err
	}
	if sources == nil {
		return "", withHint(errors.New("this folder has no rules or needs of its own"), "A repository keeps them in .writ/policy/*.cedar and .writ/needs.yaml.")
	}
	if err := guard.Lint(sources); err != nil {
		return "", err
	}
	if !c.json {
		c.out.sources(sources)
	}
	if !yes {
		if yes, err = c.confirm("Trust these rules?"); err != nil {
			return "", err
		}
	}
	if !yes {
		return "", daemon.Refusal("nothing was trusted")
	}
	return digest, nil
}
