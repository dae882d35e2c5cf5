package daemon

import (
	"context"
	"net/http"

	"github.com/writ/writ/internal/guard/undo"
)

func (s *server) handleUndo(mux *http.ServeMux) {
	journal := s.guard.Journal
	placed := func(r undo.Request) undo.Request {
		r.Workspace = s.guard.WorkspaceOf(r.Workspace)
		return r
	}
	handle(mux, "undo/history", func(r undo.Request) ([]*undo.Step, error) { return journal.History(placed(r).Workspace) })
	handle(mux, "undo/preview", func(r undo.Request) (*undo.Plan, error) { return journal.Preview(placed(r)) })
	handle(mux, "undo", func(r undo.Request) (undo.Result, error) { return journal.Undo(placed(r)) })
}

// History returns the changes that can be undone in the workspace around dir, newest first.
func (c Client) History(ctx context.Context, dir string) ([]*undo.Step, error) {
	return call[[]*undo.Step](ctx, c, "undo/history", undo.Request{Workspace: dir})
}

// PreviewUndo returns what an undo would do. Any folder can stand for its workspace.
func (c Client) PreviewUndo(ctx context.Context, r undo.Request) (*undo.Plan, error) {
	return call[*undo.Plan](ctx, c, "undo/preview", r)
}

// Undo carries out the plan whose digest the request has.
func (c Client) Undo(ctx context.Context, r undo.Request) (undo.Result, error) {
	return call[undo.Result](ctx, c, "undo", r)
}
