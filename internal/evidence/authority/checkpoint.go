package authority

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// Tend does the instance's background work: it signs a checkpoint if the ledger has grown, and renews a commission that is due.
func (i *Instance) Tend() (err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.unsettled {
		_, err = i.settle(i.Commission())
	}
	return errors.Join(err, i.renewIfDue(), i.checkpoint())
}

// Checkpoint signs the ledger as it stands, if it has grown and the instance may.
func (i *Instance) Checkpoint() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.checkpoint()
}

func (i *Instance) checkpoint() error {
	s := i.standing.Load()
	if !s.signs() || !s.commission.Covers(format.TimeOf(i.Now())) {
		return nil
	}
	if size, err := ledger.Size(i.Ledger); err != nil || size == i.signed.Size {
		return err
	}
	head, err := i.syncedHead()
	if err != nil {
		return err
	}
	_, err = i.sign(s, s.describe(head, format.TimeOf(i.Now())))
	return err
}

// syncedHead returns a head that no loss of power can take back.
func (i *Instance) syncedHead() (format.Head, error) {
	head, err := i.Ledger.Head()
	return head, errors.Join(err, i.Ledger.Sync())
}

func (s *standing) describe(head format.Head, now format.Time) format.Checkpoint {
	return format.Checkpoint{Commission: s.commission.ID, Ledger: s.commission.Ledger, Head: head, Time: now}
}

// sign also keeps the checkpoint, before anyone else can have it.
func (i *Instance) sign(s *standing, c format.Checkpoint) (verify.SignedCheckpoint, error) {
	signed := s.key.signCheckpoint(c)
	err := writeFile(i.Keyring.CheckpointFile(), signed.File())
	if err == nil {
		i.signed = c.Head
	}
	return signed, err
}

// Vouch signs the ledger as it stood at a size that it has reached, for a hub to witness.
func (i *Instance) Vouch(size uint64) (verify.SignedCheckpoint, error) {
	s, now := i.standing.Load(), format.TimeOf(i.Now())
	if _, err := s.admit(now); err != nil || s.commission == nil {
		return verify.SignedCheckpoint{}, cmp.Or(err, refuse("the ledger has no commission"))
	}
	head, err := i.Ledger.HeadAt(size)
	if err = errors.Join(err, i.Ledger.Sync()); err != nil {
		return verify.SignedCheckpoint{}, err
	}
	return s.key.signCheckpoint(s.describe(head, now)), nil
}

func (k mldsaKey) signCheckpoint(c format.Checkpoint) verify.SignedCheckpoint {
	return verify.SignedCheckpoint{Checkpoint: c, Signature: k.sign(format.CheckpointLabel, c)}
}

// An Issue is a checkpoint that was handed out.
type Issue struct {
	verify.SignedCheckpoint
	Serial uint64 // of its commission

	key mldsaKey
}

// Issue records and signs a checkpoint for someone else to hold, alone or in a package of this scope.
func (i *Instance) Issue(scope string) (Issue, error) {
	if err := i.Found(); err != nil {
		return Issue{}, err
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	s := i.standing.Load()
	var c format.Checkpoint
	err := i.Ledger.Write(func(tx *ledger.Tx) error {
		if _, err := tx.Append(CheckpointRecord{Scope: scope}); err != nil {
			return err
		}
		head, err := tx.Head()
		c = s.describe(head, format.TimeOf(tx.Now))
		return errors.Join(err, tx.Exec("INSERT INTO issued VALUES (?, ?, ?)", c.Size, string(c.ID()), s.commission.Serial))
	})
	if err != nil {
		return Issue{}, err
	}
	signed, err := i.sign(s, c)
	return Issue{signed, s.commission.Serial, s.key}, err
}

// ClaimLine signs a claim with the checkpoint's key.
func (i Issue) ClaimLine(claim format.Claim) []byte {
	return format.Line(format.ClaimTag, claim, i.key.sign(format.ClaimLabel, claim))
}

// LastCheckpoint returns the newest that was signed here, or nil.
func (k Keyring) LastCheckpoint() (*verify.SignedCheckpoint, error) {
	file, err := os.Open(k.CheckpointFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	last, err := verify.ReadCheckpoint(file)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, so a rollback would not show: put a checkpoint that you kept in its place, or move it away", k.CheckpointFile())
	}
	return last, nil
}

// findLoss compares the ledger with its last checkpoint.
func (i *Instance) findLoss(current *format.Signed) (*format.Loss, *Hold, error) {
	last, err := i.Keyring.LastCheckpoint()
	if err != nil {
		return nil, nil, err
	} else if last == nil {
		lost, hold := i.Keyring.findLostCommission(current)
		return lost, hold, nil
	}
	if reached, err := i.Ledger.Reaches(last.Head); reached || err != nil {
		return nil, nil, err
	}
	// A crash can come between admitting a loss and signing the next checkpoint.
	lost := &format.Loss{Ledger: last.Ledger, Head: last.Head}
	if current != nil && sameLoss(current.Lost, lost) {
		return nil, nil, nil
	}
	size, err := ledger.Size(i.Ledger)
	return lost, holdForLoss(size, last.Checkpoint), err
}

// findLostCommission is the weaker witness that is left when the checkpoint is gone as well.
func (k Keyring) findLostCommission(current *format.Signed) (*format.Loss, *Hold) {
	kept, _ := k.recall()
	if kept == nil {
		return nil, nil
	}
	lost := &format.Loss{Ledger: kept.Commission.Ledger, Head: kept.Commission.Head}
	if current != nil && (current.Serial >= kept.Commission.Serial || sameLoss(current.Lost, lost)) {
		return nil, nil
	}
	return lost, &Hold{LostRecords, fmt.Sprintf("the ledger lacks commission %d, and its last checkpoint is gone", kept.Commission.Serial), afterLoss}
}
