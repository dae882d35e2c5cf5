package daemon

import (
	"context"
	"errors"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/link"
)

// Left says how leaving went.
type Left struct {
	Untold string `json:"untold,omitempty"` // why the hub could not be told
}

// The operations on a team's statements and its hub.
var (
	// Adopt takes a statement's file. It reports false for one that was in force already.
	Adopt = register("team/adopt", operatorOnly, func(ctx context.Context, s *server, file []byte, _ caller) (bool, error) {
		statement, err := mandate.Parse(file)
		if err == nil {
			err = s.link.Adopt(ctx, statement)
		}
		if refusal, refused := errors.AsType[*mandate.Refusal](err); refused && refusal.Why == mandate.ErrAdopted.Error() {
			return false, nil
		}
		return err == nil, err
	})
	Survey = register("team/survey", operatorOnly, func(ctx context.Context, s *server, _ struct{}, _ caller) (mandate.Survey, error) {
		return s.link.Survey(ctx)
	})
	// JoinTeam gives a first exchange that fails as the status's fault, since the machine has joined all the same.
	JoinTeam = register("team/join", operatorOnly, func(ctx context.Context, s *server, invitation link.Invitation, from caller) (*link.Status, error) {
		if err := s.link.Join(ctx, invitation); err != nil {
			return nil, err
		}
		from.progress("Joined. Sending the ledger to the hub")
		_ = s.link.Sync(ctx)
		return s.link.Status()
	})
	SyncTeam = register("team/sync", operatorOnly, func(ctx context.Context, s *server, _ struct{}, _ caller) (*link.Status, error) {
		if err := s.link.Sync(ctx); err != nil {
			return nil, err
		}
		return s.link.Status()
	})
	LeaveTeam = register("team/leave", operatorOnly, func(ctx context.Context, s *server, _ struct{}, _ caller) (left Left, err error) {
		untold, err := s.link.Leave(ctx)
		if untold != nil {
			left.Untold = untold.Error()
		}
		return left, err
	})
)
