package device

import (
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"sync"
	"time"
)

const (
	// CodeLifetime is how long a one-time code lasts.
	CodeLifetime = 2 * time.Minute
	// MaxAttempts is how many wrong codes end every invitation of their kind.
	MaxAttempts = 5
)

// An Invitation lets one device in, once.
type Invitation struct {
	Kind    Kind
	Name    string // for the device, if the operator chose one
	Code    string
	Expires time.Time

	wrong  int
	peeked bool
}

// Invitations live in memory, so a restart can lose one and never bring one back. The zero value is ready.
type Invitations struct {
	mu   sync.Mutex
	open []Invitation
}

// Make returns a new invitation.
func (in *Invitations) Make(kind Kind, name string, now time.Time) Invitation {
	in.mu.Lock()
	defer in.mu.Unlock()
	invitation := Invitation{Kind: kind, Name: name, Code: rand.Text(), Expires: now.Add(CodeLifetime)}
	in.open = append(in.live(now), invitation)
	return invitation
}

// Take uses up the invitation with a code.
func (in *Invitations) Take(kind Kind, code string, now time.Time) (Invitation, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if i := in.find(kind, code, now); i >= 0 {
		open := in.open[i]
		in.open = slices.Delete(in.open, i, i+1)
		return open, true
	}
	for i := range in.open {
		if in.open[i].Kind == kind {
			in.open[i].wrong++
		}
	}
	return Invitation{}, false
}

// Peek finds the invitation with a code, once, and leaves it open.
func (in *Invitations) Peek(kind Kind, code string, now time.Time) (Invitation, bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if i := in.find(kind, code, now); i >= 0 && !in.open[i].peeked {
		in.open[i].peeked = true
		return in.open[i], true
	}
	return Invitation{}, false
}

func (in *Invitations) find(kind Kind, code string, now time.Time) int {
	in.open = in.live(now)
	return slices.IndexFunc(in.open, func(open Invitation) bool {
		return open.Kind == kind && subtle.ConstantTimeCompare([]byte(open.Code), []byte(code)) == 1
	})
}

// Any reports whether one of a kind is open.
func (in *Invitations) Any(kind Kind, now time.Time) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.open = in.live(now)
	return slices.ContainsFunc(in.open, func(open Invitation) bool { return open.Kind == kind })
}

func (in *Invitations) live(now time.Time) []Invitation {
	return slices.DeleteFunc(in.open, func(open Invitation) bool { return !now.Before(open.Expires) || open.wrong >= MaxAttempts })
}
