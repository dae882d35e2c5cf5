package authority

import (
	"cmp"
	"crypto/rand"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// A Host is one of several processes that keep a ledger for each tenant, under a root that they all hold.
// Each tenant's key comes from that root, so they have nothing else to share. It is safe for concurrent use.
type Host struct {
	Root     *Root
	Custody  format.Custody
	Identity Identity
	// Leads reports whether this build may commission, so that two never take a ledger back and forth.
	Leads func(ledger.State) (bool, error)

	keys, commissions sync.Map // by tenant
}

// ErrReplaced is the error for a build that needs a commission, while another leads.
var ErrReplaced = errors.New("another build of Writ now serves this hub, and only that one can change it")

// Secret returns a key for one purpose, which every host with this root has.
func (h *Host) Secret(purpose string) keys.Key {
	return keys.Key(keys.Key(h.Root.secrets.MLDSA).Hash("writ/host/" + purpose).Sum(nil))
}

func (h *Host) key(tenant format.Name) mldsaKey {
	if key, known := h.keys.Load(tenant); known {
		return key.(mldsaKey)
	}
	seed := h.Secret("tenant/" + string(tenant))
	key, _ := expandSeed(seed[:]) // it has the length
	h.keys.Store(tenant, key)
	return key
}

// Key returns the one with which the hub signs for a tenant.
func (h *Host) Key(tenant format.Name) format.InstanceKey { return h.key(tenant).public }

// Sign gives the hub's word to a tenant.
func (h *Host) Sign(tenant format.Name, label format.Label, body any) []byte {
	return h.key(tenant).sign(label, body)
}

// Stand licenses a transaction on a tenant's ledger, which it first commissions if that is due.
func (h *Host) Stand(tx *ledger.Tx, tenant format.Name) error {
	c, err := h.inForce(tx, tenant)
	if err != nil {
		return err
	} else if c == nil || !maps.Equal(c.Code, h.Identity.Code) || !c.Covers(format.TimeOf(tx.Now)) {
		if leads, err := h.Leads(tx); err != nil || !leads {
			return cmp.Or(err, ErrReplaced)
		}
		if c, err = h.commission(tx, tenant, c); err != nil {
			return err
		}
	}
	tx.Relicense((&standing{commission: c}).admit)
	return nil
}

func (h *Host) inForce(db ledger.State, tenant format.Name) (*format.Signed, error) {
	serial, err := lastSerial(db)
	if known, ok := h.commissions.Load(tenant); ok && known.(*format.Signed).Serial == serial {
		return known.(*format.Signed), err
	}
	c, err := lastCommission(db)
	if c != nil {
		h.commissions.Store(tenant, c)
	}
	return c, err
}

func (h *Host) commission(tx *ledger.Tx, tenant format.Name, last *format.Signed) (*format.Signed, error) {
	if err := announce(tx, h.Identity, last); err != nil {
		return nil, err
	}
	head, err := tx.Head()
	c := format.Commission{
		Serial: 1, Ledger: format.Name(strings.ToLower(rand.Text())), Tenant: tenant, Head: head,
		Product: h.Identity.Product, Code: h.Identity.Code, Key: h.Key(tenant), Root: h.Root.Public,
	}
	if last != nil {
		c.Serial, c.Previous, c.Ledger = last.Serial+1, string(last.ID), last.Ledger
	}
	line, signErr := h.Root.Sign(Request{Commission: c}, Terms{Custody: h.Custody, Now: tx.Now, Validity: DefaultValidity})
	signed, parseErr := parseCommission(line)
	if err := cmp.Or(err, signErr, parseErr); err != nil {
		return nil, err
	}
	return &signed, CommissionRecord{Commission: signed.ID, Serial: signed.Serial, Changes: changes(last, &signed.Commission)}.write(tx, line)
}

// Issue records and signs a checkpoint of a tenant's ledger. Nobody may see it before the transaction commits.
func (h *Host) Issue(tx *ledger.Tx, tenant format.Name) (Issue, error) {
	_, appendErr := tx.Append(CheckpointRecord{Scope: format.WholeLedger})
	head, headErr := tx.Head()
	c, err := lastCommission(tx)
	if err := cmp.Or(appendErr, headErr, err); err != nil {
		return Issue{}, err
	}
	checkpoint := (&standing{commission: c}).describe(head, format.TimeOf(tx.Now))
	return h.IssueCopy(tenant, h.key(tenant).signCheckpoint(checkpoint), c.Serial), nil
}

// IssueCopy lets the hub make the claim of a package whose checkpoint a machine has signed.
func (h *Host) IssueCopy(tenant format.Name, checkpoint verify.SignedCheckpoint, serial uint64) Issue {
	return Issue{checkpoint, serial, h.key(tenant)}
}
