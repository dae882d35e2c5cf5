package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// recentDenials is how many of the latest denials the status names.
const recentDenials = 3

type status struct {
	Daemon      daemon.Status `json:"daemon"`
	Profile     string        `json:"profile,omitempty"`
	PolicyError string        `json:"policy_error,omitempty"`
	OpenHosts   []string      `json:"open_hosts,omitempty"` // to this workspace's box, for a time
	Ledger      format.Head   `json:"ledger"`
	Team        *teamStatus   `json:"team,omitzero"`

	Since     time.Time `json:"since"`
	Runs      int       `json:"runs"`
	Allowed   int       `json:"allowed"`
	Contained int       `json:"contained"`
	Asked     int       `json:"asked"`
	Approved  int       `json:"approved"`
	Denied    int       `json:"denied"`
	Waiting   int       `json:"waiting"`
	Archived  int       `json:"archived,omitzero"` // records of that time, which the counts leave out
}

// teamStatus is read from this machine's own ledger, so it is known while a hub is down.
type teamStatus struct {
	Tenant     format.Name `json:"tenant"`
	Registry   uint64      `json:"registry"` // its serial
	RegistryID format.Hash `json:"registry_id"`
	Mandates   bool        `json:"mandates"`
	Policy     *uint64     `json:"policy,omitzero"`
}

func teamStatusOf(c *mandate.Charter) *teamStatus {
	if c.Registry == nil {
		return nil
	}
	s := &teamStatus{Tenant: c.Tenant, Registry: c.Registry.Serial, RegistryID: c.RegistryID, Mandates: c.UsesMandates()}
	if c.Policy != nil {
		s.Policy = &c.Policy.Serial
	}
	return s
}

func (s *teamStatus) String() string {
	text := fmt.Sprintf("%d of %s", s.Registry, s.Tenant)
	if s.Policy != nil {
		text += fmt.Sprintf(", with the team's policy %d", *s.Policy)
	}
	if s.Mandates {
		text += "; every action needs a mandate"
	}
	return text
}

func newStatus(a *app) *cobra.Command {
	var since string
	command := &cobra.Command{
		Use: "status", Short: "Sum up what ran, what was blocked and what waits", Args: cobra.NoArgs,
		Example: "  writ status\n  writ status --since 7d",
	}
	command.RunE = a.withChecker(func(c *checker, _ []string) (err error) {
		var s status
		if s.Since, err = parseTime("since", since); err != nil {
			return err
		}
		s.OpenHosts = c.Hosts(c.workspace)
		if charter, err := c.Charter(); err == nil {
			s.Team = teamStatusOf(charter)
		}
		if rules, err := c.Rules(c.workspace); err != nil {
			s.PolicyError = err.Error()
		} else {
			s.Profile = rules.Profile
		}
		if err := a.status(command.Context(), s); err != nil || s.PolicyError == "" {
			return err
		}
		return errNo
	})
	command.Flags().StringVar(&since, "since", "24h", "count from this long ago, or this date or `TIME`")
	return command
}

func (a *app) status(ctx context.Context, s status) (err error) {
	if s.Daemon, err = a.daemon().Status(ctx); err != nil {
		return withHint(err, "Until the daemon starts, every tool call is refused. Its files are in %s.", a.dirs.State)
	}
	var waiting []guard.Card
	var answer error
	if s.Daemon.Authority.Hold != nil {
		answer = errNo
	} else if waiting, err = a.daemon().Pending(ctx); err != nil {
		return err
	}
	reader, err := a.openLedger(ctx)
	if err != nil {
		return err
	}
	defer reader.Close()
	if s.Ledger, err = reader.Head(); err != nil {
		return err
	}
	counts, err := reader.Count(ledger.Filter{Since: s.Since, NotRun: setup.ProbeRun, Archived: true})
	if err != nil {
		return err
	}
	decided := func(v policy.Verdict) int { return counts[ledger.Topic{Type: "decision", Verdict: string(v)}] }
	s.Allowed, s.Denied, s.Waiting = decided(policy.Allow), decided(policy.Deny), len(waiting)
	s.Contained, s.Archived = decided(policy.Contain), counts[ledger.Topic{Type: ledger.ArchivedType}]
	s.Runs, s.Asked, s.Approved = counts[ledger.Topic{Type: "run"}], counts[ledger.Topic{Type: "request"}], counts[ledger.Topic{Type: "use"}]
	if a.json {
		return cmp.Or(a.out.json(s), answer)
	}

	a.printStatus(s)
	if s.Denied > 0 {
		a.out.linef("\nLast denied:")
		if err := a.log(ctx, ledger.Filter{Since: s.Since, NotRun: setup.ProbeRun, Verdicts: []string{string(policy.Deny)}}, recentDenials, false); err != nil {
			return err
		}
	}
	if len(waiting) > 0 {
		a.out.linef("\nWaiting for `writ approve` or `writ reject`:")
	}
	for _, card := range waiting {
		a.out.linef("  %s  %s  %s", card.ID, a.out.verdict(card.Decision), narrate.Action(card.Tool, card.Summary, card.Question))
	}
	return answer
}

func (a *app) printStatus(s status) {
	out := a.out
	watching := "nobody is watching"
	if s.Daemon.Watching {
		watching = "an operator is watching"
	}
	out.field("daemon", fmt.Sprintf("process %d, up %s; %s", s.Daemon.PID, words.Roughly(time.Since(s.Daemon.Started)), watching))
	if s.PolicyError != "" {
		out.field("policy", out.paint(red, "broken, so every call is denied: "+s.PolicyError))
	} else {
		out.field("profile", s.Profile)
	}
	if s.Daemon.NoBox != "" {
		out.field("box", out.paint(yellow, "none: "+strings.ReplaceAll(s.Daemon.NoBox, "\n", " ")))
	} else {
		out.field("box", "works")
	}
	if len(s.OpenHosts) > 0 {
		out.field("open to", strings.Join(s.OpenHosts, " "))
	}
	out.field("ledger", fmt.Sprintf("%s, root %s", words.Plural(int(s.Ledger.Size), "record"), s.Ledger.Root[:shortHash]))
	out.signing(s.Daemon.Authority)
	if s.Team != nil {
		out.field("registry", s.Team)
	}
	out.hub(s.Daemon.Hub)
	out.linef("\nIn the last %s, over %s:", words.Roughly(time.Since(s.Since)), words.Plural(s.Runs, "new run"))
	out.field("ran", fmt.Sprintf("%d allowed, %d contained, %d approved", s.Allowed, s.Contained, s.Approved))
	out.field("asked", strconv.Itoa(s.Asked))
	out.field("denied", strconv.Itoa(s.Denied))
	out.field("waiting", strconv.Itoa(s.Waiting))
	if s.Archived > 0 {
		out.field("archived", words.Plural(s.Archived, "record")+", not counted above")
	}
}
