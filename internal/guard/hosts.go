package guard

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/host/proxy"
	"github.com/writ/writ/verify/format"
)

// OpenHosts lets a workspace's box reach these hosts until a time. One in the past closes them.
func (g *Guard) OpenHosts(open HostsRecord) error {
	for _, host := range open.Hosts {
		if err := config.CheckHost(host); err != nil {
			return err
		}
	}
	return g.underCharter(func(tx *ledger.Tx, c *mandate.Charter) error {
		if c.Policy != nil {
			return &mandate.Refusal{Why: "under a team's policy only its own needs open the box, or the approval of one command"}
		}
		since := format.TimeOf(tx.Now.Add(-approval.ClockSlack))
		_, err := tx.Append(open)
		for _, host := range open.Hosts {
			err = errors.Join(err, tx.Exec("INSERT OR REPLACE INTO open_hosts VALUES (?, ?, ?, ?)", open.Workspace, host, open.Until, string(since)))
		}
		return errors.Join(err, tx.Exec("DELETE FROM open_hosts WHERE until <= ?", tx.Now.Format(format.TimeLayout)))
	})
}

// Hosts returns the hosts that are open to a workspace's box now. After a fault none is.
func (a *Assessor) Hosts(workspace string) []string {
	if c, err := a.Charter(); a.State == nil || err != nil || c.Policy != nil {
		return nil
	}
	hosts, err := ledger.Column[string](a.State, "SELECT host FROM open_hosts WHERE workspace = ?1 AND since <= ?2 AND until > ?2", workspace, string(format.TimeOf(a.Now())))
	if err != nil {
		return nil
	}
	return hosts
}

var (
	// These go through the box's proxy, to a host that the command names.
	webClients = []string{"curl", "wget", "http", "https", "xh"}
	// These do too, but name their hosts only in their settings.
	installers = []string{
		"npm", "npx", "pnpm", "yarn", "bun", "deno", "pip", "pip3", "python", "python3", "uv", "poetry", "pipenv", "conda",
		"go", "cargo", "gem", "bundle", "composer", "dotnet",
	}
)

// markReachable marks the connections that the box can carry as it is. A wrong
// guess opens nothing: the command fails, and is told how to ask.
func (a *Assessor) markReachable(r *Assessment) {
	effects := r.analysis.Effects
	// A declared port leads to a real database, which no undo brings back.
	if !slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Kind == action.Network }) ||
		slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Has(action.Destructive) }) {
		return
	}
	open := slices.Concat(r.Rules.Needs.Hosts, a.Hosts(r.Workspace))
	for i, e := range effects {
		program, _, _ := strings.Cut(e.Command, " ")
		program = filepath.Base(program)
		fetches := slices.Contains(webClients, program) && proxy.Listed(open, e.Target) ||
			slices.Contains(installers, program) && (e.Target == "" && len(open) > 0 || proxy.Listed(open, e.Target))
		if e.Kind == action.Network && (e.Target == "localhost" || fetches && !e.Has(action.Publishes)) {
			effects[i] = e.With(action.Reachable)
		}
	}
}
