//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/box"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/verify/format"
)

// number stands for one that is new in each call, so that no two have the same paths or commands.
const number = "7654321"

// usualCalls are drawn with equal chances: half are file tools, and half are commands.
var usualCalls = []action.Op{
	action.ReadFile{Path: "src/file7654321.go"}, action.ReadFile{Path: "docs/page7654321.md"}, action.ReadFile{Path: "src/file7654321_test.go"},
	action.ListFiles{Path: "src/area7654321"}, action.ChangeFiles{Changes: []action.Change{{Path: "src/file7654321.go"}}},
	action.ChangeFiles{Changes: []action.Change{{Path: "src/new7654321.go"}}},
	action.Shell{Command: "go test ./src/area7654321/... 2>&1 | tail -20"}, action.Shell{Command: "sed -n 1,80p src/file7654321.go"},
	action.Shell{Command: "git status --short && git diff src/file7654321.go"}, action.Shell{Command: "python3 tools/check7654321.py > out.txt"},
	action.Shell{Command: "cat src/file7654321.go | grep -n Handler | head"}, action.Shell{Command: "curl -s https://example.com/7654321"},
}

// addRules gives the user the rules that as many answers of "always" would.
func (u *user) addRules(n int) {
	a := &guard.Assessor{Dirs: u.dirs, Now: time.Now}
	for i := range n {
		check(a.AddRule(must(a.RuleFor(u.project, nil, fmt.Sprint("make target", i)))))
	}
}

// fillLedger appends what the guard would for such calls, with its own verdicts, a thousand records to a run.
func (u *user) fillLedger(records int, tenant format.Name, now func() time.Time) {
	a := &guard.Assessor{Dirs: u.dirs, Now: time.Now, CheckBox: func() error { return nil }}
	var assessed []guard.Assessment
	for _, op := range usualCalls {
		tool := "Read"
		if _, isShell := op.(action.Shell); isShell {
			tool = "Bash"
		}
		assessed = append(assessed, a.Assess(guard.Proposal{Action: action.Action{Agent: "claude", Tool: tool, Dir: u.project, Op: op}, Workspace: u.project}))
	}
	l, rules, random := must(ledger.Open(u.dirs.Ledger(), now)), assessed[0].Rules, rand.New(rand.NewPCG(1, 2))
	for size := uint64(0); size < uint64(records); {
		check(l.Write(func(tx *ledger.Tx) error {
			tx.Relicense(func(format.Time) (format.Name, error) { return tenant, nil })
			add := func(fact ledger.Fact) { size = 1 + must(tx.AppendLazily(fact)) }
			if size == 0 {
				add(guard.PolicyRecord{Workspace: u.project, Digest: rules.Digest, Sources: rules.Sources})
			}
			run := canon.Digest("run", fmt.Append(nil, size))[:36]
			add(guard.RunRecord{Run: run, Agent: "claude", Workspace: u.project})
			for end := min(size+1000, uint64(records)); size < end; {
				u.addCall(add, run, size, &assessed[random.IntN(len(assessed))])
			}
			return tx.Exec("INSERT INTO runs VALUES (?, ?)", run, u.project)
		}))
	}
	check(l.Close())
}

func (u *user) addCall(add func(ledger.Fact), run string, n uint64, a *guard.Assessment) {
	hash := canon.Digest("call", fmt.Append(nil, n))
	call := hash[:30]
	decision := guard.DecisionRecord{Question: a.Question, Decision: a.Decision}
	for _, e := range a.Effects {
		decision.Summary = max(decision.Summary, e.Source, e.Target)
	}
	varied := strings.ReplaceAll(string(must(json.Marshal(decision))), number, fmt.Sprint(n))
	decision = guard.DecisionRecord{}
	check(json.Unmarshal([]byte(varied), &decision))
	decision.Run, decision.Call, decision.Dir, decision.ActionHash, decision.Policy = run, call, u.project, hash, a.Rules.Digest

	if a.Verdict == policy.Review {
		subject, expires := approval.Subject{Request: hash[:8], ActionHash: hash, Run: run}, string(format.TimeOf(time.Now().Add(time.Hour)))
		decision.Route, decision.Request = guard.Waiting, subject.Request
		add(decision)
		add(approval.RequestRecord{Subject: subject, Policy: a.Rules.Digest, Risk: a.Risk, Expires: expires})
		add(approval.AnswerRecord{Subject: subject, Answer: approval.Once, By: approval.ByOperator, Expires: expires})
		decision.Route = guard.Granted
		add(decision)
		add(approval.UseRecord{Subject: subject, Call: call, By: approval.ByOperator})
	} else {
		add(decision)
	}
	step, changes := undo.About{Step: hash[:10], Workspace: u.project, Run: run, Call: call}, !guard.OnlyReads(a.Effects)
	if changes {
		add(undo.SnapshotRecord{About: step, Scope: "workspace"})
	}
	if a.Shell {
		add(guard.ExecutionRecord{Run: run, Call: call, ActionHash: hash, Program: "/usr/bin/bash", Digest: hash, Boxed: a.Boxed})
		add(guard.ExitRecord{Run: run, Call: call, Box: &box.Rules{View: hash, Network: "none"}, DurationMS: 120})
	}
	if changes {
		add(undo.ChangeRecord{About: step, Paths: 1})
	}
	add(guard.ResultRecord{Run: run, Call: call, Status: "ok", DurationMS: 130})
}
