package authority

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify/format"
)

// A memory is what must outlast a loss of records: whose the ledger was, under which root, and what was revoked.
type memory struct {
	Commission format.Commission              `json:"commission"`
	Revoked    format.List[format.Revocation] `json:"revoked"`
}

// MemoryFile holds it.
func (k Keyring) MemoryFile() string { return k.file("memory.json") }

// remember reports whether the anchor differs from the one remembered before.
func (k Keyring) remember(db ledger.State, c *format.Commission) (newAnchor bool, err error) {
	before, beforeErr := k.recall()
	anchor, err := Anchor(db)
	if err != nil {
		return false, err
	}
	newAnchor = beforeErr != nil || before == nil || before.Commission.Root.ID() != c.Root.ID() || len(before.Revoked) != len(anchor.Revoked)
	return newAnchor, writeFile(k.MemoryFile(), format.Encode(memory{*c, anchor.Revoked}))
}

// recall returns nil before the first commission.
func (k Keyring) recall() (*memory, error) {
	file, err := os.ReadFile(k.MemoryFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	m := new(memory)
	if decodeFile(file, m) != nil {
		return nil, fmt.Errorf("%s is damaged: put your copy back, or move it away to go on under a new root", k.MemoryFile())
	}
	return m, nil
}

// waiting returns the request that has no commission yet, or nil.
func (k Keyring) waiting() (*Request, error) {
	file, err := os.ReadFile(k.RequestFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	request, err := ParseRequest(file)
	return &request, err
}

// precedent returns what the next commission carries on from, unless the operator says otherwise:
// the last one that there was, even if the ledger has lost it, or else the first one's request.
func (i *Instance) precedent(s *standing) (memory, error) {
	if kept, err := i.Keyring.recall(); s.lost != nil && (kept != nil || err != nil) {
		return *cmp.Or(kept, new(memory)), err
	}
	if s.commission != nil {
		return memory{Commission: s.commission.Commission}, nil
	}
	if request, err := i.Keyring.waiting(); request != nil && err == nil {
		return memory{Commission: format.Commission{Tenant: request.Commission.Tenant, Custody: request.Commission.Custody}}, nil
	}
	return memory{Commission: format.Commission{Tenant: format.LocalTenant, Custody: format.File}}, nil
}
