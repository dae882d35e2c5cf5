package authority

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// Install puts in force the commission that answers the waiting request, and returns its record.
func (i *Instance) Install(file []byte) (CommissionRecord, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.install(file)
}

func (i *Instance) install(file []byte) (record CommissionRecord, err error) {
	line, err := format.Tidy(file)
	if err != nil {
		return record, fmt.Errorf("not a commission: %w", err)
	}
	c, err := CheckCommission(line)
	if err != nil {
		return record, refuse("the file is refused: %v", err)
	}
	previous := i.standing.Load()
	if err := i.expects(c, previous); err != nil {
		return record, err
	}
	next, err := i.standUnder(c)
	if err != nil {
		return record, err
	} else if next.key.private == nil {
		return record, Refusal(next.hold.Error())
	}
	record = CommissionRecord{Commission: c.ID, Serial: c.Serial, Changes: changes(previous.commission, &c.Commission)}
	err = i.Ledger.Write(func(tx *ledger.Tx) (err error) {
		if tx.Relicense(nil); !i.announced {
			err = i.announce(tx)
		}
		err = errors.Join(err, record.write(tx, line))
		if tx.Relicense(next.admit); err == nil && c.Lost != nil {
			err = i.AfterLoss(tx)
		}
		return err
	})
	if err != nil {
		return record, err
	}
	i.standing.Store(next)
	i.announced, i.signed = true, format.Head{}
	record.NewAnchor, err = i.settle(c)
	if err = errors.Join(err, i.checkpoint()); err != nil {
		err = fmt.Errorf("commission %d is in force, but the files beside the ledger are not yet up to date, which the daemon tries again: %w", c.Serial, err)
	}
	return record, err
}

// settle brings the keyring in line with a commission that the ledger has.
func (i *Instance) settle(c *format.Signed) (newAnchor bool, err error) {
	if err = i.Keyring.keepOnly(i.Ledger, &c.Commission); err == nil {
		newAnchor, err = i.Keyring.remember(i.Ledger, &c.Commission)
	}
	i.unsettled = err != nil
	return newAnchor, err
}

func (r CommissionRecord) write(tx *ledger.Tx, line []byte) error {
	_, err := tx.Append(r)
	return errors.Join(err, tx.Exec("INSERT INTO commissions VALUES (?, ?)", r.Serial, line))
}

// expects refuses any commission but the one that was asked for, however well it is signed.
func (i *Instance) expects(c *format.Signed, s *standing) error {
	if s.isDamaged() {
		return Refusal(s.hold.Error())
	} else if s.commission != nil && s.commission.ID == c.ID {
		return refuse("that commission is in force already")
	}
	request, err := i.Keyring.waiting()
	if err != nil {
		return err
	} else if request == nil {
		return refuse("no request is waiting for a commission")
	}
	asked := request.Commission
	if asked.Custody, asked.NotBefore, asked.NotAfter = c.Custody, c.NotBefore, c.NotAfter; request.NewRoot {
		asked.Root = c.Root
	}
	anchor, anchorErr := Anchor(i.Ledger)
	reached, err := i.Ledger.Reaches(c.Head)
	switch {
	case anchorErr != nil || err != nil:
		return errors.Join(anchorErr, err)
	case !bytes.Equal(asked.Key, c.Key):
		return refuse("the commission does not answer the last request that was made here, as it names the key %.16s: if no request of yours did, the root has signed for someone else, and should be replaced", c.Key.ID())
	case !bytes.Equal(format.Encode(asked), format.Encode(c.Commission)):
		return refuse("the commission does not answer the last request that was made here")
	case !c.Follows(s.commission) || !reached || !sameLoss(c.Lost, s.lost):
		return refuse("the ledger has changed since the request was made: make another")
	case slices.ContainsFunc(slices.Concat(anchor.Revoked, c.Revokes), withdraws(c.Root.ID())):
		return refuse("the root %.16s is revoked", c.Root.ID())
	case !c.Covers(format.TimeOf(i.Now())):
		return refuse("%s: check the clocks of both machines", holdForTime(&c.Commission).Why)
	}
	return nil
}

func sameLoss(a, b *format.Loss) bool { return a == b || a != nil && b != nil && *a == *b }

// changes says in words how a commission differs from the one before, which may be nil.
func changes(before *format.Signed, c *format.Commission) (words []string) {
	note := func(changed bool, form string, args ...any) {
		if changed {
			words = append(words, fmt.Sprintf(form, args...))
		}
	}
	first := before == nil
	note(first || before.Root.ID() != c.Root.ID(), "root %.16s, in %s custody", c.Root.ID(), c.Custody)
	note(first || !bytes.Equal(before.Key, c.Key), "key %.16s", c.Key.ID())
	note(first || !maps.Equal(before.Code, c.Code), "code %.16s, of %s %s", c.Code[format.ProductName], c.Product.Name, c.Product.Version)
	for _, revocation := range c.Revokes {
		note(true, "revokes %.16s", revocation.Key)
	}
	if c.Lost != nil {
		note(true, "admits the loss of a ledger of %d records", c.Lost.Size)
	}
	note(true, "valid until %.10s", c.NotAfter)
	return words
}
