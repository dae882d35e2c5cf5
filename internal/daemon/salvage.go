package daemon

import (
	"context"
	"errors"

	"github.com/writ/writ/internal/evidence/salvage"
)

// stopAttempts allows for hooks that start a daemon as soon as one has stopped.
const stopAttempts = 10

// Salvage sets a damaged ledger aside. It takes the daemon's place meanwhile, since none may be able to start.
func (c Client) Salvage(ctx context.Context, archiveLost bool) (salvage.Result, error) {
	damage, err := salvage.Diagnose(ctx, c.Dirs)
	if err != nil {
		return salvage.Result{}, err
	}
	running, err := OwnIdentity()
	if err != nil {
		return salvage.Result{}, err
	}
	for range stopAttempts {
		if _, err := c.Stop(ctx); err != nil {
			return salvage.Result{}, err
		}
		if lock, err := claim(ctx, c.Dirs); err != nil {
			return salvage.Result{}, err
		} else if lock != nil {
			defer lock.Close()
			result, err := salvage.SetAside(c.Dirs, salvage.Options{Running: running, ArchiveLost: archiveLost})
			result.Damage = damage
			return result, err
		}
	}
	return salvage.Result{}, errors.New("the daemon keeps starting again: pause your agents, and try again")
}
