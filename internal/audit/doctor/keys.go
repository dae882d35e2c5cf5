package doctor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/verify/format"
)

func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (e *exam) isSetUp(context.Context) Finding {
	if absent(e.Dirs.Ledger()) && absent(e.Dirs.Key()) && absent(e.Dirs.Authority()) {
		return found(Fail, "There is no ledger and no key in %s.", e.Dirs.State).
			fixedBy("Set Writ up, or give this shell the WRIT_HOME that your agents have.", "writ init")
	}
	return found(Pass, "Writ's state is in %s.", e.Dirs.State)
}

// secretAt checks a key that the daemon makes if there is none. cost is what follows from a new one.
func (e *exam) secretAt(path, cost string) func(context.Context) Finding {
	return func(context.Context) Finding {
		_, err := keys.Read(path)
		switch {
		case err == nil:
			return found(Pass, "It is there, and of the right length.")
		case errors.Is(err, fs.ErrPermission):
			return closed(err)
		}
		command := restart.Command
		if !absent(path) {
			command += " && " + e.setAside(word(path))
		}
		return found(Fail, "%v", err).fixedBy("Put your copy back, or have a new one made. "+cost, command+" && writ status")
	}
}

func closed(err error) Finding {
	return found(Fail, "%v", err).fixedBy("Make the file readable by this user.", "")
}

func (e *exam) keyring() authority.Keyring { return authority.Keyring(e.Dirs.Authority()) }

func (e *exam) readCommissions() ([]format.Signed, error) {
	db, err := e.ledger()
	if err != nil {
		return nil, err
	}
	return authority.Commissions(db)
}

func (e *exam) commissionIsInForce(context.Context) Finding {
	all, err := e.readCommissions() // afresh, as the daemon's start may have renewed it
	switch {
	case err != nil:
		return e.damagedLedger(err)
	case len(all) == 0 && !absent(e.keyring().RequestFile()):
		return found(Fail, "Nothing is signed, as the first commission was asked for and has not come.").
			fixedBy("Sign the request with `writ root sign` where the root is, and bring the result to `writ authority install`.", "")
	case len(all) == 0 && (!absent(e.keyring().CheckpointFile()) || !absent(e.keyring().MemoryFile())):
		return found(Skipped, "Not checked, as ledger.checkpoint failed.")
	case len(all) == 0:
		return found(Fail, "There is none, so nothing is signed.").fixedBy("Make a root.", "writ init")
	}
	return validity(&all[len(all)-1].Commission, e.Now)
}

func validity(c *format.Commission, now time.Time) Finding {
	renew := holdCommands[authority.NotValid]
	switch {
	case !c.Covers(format.TimeOf(now)):
		return found(Fail, "It is valid only from %.10s to %.10s.", c.NotBefore, c.NotAfter).fixedBy("If the clock is right, renew it.", renew)
	case authority.NeedsReminder(c.Custody, c.NotAfter, now):
		return found(Warn, "It ends on %.10s, and every call is refused from then.", c.NotAfter).fixedBy("Renew it.", renew)
	}
	return found(Pass, "Commission %d is valid until %.10s.", c.Serial, c.NotAfter)
}

// underCommission makes a check of something that the last commission names.
func (e *exam) underCommission(look func(*format.Commission) Finding) func(context.Context) Finding {
	return func(context.Context) Finding {
		all, err := e.commissions()
		if err != nil || len(all) == 0 {
			return found(Skipped, "Not checked, as no commission names one.")
		}
		return look(&all[len(all)-1].Commission)
	}
}

// instanceKeyIsWhole reads the file, since a running daemon would not miss it until its next start.
func (e *exam) instanceKeyIsWhole(c *format.Commission) Finding {
	err := e.keyring().CheckKey(c.Key.ID())
	if hold, held := errors.AsType[*authority.Hold](err); held {
		return found(Fail, "No new daemon can sign, as %s.", hold.Why).fixedBy("Go on under a new key.", e.rotation(c))
	} else if err != nil {
		return closed(err)
	}
	return found(Pass, "The key %.16s is the commission's.", c.Key.ID())
}

// rotation is the command that gives a new key, and a new root too if the old one cannot sign for it.
func (e *exam) rotation(c *format.Commission) string {
	return cmp.Or(e.rootIsWhole(c).Command, holdCommands[authority.NoKey])
}

var errLocked = errors.New("it needs a passphrase")

func (e *exam) rootIsWhole(c *format.Commission) Finding {
	if c.Custody == format.Offline {
		return found(Skipped, "The root is in offline custody, so it is not here to check.")
	}
	path := e.keyring().RootFile(c.Root.ID())
	root, _, err := authority.LoadRoot(path, func() (string, error) { return "", errLocked })
	if err == nil && root.Public.ID() != c.Root.ID() {
		err = errors.New(path + " holds other keys than the commission names")
	}
	switch {
	case errors.Is(err, errLocked):
		return found(Skipped, "The root is here in passphrase custody, and was not opened.")
	case err != nil:
		return found(Fail, "The commission cannot be renewed: %v", err).
			fixedBy("Put your copy of the file back, or make a new root, and give out the new anchor.", "writ authority rotate --new-root")
	}
	return found(Pass, "The root %.16s is in file custody: whoever can read your files can sign as it.", c.Root.ID())
}

var holdCommands = map[authority.HoldKind]string{
	authority.LostRecords: "writ authority recover",
	authority.NoKey:       "writ authority rotate",
	authority.ChangedCode: "writ authority upgrade",
	authority.NotValid:    "writ authority renew",
	authority.Damaged:     "writ salvage && writ authority recover",
}

func (e *exam) isNotHeld(context.Context) Finding {
	daemon, _ := e.daemon()
	if hold := daemon.Authority.Hold; hold != nil {
		return found(Fail, "Every tool call is refused, as %s.", hold.Why).fixedBy("To end the hold, "+hold.Fix+".", holdCommands[hold.Kind])
	}
	return found(Pass, "The daemon may write the ledger.")
}

// signer returns the key of the commission with this id, or nil.
func (e *exam) signer(id format.Hash) format.InstanceKey {
	all, _ := e.commissions()
	if i := slices.IndexFunc(all, func(c format.Signed) bool { return c.ID == id }); i >= 0 {
		return all[i].Key
	}
	return nil
}
