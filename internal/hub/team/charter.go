package team

import (
	"bytes"

	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/store"
)

// A markedCharter has the hashes of its last record, since a restore or a failover can take that back under a running replica.
type markedCharter struct {
	*mandate.Charter
	mark []byte
}

const (
	markAt   = "coalesce((SELECT hashes FROM records WHERE idx = ?), '')"
	lastMark = "coalesce((SELECT hashes FROM records WHERE idx = (SELECT max(idx) FROM charter)), '')"
)

func (h *Hub) knownCharter(s *store.Scope) markedCharter {
	if known, ok := h.charters.Load(s.Tenant); ok {
		return known.(markedCharter)
	}
	return markedCharter{Charter: new(mandate.Charter)}
}

// charter returns the statements in force. The scope must have the tenant's own ledger open.
func (h *Hub) charter(s *store.Scope) (_ *mandate.Charter, err error) {
	var then, last []byte
	c := h.knownCharter(s)
	if err := s.Row("SELECT "+markAt+", "+lastMark, int64(c.Version)-1).Scan(&then, &last); err != nil || bytes.Equal(last, c.mark) {
		return c.Charter, err
	} else if !bytes.Equal(then, c.mark) {
		c.Charter = new(mandate.Charter)
	}
	if c.Charter, err = c.Latest(s); err != nil {
		return nil, err
	}
	if err = s.Row("SELECT "+markAt, int64(c.Version)-1).Scan(&c.mark); err == nil {
		h.charters.Store(s.Tenant, c)
	}
	return c.Charter, err
}
