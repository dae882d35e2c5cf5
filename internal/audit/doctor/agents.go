package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/evidence/ledger"
)

func (s Subject) targets() []setup.Target {
	return slices.DeleteFunc(s.Machine.Targets(), func(t setup.Target) bool {
		return !slices.Contains(s.Agents, t.Agent) && (len(s.Agents) > 0 || !t.Present())
	})
}

var noHook = found(Skipped, "Writ installs no hook for this agent, and governs only the calls that its program sends.")

func (e *exam) agentChecks() (checks []check) {
	for _, target := range e.targets {
		h, name := hookOf{target, e.Hook}, target.Agent+"."
		installed := name + "installed"
		checks = append(checks,
			check{name: installed, run: h.isInstalled},
			check{name: name + "current", needs: []string{installed}, run: h.isCurrent},
			check{name: name + "enabled", needs: []string{installed}, run: h.isEnabled},
			check{name: name + "fires", needs: []string{installed, "authority.hold", "policy"}, run: h.fires, whenLate: restart},
			check{name: name + "heard", needs: []string{installed, "ledger.pages"}, run: func(context.Context) Finding { return e.wasHeard(target) }},
		)
	}
	if checks == nil && len(e.Agents) > 0 {
		return []check{{name: "agents", run: func(context.Context) Finding { return noHook }}}
	} else if checks == nil {
		return []check{{name: "agents", run: func(context.Context) Finding {
			return found(Skipped, "No agent that takes Writ's hooks was found, so no hook was checked.").fixedBy("Install one, and then its hooks.", "writ init")
		}}}
	}
	return checks
}

// hookOf is Writ's hook in one agent.
type hookOf struct {
	setup.Target
	hook setup.Hook
}

func (h hookOf) install() string { return "writ init --agent " + h.Agent }

func (h hookOf) isInstalled(context.Context) Finding {
	where, _, err := h.Installed(h.hook)
	if where == "" && err == nil {
		_, err = h.Install(h.hook) // only a plan, which shows whether the fix would work
	}
	switch {
	case err != nil:
		return found(Fail, "%s runs without Writ: %v", h.Title(), err).fixedBy("Correct the file, and then put the hooks in.", h.install())
	case where == "":
		return found(Fail, "%s runs without Writ, as %s does not have the hooks.", h.Title(), h.File).fixedBy("Put them in.", h.install())
	default:
		return found(Pass, "The hooks are in %s.", where)
	}
}

func (h hookOf) isCurrent(context.Context) Finding {
	where, current, _ := h.Installed(h.hook)
	if current {
		return found(Pass, "Each event calls %s.", strings.Join(h.hook, " "))
	}
	stale := found(Fail, "The hooks in %s lack an event, were edited, or name another program than %s.", where, h.hook[0])
	if where != h.File {
		return stale.fixedBy("Put them in again, as the administrator.", h.install()+" --managed")
	}
	return stale.fixedBy("Put them in again.", h.install())
}

func (h hookOf) isEnabled(ctx context.Context) Finding {
	var findings []Finding
	for _, obstacle := range h.Obstacles(ctx, h.hook) {
		status := Fail
		if obstacle.Unsure {
			status = Warn
		}
		findings = append(findings, found(status, "%s", obstacle.Problem).fixedBy(obstacle.Fix, ""))
	}
	return together(found(Pass, "No setting that Writ knows switches them off or leaves them untrusted, in this folder."), findings)
}

func (h hookOf) fires(ctx context.Context) Finding {
	if err := h.Probe(ctx, h.hook); err != nil {
		return found(Fail, "The test call failed: %v", err).fixedBy("Put the hooks in again.", h.install())
	}
	return found(Pass, "The hook's command denied a test call.")
}

// wasHeard is the only evidence that the agent itself calls the hook.
func (e *exam) wasHeard(t setup.Target) Finding {
	heard, err := e.heard()
	if err != nil {
		return e.unreadableLedger(err)
	}
	last, ever := heard[t.Agent]
	if !ever {
		return found(Warn, "The ledger has never heard from %s itself. A test call shows only that the command works.", t.Title()).
			fixedBy("Restart it, have it make one tool call, and run the doctor again.", "")
	}
	return found(Pass, "The ledger last heard from %s at %s.", t.Title(), last.Format("2006-01-02 15:04 MST"))
}

// lastHeard goes from run to run by the index, and so reads few of the records.
func (e *exam) lastHeard() (map[string]time.Time, error) {
	db, _ := e.ledger()
	heard := map[string]time.Time{}
	return heard, ledger.Each(db, func(row ledger.Row) error {
		var name string
		var at time.Time
		err := row.Scan(&name, (*ledger.Micros)(&at))
		heard[name] = at
		return err
	}, `SELECT agent, max(time) FROM (SELECT
		(SELECT body ->> 'agent' FROM records WHERE run = runs.run AND +type = 'run' ORDER BY idx LIMIT 1) AS agent,
		(SELECT time FROM records WHERE run = runs.run AND +type IN ('run', 'decision', 'result', 'stop') ORDER BY idx DESC LIMIT 1) AS time
		FROM runs WHERE run != ?) WHERE agent IS NOT NULL GROUP BY agent`, setup.ProbeRun)
}
