//go:build unix

package faults_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/host/git"
)

// The nth telling of the story fails the nth commit of each step. Each step is then tried again, as an agent or an operator would.
func TestEachCommitOfAStoryFails(t *testing.T) {
	for way, saves := range map[string]bool{"lost": false, "saved but reported failed": true} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, saves)
			faults := map[string]int{}
			for n := 1; newStory(m, n).tell(faults); n++ {
				m.verifies()
			}
			t.Log(faults)
			for _, step := range (&story{}).steps() {
				if faults[step.name] == 0 {
					t.Errorf("no commit of %q failed", step.name)
				}
			}
		})
	}
}

type story struct {
	*machine
	n         int
	workspace string
	calls     int
	request   string // the last one that held the command
	edited    string // the id of the edit's step
}

type step struct {
	name string
	take func() error
}

func (s *story) steps() []step {
	return []step{
		{"read", s.read}, {"request", s.ask}, {"approve", s.approve}, {"use and execute", s.execute}, {"edit", s.edit}, {"undo", s.undo},
		{"checkpoint", s.checkpoint}, {"propose", s.propose}, {"fix the plan", s.fixPlan}, {"gate", s.check}, {"complete", s.complete},
		{"stop", func() error { return s.EndTurn(s.run()) }},
	}
}

func newStory(m *machine, n int) *story {
	s := &story{machine: m, n: n, workspace: filepath.Join(m.scene.Home, fmt.Sprint("story", n))}
	guardtest.WriteFile(m.t, s.path("src/app"), "before")
	m.must(git.Init(s.workspace))
	return s
}

func (s *story) tell(faults map[string]int) (anyFailed bool) {
	for _, step := range s.steps() {
		var err error
		take := func() {
			err = step.take()
			_, _ = s.Journal.History(s.workspace) // which waits for what is recorded in the background
		}
		failed := s.store.failing(s.n, take)
		if failed {
			anyFailed = true
			faults[step.name]++
			if stuck := s.Ledger.Err() != nil; stuck != s.store.saves {
				s.t.Fatalf("after commit %d of %q, the ledger's error is %v", s.n, step.name, s.Ledger.Err())
			}
			s.keepHouse()
			s.memoryIsInStep()
		}
		if errors.Is(err, errFault) {
			take()
		}
		if err != nil {
			s.t.Fatalf("with commit %d failing, %q cannot go on: %v", s.n, step.name, err)
		}
	}
	return anyFailed
}

func (s *story) memoryIsInStep() {
	remembered, err := s.gate.Governing(s.workspace)
	stored, storedErr := outcome.Governing(s.Ledger, s.workspace)
	s.must(errors.Join(err, storedErr, s.Ledger.Scrub(s.t.Context())))
	if (remembered == nil) != (stored == nil) || (s.KnownWorkspace(s.run()) != "") != (s.count("type = 'run' AND run = ?", s.run()) == 1) {
		s.t.Fatalf("the outcome or the run that is remembered is not the one that is stored: %v, %v", remembered, stored)
	}
}

func (s *story) run() string             { return fmt.Sprint("run-", s.n) }
func (s *story) path(name string) string { return filepath.Join(s.workspace, name) }

func (s *story) text(name string) string {
	text, _ := os.ReadFile(s.path(name))
	return string(text)
}

func (s *story) git(args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.workspace, []string{"HOME=" + s.scene.Home}
	out, err := cmd.Output()
	s.must(err)
	return string(out)
}

// decide checks that a verdict which the agent hears is in the ledger.
func (s *story) decide(tool string, op action.Op, argv []string) (guard.Ruling, error) {
	s.calls++
	ruling, err := s.Decide(s.t.Context(), guard.Call{
		Run: guard.Run{ID: s.run(), Agent: "claude", Origin: s.workspace}, ID: fmt.Sprint("call-", s.calls), Env: s.scene.Env, Argv: argv,
		Action: action.Action{Agent: "claude", Tool: tool, Dir: s.workspace, Input: []byte("{}"), Op: op},
	}, func() {})
	if err == nil && s.count("type = 'decision' AND run = ? AND body ->> 'call' = ?", s.run(), ruling.Call) != 1 {
		s.t.Fatalf("the verdict on %s has no record", ruling.Summary)
	}
	return ruling, err
}

func (s *story) finish(ruling guard.Ruling) error {
	_, err := s.Finish(guard.ResultRecord{Run: ruling.Run, Call: ruling.Call})
	return err
}

func (s *story) read() error {
	ruling, err := s.decide("Bash", action.Shell{Command: "ls"}, nil)
	if err != nil {
		return err
	}
	return s.finish(ruling)
}

// marking leaves a mark for each time that it runs.
var marking = []string{"sh", "-c", "printf x >> src/marks"}

func (s *story) tryCommand() (guard.Ruling, error) {
	ruling, err := s.decide("Bash", action.Shell{Command: "sh -c 'printf x >> src/marks'"}, marking)
	if err == nil && ruling.Route == guard.Queued {
		s.request = ruling.Request
	}
	return ruling, err
}

func (s *story) ask() error {
	ruling, err := s.tryCommand()
	if err == nil && ruling.Route != guard.Queued {
		return fmt.Errorf("the command is not held, and gets %s by the route %q", ruling.Verdict, ruling.Route)
	}
	return err
}

func (s *story) approve() error {
	if _, err := s.Answer(approval.Answer{ID: s.request, Choice: approval.Once}); !errors.Is(err, approval.ErrAnswered) {
		return err
	}
	return nil
}

func (s *story) execute() error {
	ruling, err := s.tryCommand()
	if err != nil {
		return err
	} else if !ruling.Permits() {
		// The grant went on a try that failed, so the operator is asked again.
		if err := s.approve(); err != nil {
			return err
		}
		return s.execute()
	}
	launch := guard.Launch{Ticket: ruling.Ticket, Dir: s.workspace, Argv: marking, Env: []string{"PATH=" + s.scene.Env["PATH"]}}
	execution, err := s.Start(launch)
	if err == nil {
		_, err = execution.Wait()
	}
	if _, again := s.Start(launch); !errors.Is(again, guard.ErrNoTicket) {
		s.t.Fatalf("a ticket's second use gives %v", again)
	}
	recorded := func(kind string) int { return s.count("type = ? AND run = ?", kind, s.run()) }
	if marks := len(s.text("src/marks")); err == nil && marks == 0 || marks > recorded("execution") || recorded("execution") > recorded("use") || recorded("use") > recorded("answer") {
		s.t.Fatalf("%d marks for %d executions, %d uses and %d answers", marks, recorded("execution"), recorded("use"), recorded("answer"))
	}
	if err != nil {
		return err
	}
	return s.ask()
}

func (s *story) edit() error {
	change := action.Change{Path: s.path("src/app"), Rewrite: func(string) (string, bool) { return "after", true }}
	if s.text("src/app") == "after" {
		return nil // only its result was not recorded
	}
	ruling, err := s.decide("Write", action.ChangeFiles{Changes: []action.Change{change}}, nil)
	if err != nil {
		return err
	} else if !ruling.Permits() {
		return fmt.Errorf("the edit gets %s", ruling.Verdict)
	}
	s.must(s.Ledger.Row("SELECT id FROM steps WHERE run = ? AND call = ?", ruling.Run, ruling.Call).Scan(&s.edited))
	guardtest.WriteFile(s.t, s.path("src/app"), "after")
	return s.finish(ruling)
}

func (s *story) undo() error {
	if s.text("src/app") == "before" {
		return nil // only its end was not recorded
	}
	request := undo.Request{Workspace: s.workspace, ID: s.edited}
	plan, err := s.Journal.Preview(request)
	if err != nil {
		return err
	}
	// Where the edit's end was lost, nothing shows whose the change is, and the operator must say so.
	request.Digest, request.Force = plan.Digest, plan.Steps[0].Unfinished
	if _, err = s.Journal.Undo(request); err == nil && s.text("src/app") != "before" {
		return errors.New("the edit is not undone")
	}
	if s.text("src/app") == "before" && s.count("type = 'undo' AND body ->> 'workspace' = ?", s.workspace) == 0 {
		s.t.Fatal("an undo has no record")
	}
	return err
}

func (s *story) checkpoint() error {
	_, err := s.instance.Issue("")
	if err != nil {
		return err
	}
	return s.instance.Tend()
}

func (s *story) asOperator() gate.Errand {
	return gate.Errand{Workspace: s.workspace, ID: "mark", Operator: true, Env: []string{"PATH=" + s.scene.Env["PATH"]}}
}

// stage returns the outcome's state, which an operator would look at before trying again.
func (s *story) stage() outcome.State {
	o, err := outcome.Find(s.Ledger, s.workspace, "mark")
	s.must(err)
	return o.State
}

func (s *story) propose() error {
	const plan = "{id: mark, goal: There is a mark., scope: [src/**], checks: [{name: marked, run: grep -q x src/marks}]}"
	_, err := s.gate.Propose(s.t.Context(), gate.Proposal{Errand: s.asOperator(), Content: []byte(plan)})
	return err
}

func (s *story) fixPlan() (err error) {
	if s.stage() != outcome.Approved {
		_, err = s.gate.Approve(s.t.Context(), gate.Approval{Errand: s.asOperator()})
	}
	return err
}

func (s *story) check() error {
	report, err := s.gate.Check(s.t.Context(), gate.Checking{Errand: s.asOperator(), Uncontained: true})
	if err == nil && !report.Clear {
		return fmt.Errorf("the gate is not clear: %+v", report)
	}
	return err
}

func (s *story) complete() error {
	done := s.stage() == outcome.Completed
	if !done && s.git("for-each-ref", gate.CanonicalRefs) != "" {
		s.t.Fatal("git has a completion that the ledger lacks")
	}
	_, err := s.gate.Complete(s.t.Context(), s.asOperator())
	if _, refused := errors.AsType[gate.Refusal](err); err != nil && (!done || !refused) {
		return err
	}
	if s.count("type = 'completion' AND outcome = ?", outcome.Key(s.workspace, "mark")) != 1 || s.git("for-each-ref", gate.CanonicalRefs) == "" {
		return errors.New("it is not completed exactly once, in the ledger and in git")
	}
	return nil
}
