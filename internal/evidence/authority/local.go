package authority

import (
	"errors"
	"os"
	"time"

	"github.com/writ/writ/verify/format"
)

// Found gives a ledger that has had no commission its first, from a new root in a plain file.
func (i *Instance) Found() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.Commission() != nil {
		return nil
	}
	if _, err := os.Stat(i.Keyring.RequestFile()); err == nil {
		return refuse("the first commission was asked for and has not come: `writ authority install FILE` takes it, and `writ authority renew` asks again")
	}
	return i.commissionLocally(DefaultValidity)
}

// CommissionBy takes all three steps of a change, with a root that is at hand.
func (i *Instance) CommissionBy(root *Root, change Change, terms Terms) error {
	request, err := i.Draft(change)
	if err != nil {
		return err
	}
	line, err := root.Sign(request, terms)
	if err == nil {
		_, err = i.Install(line)
	}
	return err
}

// renewalRetry spaces the attempts at a renewal that fails.
const renewalRetry = time.Minute

// renewIfDue extends, with no other change, a commission that is half spent, if that needs no person.
func (i *Instance) renewIfDue() error {
	s, now := i.standing.Load(), i.Now()
	if !s.signs() || s.commission.Custody != format.File || now.Before(i.nextRenewing) && i.nextRenewing.Sub(now) <= renewalRetry {
		return nil
	}
	from, fromErr := time.Parse(format.TimeLayout, string(s.commission.NotBefore))
	until, untilErr := time.Parse(format.TimeLayout, string(s.commission.NotAfter))
	validity := until.Sub(from) - clockAllowance
	if err := errors.Join(fromErr, untilErr); err != nil || now.After(from) && until.Sub(now) > validity/2 {
		return err
	}
	// A request that is away with an offline root must still find its place.
	if _, err := os.Stat(i.Keyring.RequestFile()); err == nil && s.commission.Covers(format.TimeOf(now.Add(validity/10))) && now.After(from) {
		return nil
	}
	err := i.commissionLocally(validity)
	if err != nil {
		i.nextRenewing = now.Add(renewalRetry)
	}
	return err
}

func (i *Instance) commissionLocally(validity time.Duration) error {
	request, err := i.draft(Change{Identity: i.Identity})
	if err != nil {
		return err
	}
	line, err := i.Keyring.Sign(request, Terms{Now: i.Now(), Validity: validity}, func() (string, error) { return "", ErrPassphrase })
	if err == nil {
		_, err = i.install(line)
	}
	if err != nil {
		_ = os.Remove(i.Keyring.RequestFile()) // nobody else will answer it
	}
	return err
}
