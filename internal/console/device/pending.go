package device

import (
	"slices"
	"time"
)

// Pending returns the newest open invitation of a kind, so that whoever shows its code need keep no copy.
func (in *Invitations) Pending(kind Kind, now time.Time) (Invitation, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.open = in.live(now)
	for _, open := range slices.Backward(in.open) {
		if open.Kind == kind {
			return open, true
		}
	}
	return Invitation{}, false
}

// Withdraw ends every invitation of a kind.
func (in *Invitations) Withdraw(kind Kind) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.open = slices.DeleteFunc(in.open, func(open Invitation) bool { return open.Kind == kind })
}
