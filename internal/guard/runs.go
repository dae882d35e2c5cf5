package guard

import (
	"database/sql"
	"errors"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
)

// A Run is one conversation of an agent.
type Run struct {
	ID       string
	Agent    string
	Origin   string // the folder in which it began, as far as the agent now says
	Starting bool   // the agent says that it begins now
}

// Begin returns a run's workspace. The first sight of the run fixes it for good.
func (g *Guard) Begin(run Run) (workspace string, err error) {
	if workspace, ok := g.workspaces.get(run.ID); ok {
		return workspace, nil
	}
	found := g.WorkspaceOf(run.Origin)
	err = g.Ledger.Write(func(tx *ledger.Tx) error {
		err := tx.Row("SELECT workspace FROM runs WHERE run = ?", run.ID).Scan(&workspace)
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		workspace = found
		_, err = tx.Append(RunRecord{Run: run.ID, Agent: run.Agent, Workspace: workspace, Joined: !run.Starting})
		return errors.Join(err, tx.Exec("INSERT INTO runs VALUES (?, ?)", run.ID, workspace))
	})
	if err == nil {
		g.workspaces.put(run.ID, workspace)
	}
	return workspace, err
}

// KnownWorkspace returns a run's workspace, or "" if the run has not been seen.
func (g *Guard) KnownWorkspace(run string) string {
	workspace, known := g.workspaces.get(run)
	if !known {
		_ = g.Ledger.Row("SELECT workspace FROM runs WHERE run = ?", run).Scan(&workspace)
	}
	return workspace
}

// Finish records how a call ended. It returns the answers that the operator has
// given since the run last heard any.
func (g *Guard) Finish(result ResultRecord) (news []*approval.Request, err error) {
	g.unlatch(result.Run, result.Call)
	g.dropHooked(result.Run, result.Call)
	if written, ok := g.writingTemp.take(callKey(result.Run, result.Call)); ok && result.Status != "failed" {
		g.handedOver.update(result.Run, func(earlier []string) []string { return append(earlier, written...) })
	}
	g.Journal.After(result.Run, result.Call)
	_, changes := g.inFlight.take(callKey(result.Run, result.Call))
	prompted := false
	err = g.Ledger.Write(func(tx *ledger.Tx) (err error) {
		if prompted, err = approval.AcceptPrompt(tx, result.Run, result.Call, ""); err != nil {
			return err
		}
		if err := tx.Record(result, !changes); err != nil {
			return err
		}
		untold, err := approval.Untold(tx, result.Run)
		for _, request := range untold {
			if request.Live(tx.Now) {
				news = append(news, request)
				err = errors.Join(err, request.Tell(tx))
			}
		}
		return err
	})
	if prompted {
		g.Desk.Announce()
	}
	return news, err
}

// EndTurn records that a run has stopped, and that its open prompts led to nothing.
func (g *Guard) EndTurn(run string) error {
	defer g.Desk.Announce()
	g.dropHooked(run, "")
	return g.Ledger.Write(func(tx *ledger.Tx) error {
		if err := approval.DeclinePrompts(tx, run); err != nil {
			return err
		}
		_, err := tx.Append(StopRecord{Run: run})
		return err
	})
}

func callKey(run, call string) string { return run + "\x00" + call }
