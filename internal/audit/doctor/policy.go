package doctor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
)

func (e *exam) configParses(context.Context) Finding {
	c, err := config.Load(e.Dirs.ConfigFile())
	if err != nil {
		return found(Fail, "Every tool call is denied: %v", err).fixedBy("Correct the file. Without it, the defaults apply.", "")
	}
	return found(Pass, "The profile is %s.", c.Profile)
}

// rules returns those in force in this folder, and what its repository offers. With no state, nothing is trusted.
func (e *exam) rules(state ledger.State) (rules guard.Rules, offered []policy.Source, err error) {
	assessor := &guard.Assessor{Dirs: e.Dirs, Now: time.Now, State: state}
	workspace := assessor.WorkspaceOf(e.Machine.Dir)
	offered, _, offerErr := guard.Offered(workspace)
	rules, err = assessor.Rules(workspace)
	return rules, offered, cmp.Or(err, offerErr)
}

func (e *exam) policyCompiles(context.Context) Finding {
	const fix = "Correct the file, or move it away. `writ policy lint` checks it."
	rules, offered, err := e.rules(nil)
	if err != nil {
		return found(Fail, "Every tool call here is denied: %v", err).fixedBy(fix, "")
	}
	if err := guard.Lint(offered); err != nil {
		return found(Fail, "%v", err).fixedBy(fix, "")
	}
	return found(Pass, "The %d rules for this folder compile.", len(rules.Rules))
}

func (e *exam) repositoryIsTrusted(context.Context) Finding {
	db, _ := e.ledger()
	rules, offered, err := e.rules(db)
	if err != nil {
		return e.unreadableLedger(err)
	}
	isNeeds := func(s policy.Source) bool { return s.Layer == policy.Needs }
	idle := slices.ContainsFunc(offered, isNeeds) && (rules.Charter.Policy != nil || !slices.ContainsFunc(rules.Sources, isNeeds))
	for _, rule := range rules.Rules {
		idle = idle || !rule.InForce
	}
	switch {
	case rules.Charter.Policy != nil && idle:
		return found(Warn, "Your permits, or this repository's permits or needs, do nothing under the team's policy.").
			fixedBy("Take them out, or ask whoever signs that policy to add them to it.", "")
	case idle:
		return found(Warn, "This repository's permits and needs do nothing, as they are not trusted as they now are.").
			fixedBy("Read them, and trust them if you agree.", "writ policy trust")
	case offered == nil:
		return found(Pass, "This folder has no rules of its own.")
	}
	return found(Pass, "This repository's rules are all in force.")
}
