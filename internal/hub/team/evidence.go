package team

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

var errNothingYet = refuse(http.StatusNotFound, "there is no such machine, or the hub has witnessed nothing of it yet")

// lastWitnessed also returns the serial of the checkpoint's commission.
func (h *Hub) lastWitnessed(s *store.Scope, machine format.Name) (c *verify.SignedCheckpoint, serial uint64, err error) {
	var body []byte
	var at time.Time
	c = new(verify.SignedCheckpoint)
	err = s.Row("SELECT checkpoint, signature, checkpoint_serial, witnessed FROM machines WHERE id = ? AND size > 0", string(machine)).Scan(&body, &c.Signature, &serial, &at)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, 0, errNothingYet
	} else if err = errors.Join(err, json.Unmarshal(body, &c.Checkpoint)); err != nil {
		return nil, 0, err
	}
	c.Witness = h.witness(s.Tenant, c.Checkpoint, at)
	return c, serial, nil
}

// Checkpoint returns the file of a machine's last checkpoint, countersigned.
func (m Member) Checkpoint(ctx context.Context, machine format.Name) ([]byte, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) ([]byte, error) {
		c, _, err := m.hub.lastWitnessed(s, machine)
		if err != nil {
			return nil, err
		}
		return c.File(), nil
	})
}

// Anchor returns the file of a machine's anchor, or with "" of the tenant's own ledger.
func (m Member) Anchor(ctx context.Context, machine format.Name) ([]byte, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) ([]byte, error) {
		s.Open(machine)
		anchor, err := authority.Anchor(s)
		if err == nil && len(anchor.Roots) == 0 {
			err = errNothingYet
		}
		return anchor.File(), err
	})
}

// Export writes a package of the copy of a machine's ledger, or with "" of the tenant's own. After an error, what was written is of no use.
func (m Member) Export(ctx context.Context, w io.Writer, machine format.Name) (verify.Report, error) {
	issue, err := get(ctx, m, Admin, func(s *store.Scope) (issue authority.Issue, err error) {
		err = m.hub.write(s, func(tx *ledger.Tx, _ *mandate.Charter) error {
			if _, err := tx.Append(Event{What: "exported", By: m.name(), Machine: machine}); err != nil || machine != "" {
				return err
			}
			issue, err = m.hub.Host.Issue(tx, m.Tenant)
			return err
		})
		if err != nil || machine == "" {
			return issue, err
		}
		c, serial, err := m.hub.lastWitnessed(s, machine)
		if err != nil {
			return issue, err
		}
		s.Open(machine)
		if err := checkCaughtUp(s, c, serial); err != nil {
			return issue, err
		}
		c.Witness = nil
		return m.hub.Host.IssueCopy(m.Tenant, *c, serial), nil
	})
	if err != nil {
		return verify.Report{}, err
	}
	return export.Whole(w, ledger.ReaderOf(m.hub.DB.Settled(ctx, m.Tenant, machine)), issue)
}

// checkCaughtUp refuses a copy that ends before its commission's own record, which a verifier demands.
func checkCaughtUp(s *store.Scope, c *verify.SignedCheckpoint, serial uint64) error {
	var line []byte
	if err := s.Row("SELECT line FROM commissions WHERE serial = ?", serial).Scan(&line); err != nil {
		return err
	}
	commission, err := format.ParseCommission(line)
	if err == nil && c.Size <= commission.Head.Size {
		return conflict("the copy is still catching up: it has %d records, and can be exported once the machine has sent %d", c.Size, commission.Head.Size+1)
	}
	return err
}

// History returns the newest records of a machine's copy, or with "" of the tenant's own ledger, oldest first. Unless before is zero, they come before that index.
// Together they are no larger than one record may be.
func (m Member) History(ctx context.Context, machine format.Name, before, count uint64) ([]ledger.Record, error) {
	return get(ctx, m, Viewer, func(s *store.Scope) ([]ledger.Record, error) {
		s.Open(machine)
		size, err := ledger.Size(s)
		if err != nil {
			return nil, err
		} else if before > 0 {
			size = min(size, before)
		}
		err = s.Row(`SELECT count(*) FROM (
			SELECT sum(octet_length(body)) OVER (ORDER BY idx DESC) AS bytes FROM records WHERE idx >= ? AND idx < ?
		) newest WHERE bytes <= ?`, size-min(size, count), size, format.MaxLine).Scan(&count)
		if err != nil {
			return nil, err
		}
		return ledger.ReaderOf(s).Page(ledger.Filter{From: size - count}, int(count))
	})
}
