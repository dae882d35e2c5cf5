// Package device is who may use the console: each browser or phone has a
// credential of its own, which it got for a one-time code, and can be revoked.
package device

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
)

// A Kind is how a device reaches the console. A credential is good only there.
type Kind string

// The kinds.
const (
	Browser Kind = "browser" // on loopback
	Phone   Kind = "phone"   // over TLS
)

// Lifetime is how long a credential lasts.
const Lifetime = 30 * 24 * time.Hour

// ErrUnknown is the error for a device that is not signed in.
var ErrUnknown = errors.New("no such device is signed in")

// A Device is one browser or phone.
type Device struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Kind     Kind      `json:"kind"`
	Admitted time.Time `json:"admitted,omitzero"`
	Expires  time.Time `json:"expires,omitzero"`
}

// Label names the device in a record.
func (d Device) Label() string { return fmt.Sprintf("%s (%s %s)", d.Name, d.Kind, d.ID) }

// Record is a device being admitted or revoked.
type Record struct {
	Device
	Event string `json:"event"`
}

// Describe implements [ledger.Fact].
func (Record) Describe() ledger.Topic { return ledger.Topic{Type: "device"} }

// A Register holds the devices of one user.
type Register struct {
	Ledger *ledger.Ledger
	Key    keys.Key
	Now    func() time.Time
}

func (r Register) digest(credential string) string {
	return r.Key.Digest("writ/device", []byte(credential))
}

// Admit makes a device, and returns its credential, which is not kept.
func (r Register) Admit(kind Kind, name string) (d Device, credential string, err error) {
	d, credential = Device{ID: strings.ToLower(rand.Text()[:8]), Name: name, Kind: kind}, rand.Text()
	err = r.Ledger.Write(func(tx *ledger.Tx) error {
		d.Admitted, d.Expires = tx.Now, tx.Now.Add(Lifetime)
		_, err := tx.Append(Record{d, "admitted"})
		return errors.Join(err,
			tx.Exec("DELETE FROM devices WHERE NOT ("+current+")", currentAt(tx.Now)...),
			tx.Exec("INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?)", d.ID, name, string(kind), r.digest(credential), d.Admitted.UnixMicro(), d.Expires.UnixMicro()))
	})
	return d, credential, err
}

// Holder returns the device of a kind that has a credential.
func (r Register) Holder(kind Kind, credential string) (Device, error) {
	return r.one("kind = ? AND credential = ?", string(kind), r.digest(credential))
}

// All returns the devices that are signed in, oldest first.
func (r Register) All() ([]Device, error) { return r.where("TRUE") }

// Any reports whether a device of a kind is signed in.
func (r Register) Any(kind Kind) bool {
	all, _ := r.All()
	return slices.ContainsFunc(all, func(d Device) bool { return d.Kind == kind })
}

// Revoke ends a device's credential.
func (r Register) Revoke(id string) (Device, error) {
	d, err := r.one("id = ?", id)
	if err != nil {
		return d, err
	}
	return d, r.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(Record{d, "revoked"})
		return errors.Join(err, tx.Exec("DELETE FROM devices WHERE id = ?", id))
	})
}

func (r Register) one(condition string, args ...any) (Device, error) {
	found, err := r.where(condition, args...)
	if err != nil {
		return Device{}, err
	} else if len(found) == 0 {
		return Device{}, ErrUnknown
	}
	return found[0], nil
}

func (r Register) where(condition string, args ...any) ([]Device, error) {
	return ledger.Collect(r.Ledger, func(row ledger.Row, d *Device) error {
		err := row.Scan(&d.ID, &d.Name, &d.Kind, (*ledger.Micros)(&d.Admitted), (*ledger.Micros)(&d.Expires))
		d.Admitted, d.Expires = d.Admitted.UTC(), d.Expires.UTC()
		return err
	}, "SELECT id, name, kind, admitted, expires FROM devices WHERE "+condition+" AND "+current+" ORDER BY admitted", append(args, currentAt(r.Now())...)...)
}

// A device that was admitted while the clock ran ahead would outlast its lifetime by as much.
const current = "expires > ? AND admitted < ?"

func currentAt(now time.Time) []any {
	return []any{now.UnixMicro(), now.Add(approval.ClockSlack).UnixMicro()}
}
